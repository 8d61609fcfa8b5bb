// What a host tells the Scheduler, and what it gets back.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched {

struct SchedulerOptions {
  /// Once smaller containers have overtaken a request for this long, a node is reserved for it. 0: never.
  Millis starvation_threshold = AllocatorSettings{}.patience;
  /// As in AllocatorSettings. Gangs are then plain requests, and the capsched.* keys have no effect.
  bool predicts_hadoop = false;
};

/// Containers of one size that an application wants.
struct ContainerRequest {
  AskKey key;                        ///< names the request within its application; not kMasterKey
  Resources size;                    ///< of one container, as the application gives it
  std::int64_t count = 1;            ///< how many more are wanted
  std::optional<std::string> label;  ///< left out: the application's, or else its queue's default
  std::optional<GangSpec> gang;      ///< only if the submission has listed it
  std::optional<Preferences> prefer;
};

struct AppSubmission {
  std::string user;
  std::vector<std::string> groups;  ///< the primary group first
  std::string queue = "default";    ///< a full path or a short name; placement rules may choose another
  std::string name = "N/A";         ///< for placement rules
  std::optional<int> priority;      ///< left out: the queue's default
  /// The size of its ApplicationMaster's container. Without one the application is unmanaged, and the AM
  /// limits charge it one minimum allocation.
  std::optional<Resources> am = Resources{1024, 1};
  std::optional<std::string> label;  ///< left out: the queue's default
  std::set<std::string> blacklist;   ///< names of nodes, and whole rack paths
  /// The requests with a gang that it will make. It gets nothing until its queues can hold them all.
  std::vector<ContainerRequest> gangs;

  // For an application that is recovered after a restart.
  bool placed = false;    ///< `queue` is where it has landed before, so rules and ACLs do not judge it again
  bool admitted = false;  ///< its gangs have been admitted before
};

/// An application moves down this list. Only Scheduler::restart() takes it back to kPending.
enum class AppStage : std::uint8_t {
  kUnadmitted,  ///< its queues have no room for its gangs
  kPending,     ///< max-parallel-apps or an AM limit holds it back
  kActive,      ///< it gets containers
};

struct AppStatus {
  AppStage stage = AppStage::kUnadmitted;
  std::string queue;  ///< the leaf's full path
  int priority = 0;
  Resources am;  ///< normalized: what the AM limits charge it
  /// How long after its submission the host should kill it, if its queue sets a lifetime.
  std::optional<std::int64_t> lifetime_seconds;
};

/// One queue on one label.
struct QueueStatus {
  Resources guarantee;
  Resources maximum;
  Resources used;  ///< by its whole subtree
  // Of a leaf.
  Resources am_used;   ///< by its active applications, whether or not their AMs have containers yet
  Resources am_limit;  ///< as in Hadoop, from the usage when the leaf last had demand or the cluster changed
};

/// A container that the host should launch.
struct Allocation {
  ContainerId container{};
  AppId app{};
  AskKey key;  ///< kMasterKey for an AM
  NodeId node{};
  Locality locality = Locality::kAnywhere;
  bool borrowed = false;  ///< the request has no label, and the node a non-exclusive one
};

/// How often the configuration wants each of Hadoop's monitors to run. Nothing for one that is off.
struct MonitorIntervals {
  std::optional<Millis> preemption;        ///< for Scheduler::preempt()
  std::optional<Millis> queue_deletion;    ///< for Scheduler::delete_idle_queues()
  std::optional<Millis> queue_management;  ///< for Scheduler::manage_leaf_guarantees()
};

/// Full paths of auto-created queues.
struct IdleQueues {
  std::vector<std::string> deleted;
  std::vector<std::string> marked;  ///< they go in the next round, if that finds them idle too
};

struct Refreshed {
  /// The queues for which Hadoop keeps an old guarantee until its restart, as the Scheduler does.
  std::vector<std::string> stale_queues;
};

}  // namespace capsched
