// Settings that change none of our figures, but that stop Hadoop if they are wrong, and the site's choice of
// a scheduler and of where it finds its queues.
#pragma once

#include <string_view>
#include "config/key_reader.hpp"

namespace capsched {

/// schedule-asynchronously.enable, whose default depends on the release.
[[nodiscard]] bool schedules_asynchronously(const KeyReader& scheduler);

inline constexpr std::string_view kPluginClass = "capsched.yarn.NativeScheduler";

/// `all` stands at the top of the keys.
void check_scheduler_keys(const KeyReader& all);

/// A multi-node-sorting.policy must name a policy that has a class. `scheduler` stands at
/// yarn.scheduler.capacity.
void check_node_order(const KeyReader& scheduler, const Value& policy);

// For these two, `site` stands at the top of the site files' keys: the ResourceManager makes these choices
// before it opens capacity-scheduler.xml.
void check_installation(const KeyReader& site);

[[nodiscard]] bool reads_file_from_class_path(const KeyReader& site);

/// `store` is a value of yarn.scheduler.configuration.store.class.
[[nodiscard]] bool is_mutable_store(std::string_view store);

}  // namespace capsched
