// The queue tree, the nodes, and what the queues get of them. It keeps the allocator's queues and nodes in
// step.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "capsched/allocator.hpp"
#include "capsched/scheduler_types.hpp"
#include "engine/capability.hpp"
#include "engine/capacity/live_resolution.hpp"
#include "engine/queues/queue_tree.hpp"
#include "labels/cluster.hpp"

namespace capsched::scheduling {

/// By old id, the new one, or nothing for a queue that is gone. Empty if queues were only appended.
using Renumbering = std::vector<std::optional<QueueId>>;

/// A queue is known by its path.
[[nodiscard]] Renumbering renumbering(const QueueTree& before, const QueueTree& after);

[[nodiscard]] inline NodeSpec spec_of(const Node& node) {
  return {node.name, node.rack, node.label, node.resources, node.state};
}

/// A call that throws InputError has met bad input or passed a limit, and has changed nothing.
class HostedCluster {
 public:
  /// `tree` is one that Hadoop accepts. A NodeId is a position in the cluster's list, and in
  /// `heartbeat_offsets` unless that is empty.
  HostedCluster(std::shared_ptr<const QueueTree> tree, const Cluster& cluster,
                const SchedulerOptions& options, std::span<const Millis> heartbeat_offsets = {});

  [[nodiscard]] Allocator& allocator() { return allocator_; }
  [[nodiscard]] const Allocator& allocator() const { return allocator_; }
  [[nodiscard]] bool predicts_hadoop() const { return predicts_hadoop_; }

  // The queues.

  /// The one in force. References into it last until it changes.
  [[nodiscard]] const QueueTree& tree() const { return *tree_; }
  /// The same, to keep past a replace_tree().
  [[nodiscard]] std::shared_ptr<const QueueTree> shared_tree() const { return tree_; }
  /// How often replace_tree() has been called. Appended queues do not count.
  [[nodiscard]] std::int64_t trees() const { return trees_; }
  /// Of the tree, if predicts_hadoop.
  [[nodiscard]] const StockScheduling& stock_scheduling() const { return stock_scheduling_; }
  /// None under predicts_hadoop.
  [[nodiscard]] const Capabilities& capabilities() const { return capabilities_; }
  /// The site's label for AMs, which no refresh changes; empty if it names none.
  [[nodiscard]] const std::string& am_label() const { return am_label_; }
  /// Appends the queues that a placement has planned.
  void add_queues(std::vector<Queue> created);
  /// Each leaf with applications must be a leaf of `next`.
  void replace_tree(QueueTree next);

  // The labels and the nodes.

  [[nodiscard]] std::optional<LabelId> find_label(std::string_view name) const;
  [[nodiscard]] const std::string& name_of(LabelId label) const { return totals_[index_of(label)].name; }
  /// Of a node that is or was in the cluster.
  [[nodiscard]] LabelId label_of(NodeId node) const { return node_labels_[index_of(node)]; }
  LabelId set_label(const std::string& name, bool exclusive);
  /// These two return the containers that are lost. Totals stay as they are until follow_totals().
  std::vector<RunningContainer> set_node(NodeId node, const NodeSpec& spec);
  std::vector<RunningContainer> remove_node(NodeId node);
  [[nodiscard]] bool nodes_changed() const { return nodes_changed_; }
  /// Whether a node is decommissioning, so that the end of a container can change a total.
  [[nodiscard]] bool is_draining() const { return !draining_.empty(); }

  // What the queues get of them.

  [[nodiscard]] const LabelTotals& totals() const { return totals_; }
  /// Over all labels.
  [[nodiscard]] const Resources& total() const { return total_; }
  /// Its min, max and absolute capacities. The reference lasts until the queues or the totals change.
  [[nodiscard]] const Partition& figures(QueueId queue, LabelId label) const {
    return figures_.at(queue, label);
  }
  [[nodiscard]] ApplicationCounts max_applications(QueueId leaf) const {
    return figures_.max_applications(leaf);
  }
  /// Of every queue, with the derivations. The first call after each change resolves the whole tree.
  [[nodiscard]] const Resolution& resolution() const;
  /// Grows with each change of the queues, the labels or the totals.
  [[nodiscard]] std::int64_t resolutions() const { return figures_.version(); }
  /// What resolutions() was after the last change that may have moved a figure on the label.
  [[nodiscard]] std::int64_t changed_at(LabelId label) const { return figures_.version_of(label); }
  /// Takes the labels' totals from the allocator, and returns the labels whose totals have changed.
  std::vector<LabelId> follow_totals();

 private:
  bool predicts_hadoop_;
  std::shared_ptr<const QueueTree> tree_;
  std::shared_ptr<QueueTree> own_tree_;  ///< the same, or null while it is the given one
  std::int64_t trees_ = 0;
  Capabilities capabilities_;
  StockScheduling stock_scheduling_;
  Allocator allocator_;
  std::string am_label_;
  std::vector<LabelId> node_labels_;
  std::set<NodeId> draining_;
  bool nodes_changed_ = false;  ///< since follow_totals()
  LabelTotals totals_;
  Resources total_;
  LiveResolution figures_;
  mutable Resolution resolution_;
  mutable std::int64_t resolved_at_ = 0;
};

}  // namespace capsched::scheduling
