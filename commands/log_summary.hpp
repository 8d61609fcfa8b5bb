// What was read from a ResourceManager's logs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "simulator/logs/log_note.hpp"

namespace capsched::commands {

/// Its notes are among the result's diagnostics too, so text output need not repeat them.
struct LogSummary {
  std::vector<std::string> files;
  Millis start = 0;  ///< local time, as in ClusterHistory
  Millis end = 0;
  std::int64_t applications = 0;
  std::int64_t containers = 0;
  std::int64_t nodes = 0;  ///< whose registrations it has
  std::vector<sim::LogNote> set_aside;
  std::vector<sim::LogNote> assumptions;
};

}  // namespace capsched::commands
