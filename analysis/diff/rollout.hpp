// How to get from a running tree to new files: in one refresh, in stages, or by a restart.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/queues/queue_tree.hpp"
#include "labels/label_totals.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kNextStartFails = "NEXT_START_FAILS";
}  // namespace code

namespace diff {

enum class Action : std::uint8_t { kStop, kDrain, kRefresh, kRestart, kRestartStandby };

struct Step {
  Action action;
  std::string text;
  std::vector<std::string> queues;
  /// The keys to set first: in the old files for kStop, in the new ones for kRefresh.
  std::vector<std::pair<std::string, std::string>> settings;
};

struct Rollout {
  /// Of one refresh with the new files as they are. It is refused if one of them is an error.
  Diagnostics diagnostics;
  /// Empty if that refresh is all that it takes, or if no steps lead there.
  std::vector<Step> steps;
  /// The tree after that refresh or, if it is refused, after the steps. Unset if the new files are at fault.
  std::optional<QueueTree> outcome;
  bool restarts = false;      ///< the outcome is that of a fresh start
  bool once_drained = false;  ///< the refresh removes or nests a queue, which must be empty by then
  bool mutable_store = false;
};

/// Each refresh among the steps has been played through. Throws InputError past a limit.
[[nodiscard]] Rollout plan_rollout(const QueueTree& running,
                                   const std::shared_ptr<const Configuration>& files,
                                   const LabelTotals& cluster);

/// The one step of a rollout that lists none.
[[nodiscard]] Step plain_refresh(const Rollout& rollout);

/// As plan_rollout(), for a restart into another release, whose diagnostics are those of its start.
[[nodiscard]] Rollout plan_upgrade(const QueueTree& running,
                                   const std::shared_ptr<const Configuration>& files, HadoopVersion version);

}  // namespace diff
}  // namespace capsched
