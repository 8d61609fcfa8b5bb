// Reads the settings that belong to no queue.
#pragma once

#include "config/key_reader.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// `site` reads the site files alone, `all` everything; both stand at the top of the keys.
[[nodiscard]] SchedulerSettings read_scheduler_settings(const KeyReader& site, const KeyReader& all);

}  // namespace capsched
