#include "plan/scheduler/hosted_cluster.hpp"

#include <algorithm>

#include "engine/capacity/resolve.hpp"
#include "engine/placement/creation.hpp"
#include "plan/errors.hpp"
#include "plan/host_input.hpp"
#include "plan/monitor_reader.hpp"
#include "plan/stock_keys.hpp"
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

Capabilities capabilities_in(const QueueTree& tree, bool predicts_hadoop) {
  return predicts_hadoop ? Capabilities() : Capabilities(tree);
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
                             const SchedulerOptions& options, std::span<const Millis> heartbeat_offsets)
    : predicts_hadoop_(options.predicts_hadoop),
      tree_(std::move(tree)),
      capabilities_(capabilities_in(*tree_, predicts_hadoop_)),
      allocator_(make_allocator(*tree_, options)),
      am_label_(MonitorReader(*tree_).site().value(Key::kAmLabel).text),
      totals_(label_totals(cluster)),
      total_(cluster_total(totals_)),
      figures_(*tree_, totals_) {
  for (std::size_t at = 0; at < cluster.nodes.size(); ++at) {
    NodeSpec spec = spec_of(cluster.nodes[at]);
    if (!heartbeat_offsets.empty()) spec.heartbeat_offset = heartbeat_offsets[at];
    set_node(id_at<NodeId>(at), spec);
  }
  nodes_changed_ = false;
  for (std::size_t label = 0; label < cluster.labels.size(); ++label) {
    if (!cluster.labels[label].exclusive) or_throw(allocator_.set_exclusive(id_at<LabelId>(label), false));
  }
  or_throw(allocator_.set_locality_delay(locality_delay_in(*tree_)));
  if (predicts_hadoop_) stock_scheduling_ = stock_scheduling_in(*tree_);
  or_throw(allocator_.set_stock_scheduling(stock_scheduling_));
  or_throw(allocator_.set_queues(specs_of(*tree_)));
}

void HostedCluster::add_queues(std::vector<Queue> created) {
  const std::size_t known = tree().queues.size();
  const bool shadows =
      std::ranges::any_of(created, [&](const Queue& queue) { return tree().by_path.contains(queue.path); });
  if (!own_tree_) {
    auto copy = std::make_shared<QueueTree>(tree());
    figures_ = LiveResolution(*copy, totals_, resolutions());
    tree_ = own_tree_ = std::move(copy);
  }
  *own_tree_ = with_queues(std::move(*own_tree_), std::move(created));
  try {
    figures_.check_size();
    or_throw(shadows ? allocator_.set_queues(specs_of(tree()))
                     : allocator_.add_queues(specs_of(tree(), known)));
  } catch (const InputError&) {
    std::set<QueueId> added;
    while (known + added.size() < tree().queues.size()) added.insert(id_at<QueueId>(known + added.size()));
    *own_tree_ = without_queues(std::move(*own_tree_), added);
    throw;
  }
  figures_.follow_new_queues();
}

void HostedCluster::replace_tree(QueueTree next) {
  auto kept = std::make_shared<QueueTree>(std::move(next));
  Capabilities capabilities = capabilities_in(*kept, predicts_hadoop_);
  const LocalityDelay delay = locality_delay_in(*kept);
  const StockScheduling scheduling =
      predicts_hadoop_ ? stock_scheduling_in(*kept, &stock_scheduling_) : stock_scheduling_;
  LiveResolution figures(*kept, totals_, resolutions());
  or_throw(allocator_.set_queues(specs_of(*kept)));
  or_throw(allocator_.set_locality_delay(delay));
  or_throw(allocator_.set_stock_scheduling(scheduling));
  tree_ = own_tree_ = std::move(kept);
  ++trees_;
  capabilities_ = std::move(capabilities);
  stock_scheduling_ = scheduling;
  figures_ = std::move(figures);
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
  LiveResolution figures(tree(), totals, resolutions());
  or_throw(allocator_.set_exclusive(label, exclusive));
  totals_ = std::move(totals);
  figures_ = std::move(figures);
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
    figures_.set_total(id_at<LabelId>(label), total);
    totals_[label].total = std::move(total);
    changed.push_back(id_at<LabelId>(label));
  }
  if (!changed.empty()) total_ = cluster_total(totals_);
  return changed;
}

const Resolution& HostedCluster::resolution() const {
  if (resolved_at_ != resolutions()) resolution_ = resolve(tree(), totals_);
  resolved_at_ = resolutions();
  return resolution_;
}

}  // namespace capsched::scheduling
