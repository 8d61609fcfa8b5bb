// What a run comes to.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"
#include "plan/durations.hpp"
#include "plan/reasons.hpp"
#include "simulator/scheduler_choice.hpp"
#include "simulator/statistics.hpp"

namespace capsched::sim {

enum class AppState : std::uint8_t {
  kUnsubmitted,  ///< the run ended first
  kRejected,
  kUnadmitted,  ///< accepted, but its queues have no room for its gangs
  kHeld,        ///< accepted, but held back by max-parallel-apps or an AM limit
  kAdmitted,    ///< free to get containers
  kFinished,
  kKilled,  ///< at the end of its lifetime
  kFailed,  ///< it lost its AM, and had no attempt left
};

struct ContainersOnNode {
  NodeId node{};
  std::int64_t count = 0;
};

/// One thing that applications waited for, in words that hold for all of them.
struct WaitingCause {
  std::string_view code;          ///< of capsched/reason.hpp
  std::string key;                ///< the configuration key to change; empty if none would help
  std::string value;              ///< that the key had; empty if it is unset and has no plain default
  std::string what;               ///< such as "root.etl's user limit"
  std::string remark;             ///< why preemption did not help, where that is a question
  std::string besides;            ///< what would stand in preemption's way next, with its keys
  std::string_view kind;          ///< what all causes of its code are, such as "user limits"
  bool is_limit = false;          ///< one waits on it, and not for it
  bool key_is_of_remark = false;  ///< the cause has none of its own, as with nodes
  std::string label;
};

/// A position in Outcome::causes.
enum class CauseId : std::uint32_t {};

struct Waited {
  CauseId cause{};
  Millis time = 0;
};

/// A stretch of time in which an application lacked containers for one cause.
struct WaitSpell {
  Millis from = 0;
  Millis to = 0;
  CauseId cause{};
};

struct RequestOutcome {
  std::optional<Millis> made;      ///< when the application began to want its containers
  std::optional<Millis> started;   ///< when its first container did
  std::optional<Millis> finished;  ///< when all its work was done
};

/// The containers that were taken from an application at one instant.
struct Loss {
  Millis at = 0;
  bool preempted = false;  ///< or else lost with their nodes
  bool has_am = false;
  std::int64_t containers = 0;
  double work = 0;  ///< the container-milliseconds that must be run again
};

/// What containers had done when they were killed, and must do again.
struct LostWork {
  double container_ms = 0;
  double memory_mb_ms = 0;
  double vcore_ms = 0;
};

struct AppOutcome {
  AppState state = AppState::kUnsubmitted;
  bool admitted = false;
  std::string queue;              ///< the full path, if it was accepted
  std::optional<Millis> started;  ///< when its first container did
  std::optional<Millis> finished;
  std::int64_t containers = 0;           ///< that run at the end, the AM included
  std::vector<ContainersOnNode> nodes;   ///< the same, in the cluster's order
  std::vector<Reason> waiting;           ///< empty only if it lacks nothing
  Millis submitted = 0;                  ///< or when it would be, if the run ended first
  std::optional<Millis> am_started;      ///< nothing for an unmanaged application
  std::vector<RequestOutcome> requests;  ///< one for each of the workload's

  // WaitLedger writes these.
  std::optional<Millis> activated;  ///< when admission, max-parallel-apps and the AM limits let it pass
  std::vector<WaitSpell> spells;    ///< in the order of time
  std::vector<Waited> waited;       ///< their sums, the longest first
  std::vector<Loss> losses;         ///< in the order of time

  /// From its submission to its first container that is not its AM.
  [[nodiscard]] std::optional<Millis> wait() const {
    std::optional<Millis> first;
    for (const RequestOutcome& request : requests) first = earlier(first, request.started);
    return first ? std::optional(*first - submitted) : std::nullopt;
  }
  /// From its submission to its finish. One that was killed has none.
  [[nodiscard]] std::optional<Millis> turnaround() const {
    return state == AppState::kFinished && finished ? std::optional(*finished - submitted) : std::nullopt;
  }
};

/// Of a queue's whole subtree.
struct QueueOutcome {
  std::vector<Usage> usage;  ///< by LabelId, for the cluster's labels
  WaitHistogram waits;       ///< from asking to starting, of each container that was allocated
  std::int64_t waiting = 0;  ///< containers that are asked for and do not run at the end

  // Of its applications. WaitLedger writes these.
  std::int64_t apps = 0;  ///< accepted
  Spread wait;
  Spread turnaround;
  std::vector<Waited> waited;  ///< the longest first
};

struct Outcome {
  Millis end = 0;
  bool cut_short = false;  ///< whether more would have happened after `until`
  std::int64_t allocations = 0;
  std::int64_t preemptions = 0;
  /// The work that it took: its instants, its allocations, and the queues of each round of preemption.
  std::int64_t steps = 0;
  bool filled_the_allocator = false;  ///< it held as many containers as it can
  std::int64_t lost = 0;              ///< containers, with their nodes
  std::vector<AppOutcome> apps;       ///< in the workload's order
  std::vector<QueueOutcome> queues;   ///< by QueueId
  /// The tree at the end, which `queues` and `resolution` are of; null if it is still the given one.
  std::shared_ptr<const QueueTree> changed_tree;
  Resolution resolution;                ///< at the end
  Diagnostics diagnostics;              ///< the nodes that are left out at the end, and what is not simulated
  Resources average_total;              ///< of the whole cluster, over the time of the run
  std::vector<std::string> overdrafts;  ///< a sentence on each queue that has borrowed past its maximum

  // WaitLedger writes these.
  std::vector<WaitingCause> causes;
  /// False if the run was too large to look for the causes at every instant. The sums of waiting are always
  /// exact.
  bool causes_are_exact = true;
  LostWork preempted_work;

  SchedulerKind scheduler = SchedulerKind::kStock;

  [[nodiscard]] const WaitingCause& operator[](CauseId cause) const { return causes[index_of(cause)]; }
};

/// What a queue's subtree holds on a label from now on.
struct UsageChange {
  Millis at = 0;
  std::string_view queue;
  std::string_view label;
  Resources used;
};

/// How much more a leaf's applications are asking for on a label than before this instant.
struct PendingChange {
  Millis at = 0;
  std::string_view queue;
  std::string_view label;
  std::span<const double> by;  ///< by resource type; negative for less
};

}  // namespace capsched::sim
