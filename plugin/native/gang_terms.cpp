#include "plugin/native/gang_terms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>

namespace capsched::yarn {
namespace {

constexpr std::string_view kTagPrefix = "capsched.gang.";
constexpr std::string_view kVariablePrefix = "CAPSCHED_GANG_";
constexpr std::array<std::string_view, 7> kTermNames{"min",  "size", "label",  "priority",
                                                     "mode", "tier", "timeout"};
constexpr std::int64_t kLargestInt = std::numeric_limits<std::int32_t>::max();

struct Term {
  std::string typed;  ///< NAME=VALUE
  std::string value;
};
using Terms = std::map<std::string, Term, std::less<>>;

[[noreturn]] void refuse(const Term& term, std::string_view complaint) {
  throw std::invalid_argument(fmt::format("{} {}", term.typed, complaint));
}

Terms collect_terms(const Declaration& declaration) {
  Terms terms;
  for (const std::string& tag : declaration.tags) {
    if (!tag.starts_with(kTagPrefix)) continue;
    const std::size_t equals = tag.find('=');
    if (equals == std::string::npos) refuse({tag}, "is not NAME=VALUE");
    const auto [entry, is_new] =
        terms.emplace(tag.substr(0, equals).substr(kTagPrefix.size()), Term{tag, tag.substr(equals + 1)});
    if (!is_new) refuse(entry->second, "contradicts " + tag);
  }
  for (const auto& [name, value] : declaration.environment) {
    if (name.starts_with(kVariablePrefix))
      terms[lower_case(name.substr(kVariablePrefix.size()))] = {fmt::format("{}={}", name, value), value};
  }
  for (const auto& [name, term] : terms) {
    if (std::ranges::find(kTermNames, name) == kTermNames.end())
      refuse(term, "is no term of a gang; they are min, size, label, priority, mode, tier and timeout");
  }
  return terms;
}

std::optional<std::int64_t> whole_number(std::string_view text, std::int64_t least, std::int64_t most) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < least || number > most)
    return std::nullopt;
  return number;
}

std::int64_t number_in(const Term& term, std::int64_t least, std::int64_t most) {
  if (const auto number = whole_number(term.value, least, most)) return *number;
  refuse(term, fmt::format("is not a whole number from {} to {}", least, most));
}

std::optional<std::size_t> position_among(const std::vector<std::string>& names, const std::string& name) {
  const auto found = std::ranges::find(names, lower_case(name), lower_case);
  return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

/// NAME:AMOUNT/NAME:AMOUNT, since tags are separated by commas. A name may have slashes; an amount has none.
Resources read_size(const Term& term, const CapacityPlan& plan) {
  Resources size;
  std::istringstream text(term.value);
  std::string name;
  while (std::getline(text, name, ':')) {
    const auto type = lower_case(name) == "memory" ? kMemory : position_among(plan.resource_types(), name);
    std::string digits;
    std::getline(text, digits, '/');
    const auto amount = whole_number(digits, 0, AllocatorSettings::kMaxAmount / 2);
    if (!amount) refuse(term, "is not a size such as memory-mb:4096/vcores:2");
    if (!type) refuse(term, fmt::format("names {}, which is no resource type", name));
    size.set(*type, *amount);
  }
  if (size.is_zero()) refuse(term, "is not a size such as memory-mb:4096/vcores:2");
  return plan.normalize(size);
}

int read_tier(const Term& term, const CapacityPlan& plan) {
  if (const auto named = position_among(plan.tier_names(), term.value)) return static_cast<int>(*named) + 1;
  if (const auto number = whole_number(term.value, 1, AllocatorSettings::kMaxDepth))
    return static_cast<int>(*number);
  refuse(term, "is neither a tier's number, from 1, nor one of capsched.topology.tier-names");
}

TopologyMode read_mode(const Term& term) {
  const std::string mode = lower_case(term.value);
  if (mode != "hard" && mode != "soft") refuse(term, "is neither hard nor soft");
  return mode == "hard" ? TopologyMode::kHard : TopologyMode::kSoft;
}

GangTerms read_terms(const Terms& terms, const CapacityPlan& plan) {
  if (!terms.contains("min")) refuse(terms.begin()->second, "needs capsched.gang.min");
  GangTerms gang;
  for (const auto& [name, term] : terms) {
    if (name == "min") gang.spec.min = number_in(term, 1, AllocatorSettings::kMaxContainers);
    if (name == "size") gang.size = read_size(term, plan);
    if (name == "label") gang.label = term.value;
    if (name == "priority") gang.priority = static_cast<std::int32_t>(number_in(term, 0, kLargestInt));
    if (name == "mode") gang.spec.mode = read_mode(term);
    if (name == "tier") gang.spec.tier = read_tier(term, plan);
    if (name == "timeout") gang.timeout = number_in(term, 0, kLargestInt) * 1'000;
  }
  if (gang.spec.mode == TopologyMode::kHard && gang.spec.tier == 0)
    refuse(terms.at("mode"), "needs capsched.gang.tier");
  if (gang.spec.mode == TopologyMode::kNone && gang.spec.tier != 0)
    refuse(terms.at("tier"), "needs capsched.gang.mode");
  return gang;
}

}  // namespace

Result<std::optional<GangTerms>> read_gang(const Declaration& declaration, const CapacityPlan& plan) {
  try {
    const Terms terms = collect_terms(declaration);
    return terms.empty() ? std::nullopt : std::optional(read_terms(terms, plan));
  } catch (const std::invalid_argument& error) {
    return Diagnostic{.message = error.what()};
  }
}

std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

}  // namespace capsched::yarn
