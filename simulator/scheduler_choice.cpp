#include "simulator/scheduler_choice.hpp"

#include <algorithm>

#include "config/keys.hpp"
#include "core/text.hpp"
#include "engine/capability.hpp"
#include "engine/queues/scheduler_checks.hpp"
#include "engine/refresh/reread.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {
namespace {

std::string setting(const Configuration& configuration, const Properties& properties, Key key) {
  const Property* property = properties.find(name_of(key));
  return property == nullptr ? std::string(spec_of(key).fallback)
                             : std::string(trim(expanded(configuration, *property)));
}

}  // namespace

SchedulerChoice default_scheduler(const QueueTree& tree, const Workload& workload) {
  const Configuration& files = *tree.configuration;
  const bool names_plugin = setting(files, files.site, Key::kSchedulerClass) == kPluginClass;
  if (names_plugin && to_lower(setting(files, files.properties, Key::kPluginMode)) == "active")
    return {SchedulerKind::kCapsched, "the site runs the plugin"};
  if (std::ranges::any_of(workload.apps, &Application::has_gang))
    return {SchedulerKind::kCapsched, "the workload has a gang"};
  if (!Capabilities(tree).is_empty()) return {SchedulerKind::kCapsched, "a capability is set"};
  if (!LendingLimits(tree).is_empty()) return {SchedulerKind::kCapsched, "a lending limit is set"};
  return {SchedulerKind::kStock,
          names_plugin ? "the plugin is not active" : "the site does not run the plugin"};
}

}  // namespace capsched::sim
