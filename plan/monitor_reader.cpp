#include "plan/monitor_reader.hpp"

#include <fmt/core.h>

#include "core/input_error.hpp"

namespace capsched {

MonitorReader::MonitorReader(const QueueTree& tree)
    : substitution_(tree.configuration->properties, tree.configuration->environment),
      keys_(tree.configuration->properties.root(), tree.settings.version, substitution_, faults_),
      site_(tree.configuration->site.root()) {}

bool MonitorReader::runs(std::string_view policy) const {
  const Value policies = keys_.value(Key::kMonitorPolicies);
  const std::string_view names = policies ? policies.text : spec_of(Key::kMonitorPolicies).fallback;
  return keys_.boolean(Key::kMonitorsEnabled) && names.find(policy) != std::string_view::npos;
}

std::int64_t MonitorReader::interval(Key key) const {
  const KeyReader keys = spec_of(key).scope == KeyScope::kSite ? keys_ : scheduler();
  const Value value = keys.value(key);
  const std::int64_t interval = value ? keys.long_integer(value, 0) : keys.long_integer(key);
  if (interval > 0) return interval;
  throw InputError(code::kBadInput, value.source->where(),
                   fmt::format("{} must be a whole number above 0", name_of(key)),
                   fmt::format("remove it, to get the default of {}", spec_of(key).fallback));
}

}  // namespace capsched
