// Plays the workload's clients and AMs: they submit, ask for containers, run them and finish.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "capsched/scheduler.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "simulator/app_run.hpp"
#include "simulator/event_queue.hpp"
#include "simulator/recorder.hpp"

namespace capsched::sim {

class ApplicationMasters {
 public:
  /// All of these must outlive this. `cluster` has the nodes' current states.
  ApplicationMasters(Scheduler& scheduler, Recorder& recorder, const Cluster& cluster,
                     const Workload& workload);

  /// Of the next submission, request, or end of a container or a lifetime.
  [[nodiscard]] std::optional<Millis> next_time() const;
  void submit_due(Millis now);
  /// Ends the containers and the lifetimes, and makes the requests, that are due.
  void play_due(Millis now);
  void start(const Allocation& allocation, Millis now);
  /// Asks again for containers that the scheduler has already released.
  void lose(const std::vector<RunningContainer>& containers, Millis now);
  void follow_queues(const scheduling::Renumbering& moved);

  /// In the order of submission.
  [[nodiscard]] std::span<const AppRun> runs() const { return runs_; }
  [[nodiscard]] std::span<const AskRun> asks_of(const AppRun& app) const {
    return std::span(asks_).subspan(app.first_ask, app.given->requests.size() + 1);
  }

 private:
  [[nodiscard]] AppRun& run_of(AppId id) { return *accepted_[index_of(id)]; }
  [[nodiscard]] std::uint32_t position_of(AppId id, AskKey key) {
    return run_of(id).first_ask + static_cast<std::uint32_t>(key.request);
  }

  void submit(AppRun& app, Millis now);
  void open_request(AppId id, std::size_t index, Millis now);
  void start_am(AppRun& app, Millis now);
  void make_request(AskRun& ask, Millis now);
  void run_container(std::uint32_t position, ContainerId container, NodeId node, Millis now);
  void end_container(const TimedEvent& due);
  void end_request(const AskRun& ask, Millis now);
  void kill(AppId id, Millis now);
  std::vector<RunningContainer> finish(AppId id, AppState state, Millis now);

  Scheduler& scheduler_;
  const scheduling::HostedCluster& host_;
  Recorder& recorder_;
  const Cluster& cluster_;
  std::vector<AppRun> runs_;
  std::size_t submitted_ = 0;      ///< the first so many of those
  std::vector<AppRun*> accepted_;  ///< by AppId
  std::vector<AskRun> asks_;
  EventQueue events_;
  std::set<std::pair<Millis, AppId>> deadlines_;
};

}  // namespace capsched::sim
