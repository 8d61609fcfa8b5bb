#include "simulator/host/workload_size.hpp"

#include <fmt/core.h>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/host/tasks.hpp"

namespace capsched::sim {

void check_size(const Workload& workload, bool has_end) {
  std::int64_t timed_containers = 0;
  std::int64_t unequal_tasks = 0;
  for (const Application& app : workload.apps) {
    for (const Request& request : app.requests) {
      if (request.durations.empty()) continue;
      const std::int64_t tasks = request.tasks.value_or(request.count);
      timed_containers += std::min(tasks, request.count);
      if (request.tasks && !TaskQueue(request.durations, tasks).are_equally_long()) unequal_tasks += tasks;
    }
  }
  if (unequal_tasks > limits::kUnequalTasks) {
    throw InputError(
        code::kLimitExceeded, {workload.file},
        fmt::format("the workload's executors have {} tasks of unequal length, and the limit is {}",
                    with_commas(unequal_tasks), with_commas(limits::kUnequalTasks)),
        R"(give the largest requests one "duration_ms", their tasks' mean)");
  }
  if (!has_end && timed_containers > limits::kContainersWithoutEnd) {
    throw InputError(
        code::kLimitExceeded, {workload.file},
        fmt::format("the workload has {} that end, and the limit for a run with no end is {}",
                    count_of(timed_containers, "container"), with_commas(limits::kContainersWithoutEnd)),
        "say with --until when to stop");
  }
}

}  // namespace capsched::sim
