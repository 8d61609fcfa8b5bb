// Sums up, instant by instant, how the containers that each leaf waits for have changed.
#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "plan/scheduler/hosted_cluster.hpp"
#include "simulator/host/app_run.hpp"

namespace capsched::sim {

class PendingMeter {
 public:
  /// `host` must outlive this. Without `on_pending` it does nothing.
  PendingMeter(const scheduling::HostedCluster& host, std::function<void(const PendingChange&)> on_pending)
      : host_(host), on_pending_(std::move(on_pending)) {}

  [[nodiscard]] bool is_watched() const { return static_cast<bool>(on_pending_); }
  /// The ask wants that many more containers.
  void note(const AskRun& ask, std::int64_t more) {
    if (is_watched()) add(ask, more);
  }
  /// `tree` is the one that the leaves were noted in.
  void report(const QueueTree& tree, Millis now) {
    if (!changes_.empty()) report_changes(tree, now);
  }

 private:
  void add(const AskRun& ask, std::int64_t more);
  void report_changes(const QueueTree& tree, Millis now);

  const scheduling::HostedCluster& host_;
  std::function<void(const PendingChange&)> on_pending_;
  std::map<std::pair<QueueId, LabelId>, std::vector<double>> changes_;
};

}  // namespace capsched::sim
