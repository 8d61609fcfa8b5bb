// What a ResourceManager's log says has happened: facts only, and nothing inferred.
//
// Times are the cluster's local time, in milliseconds since 1970-01-01T00:00:00, on the clock that was in
// force at the log's start: a change of daylight saving time is taken out, so a difference of two times is a
// real duration. A time that the log does not have is kNotLogged. Times that it has are in their natural
// order.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/resources.hpp"
#include "simulator/logs/log_note.hpp"

namespace capsched::sim {

enum class ContainerEnd : std::uint8_t {
  kNotLogged,  ///< it still ran at the log's end
  kInGap,      ///< it is known to be gone, and its time is an estimate
  kCompleted,  ///< its process exited, or its AM stopped it
  kReleased,   ///< its AM gave it back to the ResourceManager
  kPreempted,
  kLost,     ///< with its node
  kKilled,   ///< as its attempt ended, or for a cause that the log does not have
  kExpired,  ///< its AM never launched it
};

enum class FinalState : std::uint8_t { kNotLogged, kFinished, kFailed, kKilled };

inline constexpr Millis kNotLogged = std::numeric_limits<Millis>::min();

/// A position in one of ClusterHistory's lists.
using HistoryIndex = std::uint32_t;
inline constexpr HistoryIndex kNoIndex = std::numeric_limits<HistoryIndex>::max();

struct LoggedSize {
  Amount memory_mb = 0;
  Amount vcores = 0;
  /// Custom resources that are not 0, by name, with any unit: {"yarn.io/gpu", "2"}, {"disk", "5G"}.
  std::vector<std::pair<std::string, std::string>> others;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees the 0 in the generated comparison.
  auto operator<=>(const LoggedSize&) const = default;
};

/// One that was allocated. A reservation that never became a container is not listed.
struct LoggedContainer {
  std::int64_t number = 0;  ///< the end of its id, with the ResourceManager's epoch from bit 40
  std::int32_t attempt = 1;
  HistoryIndex size = kNoIndex;          ///< in `sizes`; always set
  HistoryIndex node = kNoIndex;          ///< in `nodes`
  HistoryIndex label = 0;                ///< in `labels`: its node's partition
  std::optional<std::int32_t> priority;  ///< 2.x logs it for all; 3.x only for AMs
  bool is_am = false;
  ContainerEnd end = ContainerEnd::kNotLogged;
  Millis reserved = kNotLogged;   ///< when a node was reserved for it: it was wanted by then
  Millis allocated = kNotLogged;  ///< always set
  Millis acquired = kNotLogged;   ///< when its AM's heartbeat fetched it
  Millis running = kNotLogged;    ///< when its node first reported it; often never, if it was short
  Millis ended = kNotLogged;      ///< set unless `end` is kNotLogged
};

struct LoggedAttempt {
  std::int32_t number = 1;
  Millis started = kNotLogged;
  Millis registered = kNotLogged;    ///< when its AM registered, and could first ask for containers
  Millis unregistered = kNotLogged;  ///< when its AM said that it was done, or it was failed or killed
  Millis ended = kNotLogged;
};

/// One that the scheduler accepted, and whose submission is in the log. Texts are UTF-8, and empty if not
/// logged.
struct LoggedApplication {
  std::string id;    ///< "application_1700000000000_0001"
  std::string name;  ///< logged as it finishes
  std::string type;  ///< the same
  std::string user;
  std::string queue;  ///< never empty: a full path if any line has one, or else the leaf's short name
  std::optional<std::int32_t> priority;
  bool unmanaged = false;
  FinalState state = FinalState::kNotLogged;
  Millis submitted = kNotLogged;  ///< always set
  Millis finished = kNotLogged;
  Millis vanished = kNotLogged;   ///< instead of that, if it ended in a gap: about when the gap began
  Millis last_seen = kNotLogged;  ///< always set: the latest of its times, its attempts' and its containers'
  std::vector<LoggedAttempt> attempts;      ///< by number
  std::vector<LoggedContainer> containers;  ///< by allocation, then by number
};

struct NodeChange {
  enum class Kind : std::uint8_t { kUp, kUnhealthy, kDecommissioning, kDecommissioned, kLost };
  Millis at = 0;
  Kind kind = Kind::kUp;
};

/// A NodeManager that comes back on another port of its host is the same node.
struct LoggedNode {
  std::string name;              ///< its host, or "host:port" if the host ran several at once
  std::string rack;              ///< "/rack1"; empty if not logged
  HistoryIndex size = kNoIndex;  ///< in `sizes`, as last logged; none if no line has it
  HistoryIndex label = 0;        ///< in `labels`, as last logged
  /// By time, and no two in a row of one kind.
  std::vector<NodeChange> changes;

  [[nodiscard]] bool was_up_from_before() const {
    return changes.empty() || changes.front().kind != NodeChange::Kind::kUp;
  }
};

struct ClusterHistory {
  std::vector<std::string> files;  ///< those that had a ResourceManager's lines, as diagnostics call them
  std::int64_t lines = 0;
  Millis start = 0;  ///< of the first line that was used
  Millis end = 0;    ///< of the last

  std::vector<LoggedApplication> apps;  ///< by submission, then by id
  std::vector<LoggedNode> nodes;        ///< by first mention
  std::vector<LoggedSize> sizes;        ///< no two equal
  std::vector<std::string> labels{""};  ///< the first is the default partition
  std::vector<Millis> refreshes;        ///< of the queues
  std::vector<Millis> restarts;         ///< and failovers: when a ResourceManager became active again

  /// In `sizes`: the most that the log gives as the whole cluster's. `nodes` lacks some if theirs add up to
  /// less.
  HistoryIndex cluster_size = kNoIndex;

  std::vector<LogNote> set_aside;    ///< only counts above 0
  std::vector<LogNote> assumptions;  ///< such as a change of the clock
};

}  // namespace capsched::sim
