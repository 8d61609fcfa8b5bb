#include "policy/policy.hpp"

#include <algorithm>

#include "config/keys.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"
#include "simulator/clock_time.hpp"

namespace capsched::policy {

std::string Goal::describe_limit() const {
  return measure == Measure::kFinish ? sim::format_time_of_day(limit) : describe_duration(limit);
}

void Policy::refuse(int line, const std::string& message, std::string fix) const {
  throw InputError(code::kBadInput, {file, line}, message, std::move(fix));
}

bool Policy::fixes(std::string_view key) const {
  return std::ranges::any_of(fixed, [&](const FixedKeys& keys) { return matches_key(keys.pattern, key); });
}

bool matches(std::string_view pattern, std::string_view text) {
  const std::size_t first = pattern.find('*');
  if (first == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, first))) return false;
  text.remove_prefix(first);
  const std::size_t last = pattern.rfind('*');
  for (const std::string_view part : split(pattern.substr(first, last - first), '*')) {
    const std::size_t found = text.find(part);
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + part.size());
  }
  return text.ends_with(pattern.substr(last + 1));
}

bool matches_key(std::string_view pattern, std::string_view key) {
  return matches(pattern, key) || matches(pattern, short_key(key));
}

}  // namespace capsched::policy
