// A workload: applications, their requests, and what happens to the cluster.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/diagnostic.hpp"
#include "config/configuration.hpp"

namespace capsched::sim {

/// A NodeId is a position in the cluster's list.
struct Request {
  std::int64_t count = 1;
  Resources size;                    ///< as typed: not yet normalised
  std::optional<std::string> label;  ///< left out: the application's, or else the queue's default
  std::int32_t priority = 0;
  Millis after = 0;  ///< from the AM's start, or from when all that it follows is done
  /// Of its tasks, in the order in which they start; past its end the list repeats. Empty: they never end.
  std::vector<Millis> durations;
  std::vector<NodeId> running_on;  ///< at most `count`
  std::optional<GangSpec> gang;
  std::optional<Preferences> prefer;   ///< each container prefers each place, so every count is `count`
  std::vector<std::uint32_t> follows;  ///< earlier requests, whose work must all be done before it is made
  /// Makes its containers executors, at most `count` at once, which share this many tasks. Left out: each
  /// container runs one task and exits.
  std::optional<std::int64_t> tasks;

  [[nodiscard]] bool has_executors() const { return tasks && !durations.empty(); }
};

struct Application {
  std::string name;
  std::string user = "user";
  std::vector<std::string> groups;
  std::string queue = "default";
  std::optional<std::string> label;
  std::optional<int> priority;
  Millis submit = 0;
  std::optional<Resources> am;  ///< none: unmanaged
  std::vector<Request> requests;
  std::set<std::string> blacklist;  ///< names of nodes, and whole rack paths
  bool placed = false;              ///< as in Submission
  bool never_ends = false;          ///< its AM stays when its requests have ended
  int line = 0;
  std::string type = "YARN";  ///< YARN's application type
  /// How long its AM stays once all its requests are done. Left out, that is no time; but an application with
  /// no requests then runs for ever.
  std::optional<Millis> linger;
  std::string id;  ///< in the cluster where it ran, if it is known

  /// Such an application asks only who holds what in the end.
  [[nodiscard]] bool is_endless() const {
    return std::ranges::all_of(requests, [](const Request& request) { return request.durations.empty(); });
  }
  [[nodiscard]] bool has_gang() const {
    return std::ranges::any_of(requests, [](const Request& request) { return request.gang.has_value(); });
  }
};

/// Nodes change their state or, if `reload` is set, the queues are refreshed.
struct Event {
  Millis at = 0;
  std::string nodes;  ///< a node's name or a domain's path, which the cluster has
  NodeState state = NodeState::kRunning;
  std::string reload;  ///< a configuration's path, from the working directory
  int line = 0;
  std::shared_ptr<const Configuration> configuration;  ///< what load_reloads() has read there
};

struct Workload {
  std::string file;
  std::vector<Application> apps;  ///< in the file's order
  std::vector<Event> events;      ///< by time, then in the file's order
  bool is_replay = false;         ///< made from a ResourceManager's list of applications
  Diagnostics set_aside;          ///< warnings on a reply's records that cannot be replayed
  /// The cluster's local time at 0, in milliseconds since 1970-01-01T00:00:00, with no zone.
  std::optional<Millis> start;
};

}  // namespace capsched::sim
