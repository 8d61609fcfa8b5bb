// From what a log says has happened, to what was asked for. docs/replay.md has the rules.
#pragma once

#include <optional>
#include <vector>

#include "core/resource_types.hpp"
#include "simulator/logs/history.hpp"
#include "simulator/shaping/window.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

/// One application's figures in the log, as AppOutcome defines them.
struct LoggedOutcome {
  std::optional<Millis> wait;
  std::optional<Millis> turnaround;  ///< none if it was killed, or is not whole in the log and the window
  std::int64_t preempted = 0;        ///< containers
};

struct Inference {
  Workload workload;                  ///< in the order of submission, without events
  std::vector<LoggedOutcome> logged;  ///< one for each of its applications
  std::int64_t carried = 0;           ///< applications that were under way as the window opens
  std::int64_t unfinished = 0;        ///< those that still ran at the log's end
  std::int64_t held_back = 0;         ///< those that never had all the executors that they wanted
};

/// Time 0 of a log's workload without a window: the whole second of its first submission.
[[nodiscard]] Millis origin_of(const ClusterHistory& history);

/// It depends on no configuration. An application that was under way as the window opens is submitted then,
/// with the work that it had left. Throws InputError past a limit.
[[nodiscard]] Inference infer(const ClusterHistory& history, const ResourceTypes& types,
                              const Window& window = {});

}  // namespace capsched::sim
