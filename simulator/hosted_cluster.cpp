#include "simulator/hosted_cluster.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "engine/placement/creation.hpp"
#include "plan/monitor_reader.hpp"
#include "plan/tables.hpp"

namespace capsched::sim {
namespace {

/// Bounds on the resolutions that are kept for totals that may come back.
constexpr std::size_t kRecentResolutions = 8;
constexpr std::size_t kRecentDerivations = 500'000;

Allocator make_allocator(const QueueTree& tree) {
  const SchedulerSettings& settings = tree.settings;
  return checked(Allocator::create({.resource_types = settings.types.size(),
                                    .calculator = settings.calculator.kind(),
                                    .minimum_allocation = settings.min_allocation,
                                    .predicts_hadoop = true,
                                    .masters_borrow = masters_borrow_in(tree)}));
}

std::vector<QueueLimits> limits_on(LabelId label, const QueueTree& tree, const Resolution& resolution,
                                   const Capabilities& capabilities) {
  const std::string& name = resolution.labels[index_of(label)].name;
  std::vector<QueueLimits> limits;
  limits.reserve(tree.queues.size());
  for (const Queue& queue : tree.queues) {
    const Partition& partition = resolution.at(id_at<QueueId>(limits.size()), label);
    const float share = partition.absolute_capacity;
    limits.push_back({.min = partition.min,
                      .max = partition.max,
                      .absolute_capacity = std::isfinite(share) ? std::optional(share) : std::nullopt,
                      .accessible = label == kNoLabel || queue.can_access(name),
                      .capability = caps_of(capabilities.find(queue, name))});
  }
  return limits;
}

}  // namespace

HostedCluster::HostedCluster(const QueueTree& tree, Cluster cluster)
    : tree_(&tree),
      capabilities_(tree),
      cluster_(std::move(cluster)),
      finder_(cluster_),
      allocator_(make_allocator(tree)),
      master_label_(MonitorReader(tree).site().value(Key::kAmLabel).text),
      totals_(label_totals(cluster_)) {
  for (const Node& node : cluster_.nodes) {
    tell_node(node_labels_.size());
    node_labels_.push_back(node.label);
    if (node.state == NodeState::kDecommissioning) ++draining_nodes_;
  }
  for (std::size_t label = 1; label < cluster_.labels.size(); ++label) {
    if (!cluster_.labels[label].exclusive) checked(allocator_.set_exclusive(id_at<LabelId>(label), false));
  }
  checked(allocator_.set_locality_delay(locality_delay_in(tree)));
  tell_queues();
}

void HostedCluster::add_queues(std::vector<Queue> plan) {
  if (!changed_tree_) changed_tree_ = std::make_shared<QueueTree>(tree());
  adopt_tree(with_queues(std::move(*changed_tree_), std::move(plan)));
}

Renumbering HostedCluster::replace_tree(QueueTree next) {
  Renumbering moved;
  for (const Queue& queue : tree().queues) {
    const auto found = queue.shadowed ? next.by_path.end() : next.by_path.find(queue.path);
    moved.push_back(found == next.by_path.end() ? std::nullopt : std::optional(found->second));
  }
  capabilities_ = Capabilities(next);
  checked(allocator_.set_locality_delay(locality_delay_in(next)));
  adopt_tree(std::move(next));
  return moved;
}

void HostedCluster::adopt_tree(QueueTree next) {
  changed_tree_ = std::make_shared<QueueTree>(std::move(next));
  tree_ = changed_tree_.get();
  recent_.clear();
  tell_queues();
}

void HostedCluster::tell_queues() {
  checked(allocator_.set_queues(specs_of(tree())));
  std::vector<LabelId> all;
  while (all.size() < totals_.size()) all.push_back(id_at<LabelId>(all.size()));
  resolve_for(all);
}

std::vector<RunningContainer> HostedCluster::tell_node(std::size_t position) {
  const Node& node = cluster_.nodes[position];
  return checked(allocator_.set_node(id_at<NodeId>(position), {.name = node.name,
                                                               .rack = node.rack,
                                                               .label = node.label,
                                                               .capacity = node.resources,
                                                               .state = node.state}));
}

std::vector<RunningContainer> HostedCluster::apply(const Event& event) {
  std::vector<RunningContainer> lost;
  for (const std::size_t position : finder_.find(event.nodes)) {
    Node& node = cluster_.nodes[position];
    if (node.taken_away || node.state == event.state) continue;
    if (node.state == NodeState::kDecommissioning) --draining_nodes_;
    if (event.state == NodeState::kDecommissioning) ++draining_nodes_;
    node.state = event.state;
    std::ranges::move(tell_node(position), std::back_inserter(lost));
  }
  return lost;
}

std::vector<LabelId> HostedCluster::follow_totals() {
  std::vector<LabelId> changed;
  for (std::size_t label = 0; label < totals_.size(); ++label) {
    Resources total = allocator_.label_total(id_at<LabelId>(label));
    if (total == totals_[label].total) continue;
    totals_[label].total = std::move(total);
    changed.push_back(id_at<LabelId>(label));
  }
  if (!changed.empty()) resolve_for(changed);
  return changed;
}

/// As like nodes fail and recover, the totals keep returning to the same few values.
void HostedCluster::resolve_or_recall() {
  const auto known = std::ranges::find_if(recent_, [&](const Resolution& old) {
    return std::ranges::equal(totals_, std::span(old.labels).first(totals_.size()), {}, &LabelTotal::total,
                              &LabelTotal::total);
  });
  if (known != recent_.end()) return recent_.splice(recent_.begin(), recent_, known);
  recent_.push_front(resolve(tree(), totals_));
  const bool too_many = recent_.size() > kRecentResolutions ||
                        recent_.size() * resolution().derivations.size() > kRecentDerivations;
  if (too_many && recent_.size() > 1) recent_.pop_back();
}

void HostedCluster::resolve_for(const std::vector<LabelId>& changed) {
  resolve_or_recall();
  ++resolutions_;
  total_ = {};
  for (const LabelTotal& label : totals_) total_ += label.total;
  for (const LabelId label : changed)
    checked(allocator_.set_limits(label, limits_on(label, tree(), resolution(), capabilities_)));
}

Diagnostics HostedCluster::left_out() const {
  std::vector<Resources> in_use(cluster_.nodes.size());
  for (std::size_t node = 0; node < in_use.size(); ++node) {
    if (cluster_.nodes[node].state != NodeState::kDecommissioning) continue;
    in_use[node] = allocator_.node_usage(id_at<NodeId>(node));
  }
  return describe_left_out(cluster_, tree().settings.types, in_use);
}

}  // namespace capsched::sim
