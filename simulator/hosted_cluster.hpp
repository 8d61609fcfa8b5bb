// Keeps the allocator's queues, nodes and limits in step with the simulated cluster.
#pragma once

#include <list>
#include <memory>
#include <string>
#include <vector>

#include "capsched/allocator.hpp"
#include "core/input_error.hpp"
#include "engine/capability.hpp"
#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"
#include "labels/cluster.hpp"
#include "simulator/renumbering.hpp"
#include "simulator/workload.hpp"

namespace capsched::sim {

/// The allocator refuses our calls only where the input passes one of its limits.
template <class T>
auto checked(Result<T> result) {
  if (!result) throw InputError(code::kLimitExceeded, {}, "cannot simulate this: " + result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

class HostedCluster {
 public:
  /// `tree` must outlive this. Throws InputError past a limit.
  HostedCluster(const QueueTree& tree, Cluster cluster);
  HostedCluster(const HostedCluster&) = delete;
  HostedCluster& operator=(const HostedCluster&) = delete;

  [[nodiscard]] Allocator& allocator() { return allocator_; }
  [[nodiscard]] const Allocator& allocator() const { return allocator_; }
  /// The one in force. References into it last until it changes.
  [[nodiscard]] const QueueTree& tree() const { return *tree_; }
  /// The same, or null while it is the one that the run began with.
  [[nodiscard]] std::shared_ptr<const QueueTree> changed_tree() const { return changed_tree_; }
  [[nodiscard]] const Capabilities& capabilities() const { return capabilities_; }
  [[nodiscard]] const LabelTotals& totals() const { return totals_; }
  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  [[nodiscard]] const Resolution& resolution() const { return recent_.front(); }
  /// How often resolution() has been brought up to date.
  [[nodiscard]] std::int64_t resolutions() const { return resolutions_; }
  /// Over all labels.
  [[nodiscard]] const Resources& total() const { return total_; }
  [[nodiscard]] LabelId label_of(NodeId node) const { return node_labels_[index_of(node)]; }
  /// The site's label for AMs, which no reload changes; empty if it names none.
  [[nodiscard]] const std::string& master_label() const { return master_label_; }
  /// Whether the end of a container can change a label's total.
  [[nodiscard]] bool is_draining() const { return draining_nodes_ > 0; }

  /// Returns the containers that are lost. Guarantees stay as they are until follow_totals().
  [[nodiscard]] std::vector<RunningContainer> apply(const Event& event);
  /// Resolves the guarantees again if a label's total has changed, and returns those labels.
  std::vector<LabelId> follow_totals();

  /// Appends the queues that a placement has planned.
  void add_queues(std::vector<Queue> plan);
  /// Each leaf with applications must be a leaf of `next`.
  [[nodiscard]] Renumbering replace_tree(QueueTree next);

  /// The nodes that take no containers now, and what that costs.
  [[nodiscard]] Diagnostics left_out() const;

 private:
  std::vector<RunningContainer> tell_node(std::size_t position);
  void adopt_tree(QueueTree next);
  void tell_queues();
  void resolve_or_recall();
  void resolve_for(const std::vector<LabelId>& changed);

  const QueueTree* tree_;
  std::shared_ptr<QueueTree> changed_tree_;
  Capabilities capabilities_;
  Cluster cluster_;
  NodeFinder finder_;
  Allocator allocator_;
  std::string master_label_;
  LabelTotals totals_;
  std::list<Resolution> recent_;  ///< the current one first
  Resources total_;
  std::vector<LabelId> node_labels_;  ///< dense, since every allocation reads it
  std::int64_t draining_nodes_ = 0;
  std::int64_t resolutions_ = 0;
};

}  // namespace capsched::sim
