#include "rest/switches.hpp"

#include <algorithm>

#include "config/gaps.hpp"
#include "config/java_values.hpp"
#include "engine/refresh/reread.hpp"

namespace capsched::rest {

bool Switch::is_evident(const std::vector<LiveQueue>& queues) const {
  return std::ranges::any_of(queues, [this](const LiveQueue& queue) { return queue.text(field) == "false"; });
}

bool Switch::is_masked(const LiveQueue& leaf) const {
  return of_queue == Key::kDisableInnerPreemption && leaf.text(kSwitches.front().field) == "true";
}

bool Switch::is_readable(const std::vector<LiveQueue>& queues, const Configuration& files) const {
  return is_evident(queues) ||
         (!lacks_site(files) && flag_in(files, files.properties.find(name_of(of_site))).value_or(false));
}

std::optional<bool> flag_in(const Configuration& files, const Property* property) {
  return property != nullptr ? java::parse_boolean(expanded(files, *property)) : std::nullopt;
}

}  // namespace capsched::rest
