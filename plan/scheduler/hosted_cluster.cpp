#include "plan/scheduler/hosted_cluster.hpp"

#include <algorithm>
#include <cmath>

#include "engine/capacity/resolve.hpp"
#include "engine/placement/creation.hpp"
#include "plan/errors.hpp"
#include "plan/host_input.hpp"
#include "plan/monitor_reader.hpp"
#include "plan/tables.hpp"

namespace capsched::scheduling {
namespace {

Allocator make_allocator(const QueueTree& tree, const SchedulerOptions& options) {
  const SchedulerSettings& settings = tree.settings;
  return or_throw(Allocator::create({.resource_types = settings.types.size(),
                                     .calculator = settings.calculator.kind(),
                                     .minimum_allocation = settings.min_allocation,
                                     .predicts_hadoop = options.predicts_hadoop,
                                     .patience = options.starvation_threshold,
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

Renumbering renumbering(const QueueTree& before, const QueueTree& after) {
  Renumbering moved;
  for (const Queue& queue : before.queues) {
    const auto found = queue.shadowed ? after.by_path.end() : after.by_path.find(queue.path);
    moved.push_back(found == after.by_path.end() ? std::nullopt : std::optional(found->second));
  }
  return moved;
}

HostedCluster::HostedCluster(std::shared_ptr<const QueueTree> tree, const Cluster& cluster,
                             const SchedulerOptions& options)
    : tree_(std::move(tree)),
      capabilities_(*tree_),
      allocator_(make_allocator(*tree_, options)),
      am_label_(MonitorReader(*tree_).site().value(Key::kAmLabel).text),
      totals_(label_totals(cluster)) {
  for (const Node& node : cluster.nodes) set_node(id_at<NodeId>(node_labels_.size()), spec_of(node));
  nodes_changed_ = false;
  for (std::size_t label = 0; label < cluster.labels.size(); ++label) {
    if (!cluster.labels[label].exclusive) or_throw(allocator_.set_exclusive(id_at<LabelId>(label), false));
  }
  or_throw(allocator_.set_locality_delay(locality_delay_in(*tree_)));
  or_throw(allocator_.set_queues(specs_of(*tree_)));
  adopt(resolve(*tree_, totals_));
}

void HostedCluster::add_queues(std::vector<Queue> created) {
  if (!own_tree_) tree_ = own_tree_ = std::make_shared<QueueTree>(tree());
  std::set<QueueId> added;
  while (added.size() < created.size()) added.insert(id_at<QueueId>(tree().queues.size() + added.size()));
  *own_tree_ = with_queues(std::move(*own_tree_), std::move(created));
  try {
    Resolution resolution = resolve(tree(), totals_);
    or_throw(allocator_.set_queues(specs_of(tree())));
    adopt(std::move(resolution));
  } catch (const InputError&) {
    *own_tree_ = without_queues(std::move(*own_tree_), added);
    throw;
  }
}

void HostedCluster::replace_tree(QueueTree next) {
  Capabilities capabilities(next);
  const LocalityDelay delay = locality_delay_in(next);
  Resolution resolution = resolve(next, totals_);
  or_throw(allocator_.set_queues(specs_of(next)));
  or_throw(allocator_.set_locality_delay(delay));
  tree_ = own_tree_ = std::make_shared<QueueTree>(std::move(next));
  capabilities_ = std::move(capabilities);
  adopt(std::move(resolution));
}

std::optional<LabelId> HostedCluster::find_label(std::string_view name) const {
  const auto found = std::ranges::find(totals_, name, &LabelTotal::name);
  if (found == totals_.end()) return std::nullopt;
  return id_at<LabelId>(found - totals_.begin());
}

LabelId HostedCluster::set_label(const std::string& name, bool exclusive) {
  if (const std::optional<LabelId> known = find_label(name)) {
    or_throw(allocator_.set_exclusive(*known, exclusive));
    return *known;
  }
  const auto label = id_at<LabelId>(totals_.size());
  LabelTotals totals = totals_;
  totals.push_back({name, Resources::filled(tree().settings.types.size())});
  Resolution resolution = resolve(tree(), totals);
  or_throw(allocator_.set_exclusive(label, exclusive));
  totals_ = std::move(totals);
  adopt(std::move(resolution));
  return label;
}

std::vector<RunningContainer> HostedCluster::set_node(NodeId node, const NodeSpec& spec) {
  check_node(spec, totals_.size(), tree().settings.types.size());
  std::vector<RunningContainer> lost = or_throw(allocator_.set_node(node, spec));
  if (index_of(node) >= node_labels_.size()) node_labels_.resize(index_of(node) + 1);
  node_labels_[index_of(node)] = spec.label;
  draining_.erase(node);
  if (spec.state == NodeState::kDecommissioning) draining_.insert(node);
  nodes_changed_ = true;
  return lost;
}

std::vector<RunningContainer> HostedCluster::remove_node(NodeId node) {
  std::vector<RunningContainer> lost = or_throw(allocator_.remove_node(node));
  draining_.erase(node);
  nodes_changed_ = true;
  return lost;
}

std::vector<LabelId> HostedCluster::follow_totals() {
  nodes_changed_ = false;
  std::vector<LabelId> changed;
  for (std::size_t label = 0; label < totals_.size(); ++label) {
    Resources total = allocator_.label_total(id_at<LabelId>(label));
    if (total == totals_[label].total) continue;
    totals_[label].total = std::move(total);
    changed.push_back(id_at<LabelId>(label));
  }
  if (changed.empty()) return changed;
  resolve_again(tree(), totals_, resolution_);
  tell_limits(changed);
  return changed;
}

void HostedCluster::adopt(Resolution resolution) {
  resolution_ = std::move(resolution);
  std::vector<LabelId> all;
  while (all.size() < totals_.size()) all.push_back(id_at<LabelId>(all.size()));
  tell_limits(all);
}

void HostedCluster::tell_limits(const std::vector<LabelId>& labels) {
  ++resolutions_;
  total_ = cluster_total(totals_);
  for (const LabelId label : labels)
    or_throw(allocator_.set_limits(label, limits_on(label, tree(), resolution(), capabilities_)));
}

}  // namespace capsched::scheduling
