#include "config/substitution.hpp"

#include <fmt/core.h>

#include "config/keys.hpp"
#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

constexpr std::string_view kEnvironmentPrefix = "env.";

/// The first "${name}" whose name is not empty and has no space or dollar, so the innermost of nested ones.
std::string_view first_reference(std::string_view text) {
  for (std::size_t start = text.find("${"); start != std::string_view::npos;
       start = text.find("${", start + 2)) {
    const std::size_t end = text.find_first_of("} $", start + 2);
    if (end == std::string_view::npos) break;
    if (text[end] == '}' && end > start + 2) return text.substr(start, end + 1 - start);
  }
  return {};
}

std::string_view variable_of(std::string_view reference) { return reference.substr(2, reference.size() - 3); }

/// Those that Java or Hadoop's start scripts set.
bool is_system_property(std::string_view name) {
  for (const std::string_view start : {"user.", "java.", "os.", "file.", "hadoop.home.", "hadoop.id.",
                                       "hadoop.log.", "yarn.home.", "yarn.log."}) {
    if (name.starts_with(start)) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string_view> first_outside_variable(std::string_view text) {
  const std::string_view reference = first_reference(text);
  if (reference.empty()) return std::nullopt;
  const std::string_view variable = variable_of(reference);
  if (variable.starts_with(kEnvironmentPrefix)) return variable.substr(kEnvironmentPrefix.size());
  return is_system_property(variable) ? std::optional(variable) : std::nullopt;
}

std::optional<std::string> Substitution::expand(const Property& property) {
  spend(property.value.size(), property);
  sources_.clear();
  std::string text = property.value;
  for (int round = 0; round < kMostSubstitutions; ++round) {
    const std::string_view reference = first_reference(text);
    if (reference.empty()) return text;
    const std::optional<std::string_view> found = look_up(variable_of(reference));
    if (!found) {
      if (const auto name = first_outside_variable(reference)) assume(*name, std::nullopt);
      return text;
    }
    if (found->find(reference) != std::string_view::npos) return property.value;
    spend(found->size(), property);
    text.replace(static_cast<std::size_t>(reference.data() - text.data()), reference.size(),
                 std::string(*found));
  }
  return std::nullopt;
}

void Substitution::spend(std::size_t bytes, const Property& property) {
  spent_bytes_ += bytes;
  if (spent_bytes_ <= limits::kSubstitutedBytes) return;
  throw InputError(code::kLimitExceeded, property.where(),
                   fmt::format("the values, with their variables replaced, pass the limit of {} MiB",
                               limits::kSubstitutedBytes / limits::kMiB));
}

void Substitution::assume(std::string_view name, std::optional<std::string_view> fallback) {
  if (assumed_names_.emplace(name).second)
    assumptions_.push_back({std::string(name), std::optional<std::string>(fallback)});
}

std::optional<std::string_view> Substitution::look_up(std::string_view variable) {
  if (variable.starts_with(kEnvironmentPrefix)) {
    if (const auto value = from_environment(variable.substr(kEnvironmentPrefix.size()))) return value;
  } else if (const auto set = environment_.variables.find(variable); set != environment_.variables.end()) {
    if (variable.find('.') != std::string_view::npos) return set->second;
  }
  if (const Property* property = properties_.find(trim(variable)))
    return sources_.emplace_back(property)->value;
  for (const KeySpec& key : all_keys()) {
    if (key.scope == KeyScope::kSite && key.name == variable && !key.fallback.empty()) return key.fallback;
  }
  return std::nullopt;
}

/// NAME, NAME-default for when it is unset, or NAME:-default for when it is unset or empty.
std::optional<std::string_view> Substitution::from_environment(std::string_view expression) {
  const std::size_t dash = expression.find('-');
  std::string_view name = expression.substr(0, dash);
  const bool empty_is_unset = dash != std::string_view::npos && name.ends_with(':');
  if (empty_is_unset) name.remove_suffix(1);
  const auto set = environment_.variables.find(name);
  if (set != environment_.variables.end() && !(empty_is_unset && set->second.empty())) return set->second;
  if (dash == std::string_view::npos) return std::nullopt;
  if (set == environment_.variables.end()) assume(name, expression.substr(dash + 1));
  return expression.substr(dash + 1);
}

}  // namespace capsched
