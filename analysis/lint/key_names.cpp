#include "analysis/lint/key_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "config/typing_slips.hpp"
#include "core/text.hpp"

namespace capsched::lint {
namespace {

/// Names from older releases and other schedulers, too far from ours for spelling to find.
constexpr std::array<std::pair<std::string_view, Key>, 12> kOtherNames{{
    {"acl_administer_jobs", Key::kAdministerAcl},
    {"acl_administer_applications", Key::kAdministerAcl},
    {"minimum-capacity", Key::kCapacity},
    {"weight", Key::kCapacity},
    {"user-limit", Key::kUserLimitPercent},
    {"minimum-user-limit", Key::kUserLimitPercent},
    {"enable-size-based-weight", Key::kSizeBasedWeight},
    {"scheduling-policy", Key::kOrderingPolicy},
    {"max-running-apps", Key::kMaxParallelApps},
    {"node-labels", Key::kAccessibleLabels},
    {"status", Key::kState},
    {"priority-mappings-override.enable", Key::kWorkflowPrioritiesOverride},
}};

/// Without case, punctuation, and the long forms of words that people shorten.
std::string rough_form(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kShortForms{
      {{"maximum", "max"}, {"minimum", "min"}, {"application", "app"}, {"job", "app"}}};
  std::string rough = to_lower(to_plain_ascii(name));
  std::erase_if(rough, [](char c) { return c == '-' || c == '_' || c == '.' || trim({&c, 1}).empty(); });
  for (const auto& [word, shortened] : kShortForms) rough = replace_all(rough, word, shortened);
  return rough;
}

bool is_near(std::string_view typed, std::string_view name) {
  return likely_meant(typed, std::array{name}).has_value();
}

/// If `text` starts with a slip of `head` that has as many parts, and a dot, removes them.
bool take_near_head(std::string_view& text, std::string_view head) {
  std::size_t end = text.find('.');
  for (auto dots = std::ranges::count(head, '.'); dots > 0 && end != std::string_view::npos; --dots)
    end = text.find('.', end + 1);
  if (end == std::string_view::npos || !is_near(text.substr(0, end), head)) return false;
  text.remove_prefix(end + 1);
  return true;
}

}  // namespace

std::optional<std::string> KeyNames::respell(std::string_view text, bool loosely) const {
  std::string start;
  for (const auto take : {take_head, take_near_head}) {
    for (const KeySpec* spec : templates_) {
      if (start.empty() && take(text, head_of_template(*spec)))
        start = fmt::format("{}.", head_of_template(*spec));
    }
  }
  const std::string_view labels = name_of(Key::kAccessibleLabels);
  if (of_queue_ && std::ranges::count(text, '.') >= 2 && take_near_head(text, labels)) {
    start += fmt::format("{}.{}.", labels, text.substr(0, text.find('.')));
    text.remove_prefix(text.find('.') + 1);
  }
  const std::optional<std::string> name = respell_name(text, loosely);
  return name ? std::optional(start + *name) : std::nullopt;
}

bool KeyNames::is_sure(std::string_view text) const {
  const std::optional<std::string> meant = respell(text, true);
  if (!meant) return false;
  // A name from another scheduler may count in other units, and is no slip of the keyboard.
  const auto dots = std::ranges::count(*meant, '.');
  if (rough_form(text) == rough_form(*meant)) return true;
  if (!is_near(rough_form(text), rough_form(*meant)) || std::ranges::count(text, '.') != dots) return false;
  const std::string last = rough_form(text.substr(text.rfind('.') + 1));
  std::set<std::string> lasts;
  for (const auto& [known, spec] : plain_) lasts.insert(rough_form(known.substr(known.rfind('.') + 1)));
  const std::vector<std::string_view> candidates(lasts.begin(), lasts.end());
  return surely_meant(last, candidates) == rough_form(meant->substr(meant->rfind('.') + 1));
}

std::optional<std::string> KeyNames::respell_name(std::string_view name, bool loosely) const {
  if (by_rough_form_.empty()) {
    for (const auto& [known, spec] : plain_) by_rough_form_.emplace(rough_form(known), known);
    for (const auto& [other, key] : kOtherNames) {
      if (find_name(name_of(key)) == &spec_of(key)) by_rough_form_.emplace(rough_form(other), name_of(key));
    }
  }
  const std::string rough = rough_form(name);
  if (const auto same = by_rough_form_.find(rough); same != by_rough_form_.end())
    return std::string(same->second);
  for (const KeySpec* spec : with_name_) {
    const auto [head, tail] = around_name(*spec);
    std::string_view rest = name;
    if (!take_near_head(rest, head)) continue;
    const std::size_t dot = rest.rfind('.');
    if (dot != std::string_view::npos && is_near(rest.substr(dot), tail))
      return fmt::format("{}.{}{}", head, rest.substr(0, dot), tail);
  }
  if (!loosely) return std::nullopt;
  std::vector<std::string_view> forms;
  for (const auto& [form, known] : by_rough_form_) forms.emplace_back(form);
  const std::optional<std::string_view> meant = likely_meant(rough, forms);
  return meant ? std::optional(std::string(by_rough_form_.find(*meant)->second)) : std::nullopt;
}

}  // namespace capsched::lint
