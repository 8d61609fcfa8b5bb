// Keeps the scheduler, the nodes and the run's figures in step with what applications hold and want.
#pragma once

#include <cstdint>
#include <span>

#include "capsched/scheduler.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "simulator/host/app_run.hpp"
#include "simulator/host/container_cleanup.hpp"
#include "simulator/host/node_managers.hpp"
#include "simulator/host/pending_meter.hpp"
#include "simulator/host/recorder.hpp"
#include "simulator/waits/wait_ledger.hpp"

namespace capsched::sim {

/// What the clients and the AMs of a run work with.
struct RunParts {
  Scheduler& scheduler;
  const scheduling::HostedCluster& host;  ///< the scheduler's
  AppTable& table;
  NodeManagers& nodes;
  ContainerCleanup& cleanup;
  Recorder& recorder;
  WaitLedger& ledger;
  PendingMeter& pending;
};

class AppContainers {
 public:
  explicit AppContainers(const RunParts& parts) : parts_(parts) {}

  /// Returns whether the scheduler had another count.
  bool ask_for(AskRun& ask, std::int64_t count, Millis now);
  /// The same for a change that the scheduler makes by itself.
  void set_backlog(AskRun& ask, std::int64_t count, Millis now);
  void set_lacking(AskRun& ask, bool lacking, Millis now);
  void lower_gang_min(AskRun& ask, std::int64_t min);

  /// The container is allocated or adopted. If it runs one task, this gives it that, and so its end.
  Container& add(AskRun& ask, ContainerId id, NodeId node, Millis starts, Millis now);
  /// The container, which its node no longer holds, has done its work.
  void release(const Container& container, Millis now);
  void release_idle_executors(AskRun& ask, Millis now);
  /// The scheduler has taken these containers of one ask. Their tasks must run again, unless they had ended.
  /// Returns how many of them the AM had not fetched, which are those that start at `unfetched_from` or
  /// later.
  std::int64_t lose(std::span<const Container> lost, bool preempted, Millis unfetched_from, Millis now);
  /// Takes the application from the scheduler, with all its containers.
  void remove(AppRun& app, Millis now);

 private:
  void note_end(const Container& container, Millis now);
  void note_loss(const Container& container, bool preempted, Millis work, Millis now);
  void cut_off_executors(AskRun& ask, std::span<const Container> lost, bool preempted, Millis now);

  RunParts parts_;
};

}  // namespace capsched::sim
