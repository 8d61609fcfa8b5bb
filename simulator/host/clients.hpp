// Submits the workload's applications, and kills those that outlast their lifetime.
#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "simulator/host/application_masters.hpp"

namespace capsched::sim {

class Clients {
 public:
  /// All of these must outlive this. `cluster` has the nodes' current states.
  Clients(const RunParts& parts, ApplicationMasters& ams, const Cluster& cluster, const Workload& workload,
          Phases& phases);

  /// Of the next submission, or end of a lifetime.
  [[nodiscard]] Millis next_time() {
    while (!deadlines_.empty() && deadlines_.top().second->outcome.finished) deadlines_.pop();
    return std::min(deadlines_.empty() ? kForever : deadlines_.top().first,
                    unsubmitted_.empty() ? kForever : unsubmitted_.front().given->submit);
  }
  void play_due(Millis now);

 private:
  using Deadline = std::pair<Millis, AppRun*>;

  [[nodiscard]] AppSubmission submission_of(const AppRun& app) const;
  void submit(AppRun& app, Millis now);
  void open_request(AskRun& ask, AppId id, Millis now);
  void kill(AppRun& app, Millis now);

  RunParts parts_;
  ApplicationMasters& ams_;
  const Cluster& cluster_;
  const Workload& workload_;
  Phases& phases_;
  std::span<AppRun> unsubmitted_;
  /// The earliest on top. Those of applications that have ended are dropped when they get there.
  std::priority_queue<Deadline, std::vector<Deadline>, std::greater<>> deadlines_;
};

}  // namespace capsched::sim
