// What leaves hold when their users ask without end for the smallest containers.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "plan/scheduler/hosted_cluster.hpp"
#include "simulator/scheduler_choice.hpp"

namespace capsched::sim {

/// Time and memory hardly depend on how many containers fit. They are all alike, so the label's nodes are
/// pooled into one, which is filled with large bundles of them and then topped up with ever smaller ones.
class Saturation {
 public:
  /// Throws InputError past a limit. The users are made up, so no placement rule or ACL judges them.
  Saturation(QueueTree tree, const Cluster& cluster, LabelId label, SchedulerKind scheduler);

  /// What each of `leaves` holds when that many users ask in each of them, and nobody else does.
  [[nodiscard]] std::vector<Resources> fill(std::span<const QueueId> leaves, int users);

 private:
  struct Asker {
    std::size_t leaf = 0;  ///< its position among the leaves
    AppSpec app;
    Resources size;
    std::int64_t containers = 0;
  };

  [[nodiscard]] std::vector<Asker> admitted(std::span<const QueueId> leaves, int users) const;
  [[nodiscard]] bool settle(std::vector<Asker>& askers, std::size_t leaves, std::int64_t margin);
  [[nodiscard]] bool serve(std::vector<Asker>& askers, std::int64_t bundle);
  [[nodiscard]] std::span<const Proposal> next_proposals();

  std::shared_ptr<const QueueTree> tree_;
  LabelId label_;
  std::int64_t room_;  ///< for so many containers
  scheduling::HostedCluster host_;
  Millis now_ = 0;
};

}  // namespace capsched::sim
