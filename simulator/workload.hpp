// A workload: applications, their requests, and what happens to the cluster.
#pragma once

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
  Millis after = 0;                ///< from the AM's start
  std::optional<Millis> duration;  ///< left out: its containers never end
  std::vector<NodeId> running_on;  ///< at most `count`
  std::optional<GangSpec> gang;
  std::optional<Preferences> prefer;  ///< each container prefers each place, so every count is `count`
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
  std::vector<Application> apps;      ///< in the file's order
  std::vector<Event> events;          ///< by time, then in the file's order
  std::int64_t timed_containers = 0;  ///< how many containers have a duration
  bool is_replay = false;             ///< made from a ResourceManager's list of applications
  Diagnostics set_aside;              ///< warnings on a reply's records that cannot be replayed
};

}  // namespace capsched::sim
