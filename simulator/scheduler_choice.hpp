// Which of the two schedulers a run predicts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace capsched {
struct QueueTree;
}

namespace capsched::sim {

struct Workload;

enum class SchedulerKind : std::uint8_t {
  kStock,     ///< Hadoop's own Capacity Scheduler
  kCapsched,  ///< the same cluster under the plugin
};

[[nodiscard]] constexpr std::string_view name_of(SchedulerKind kind) {
  return kind == SchedulerKind::kStock ? "stock" : "capsched";
}

struct SchedulerChoice {
  SchedulerKind kind = SchedulerKind::kStock;
  std::string why;  ///< a clause, such as "the workload has a gang"
};

[[nodiscard]] SchedulerChoice default_scheduler(const QueueTree& tree, const Workload& workload);

}  // namespace capsched::sim
