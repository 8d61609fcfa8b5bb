// What the lines have said so far, by id. A fact is merged into its record in a way that does not depend on
// the order of the files, or on how often it is stated. So memory follows the containers, and not the lines.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simulator/logs/entries.hpp"
#include "simulator/logs/history.hpp"
#include "simulator/logs/numbered.hpp"
#include "simulator/logs/scanner.hpp"
#include "simulator/logs/stamps.hpp"

namespace capsched::sim::logs {

/// A value of which lines may differ. The better source wins, and of two alike the earlier.
template <class Value>
struct Ranked {
  template <class From>
  void offer(int source, Stamp when, const From& offered) {
    if (source < rank || (source == rank && when >= at)) return;
    rank = source;
    at = when;
    value = offered;
  }

  Value value{};
  int rank = 0;
  Stamp at;
};

struct ContainerFacts {
  Stamp reserved;
  Stamp allocated;
  Stamp acquired;
  Stamp running;
  Stamp ended;
  HistoryIndex size = kNoIndex;
  HistoryIndex node = kNoIndex;  ///< in LogFacts::nodes
  HistoryIndex label = kNoIndex;
  std::optional<std::int32_t> priority;
  std::uint32_t on_its_node = 0;  ///< containers, once it was allocated there; 0 if that is not logged
  ContainerEnd end = ContainerEnd::kNotLogged;
  bool is_preempted = false;
  bool is_am = false;
};

struct AttemptFacts {
  Stamp started;
  Stamp registered;
  Stamp unregistered;
  Stamp ended;
  Numbered<ContainerFacts> containers;
};

/// Of the ApplicationSummary line. Its times are UTC's, and 0 if it lacks them.
struct Summary {
  std::string name;
  std::string type;
  Millis started = 0;
  Millis finished = 0;
  Stamp at;
};

/// Lines that name an application's queue, from the least trusted up. A client names one before the placement
/// rules.
enum QueueSource : int { kAskedQueue = 1, kLastQueue, kContainerQueue, kPlacedQueue };

struct AppFacts {
  std::string user;
  Ranked<std::string> queue;
  std::vector<std::string> queue_paths;  ///< full paths that any line gave it
  Ranked<std::optional<std::int32_t>> priority;
  Stamp submitted;
  Stamp accepted;   ///< also logged when it is recovered
  Stamp recovered;  ///< after a restart
  Stamp activated;
  Stamp launched;
  Millis launched_utc = 0;
  Stamp stopped;  ///< when the finish time of its summary was taken
  Stamp finished;
  Stamp finish_audited;  ///< also logged when it is recovered
  FinalState state = FinalState::kNotLogged;
  bool is_unmanaged = false;
  bool was_moved = false;
  Summary summary;
  std::map<std::int32_t, AttemptFacts> attempts;

  void offer_queue(QueueSource source, Stamp at, std::string_view name);
};

/// Those of one millisecond are taken in this order: a node that registers again is removed and added at
/// once.
enum class NodeEvent : std::uint8_t {
  kUnhealthy,
  kDecommissioning,
  kDecommissioned,
  kLost,
  kRemoved,
  kUp,
  kAdded
};

/// Lines that give a node's size, from the least trusted up.
enum SizeSource : int { kClusterGrowth = 1, kUsedAndFree, kStated };

/// Of one "host:port".
struct NodeFacts {
  std::string id;
  std::map<std::pair<Millis, NodeEvent>, Stamp> events;     ///< by local time
  std::map<Millis, std::pair<Stamp, HistoryIndex>> labels;  ///< the same
  HistoryIndex size = kNoIndex;
  std::pair<int, Millis> size_source;  ///< and local time: the latest wins

  void offer_size(SizeSource source, Stamp at, HistoryIndex offered);
};

enum class ManagerEvent : std::uint8_t { kRefresh, kFailedRefresh, kActive };

/// Each function that adds a record throws InputError, without a place, past a limit.
class LogFacts {
 public:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  template <class Value>
  using ByText = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;
  struct AppHash {
    std::size_t operator()(const AppKey& key) const {
      return key.cluster * 0x9E3779B97F4A7C15U + key.sequence;
    }
  };

  [[nodiscard]] AppFacts& app(const AppKey& key);
  [[nodiscard]] AttemptFacts& attempt(const AttemptKey& key);
  [[nodiscard]] ContainerFacts& container(const ContainerKey& key);
  [[nodiscard]] HistoryIndex node(std::string_view id);
  [[nodiscard]] HistoryIndex label(std::string_view name);
  /// Of "<memory:1024, vCores:1, yarn.io/gpu: 2>". kNoIndex if it is no size.
  [[nodiscard]] HistoryIndex size(std::string_view text);
  [[nodiscard]] HistoryIndex size(const LoggedSize& amounts);

  void add_event(HistoryIndex to_node, NodeEvent event, Stamp at);
  void add_event(ManagerEvent event, Stamp at);
  void set_label(HistoryIndex of_node, HistoryIndex to, Stamp at);
  void set_rack(std::string_view host, std::string_view rack, Millis local);
  [[nodiscard]] Stamp stamp(const LineTime& time);
  /// Once all files are read, and before the containers are listed.
  void settle();

  std::unordered_map<AppKey, AppFacts, AppHash> apps;
  std::vector<NodeFacts> nodes;                  ///< a label's line may name a host alone, as "host:0"
  ByText<std::pair<Millis, std::string>> racks;  ///< by host: the latest, and its local time
  std::vector<LoggedSize> sizes;
  std::vector<std::string> labels{""};
  std::map<std::pair<Millis, ManagerEvent>, Stamp> manager_events;  ///< by local time
  LoggedSize largest_cluster;
  Stretches stretches;
  LineCounts lines;
  int dated_files = 0;  ///< that have given a time
  int undated_files = 0;

 private:
  void count_event(bool is_new);

  ByText<HistoryIndex> node_by_id_;
  ByText<HistoryIndex> size_by_text_;
  std::map<LoggedSize, HistoryIndex> size_by_amounts_;
  std::size_t attempts_ = 0;
  std::size_t containers_ = 0;
  std::size_t events_ = 0;
  // Most lines are about the same record as the one before.
  std::pair<AppKey, AppFacts*> last_app_;
  std::pair<std::string, HistoryIndex> last_size_{"", kNoIndex};
};

/// Whether a user's, queue's, node's or label's name is one that can be kept.
[[nodiscard]] bool is_fit_name(std::string_view name, std::size_t most_bytes);

}  // namespace capsched::sim::logs
