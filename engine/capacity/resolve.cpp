#include "engine/capacity/resolve.hpp"

#include <utility>

#include "engine/capacity/resolvers.hpp"
#include "engine/limits/am_limit.hpp"

namespace capsched {
namespace {

Resolution empty_table(const QueueTree& tree, const LabelTotals& cluster) {
  Resolution made{
      .labels = cluster, .cluster_labels = cluster.size(), .resource_types = tree.settings.types.size()};
  const Resources zero = Resources::filled(made.resource_types);
  for (LabelTotal& label : made.labels) label.total += zero;
  add_configured_labels(tree, tree.queues, made.labels);
  check_table_size(tree, made.labels.size());
  made.partitions.assign(tree.queues.size() * made.labels.size(), {zero, zero});
  made.derivations.resize(made.partitions.size() * made.resource_types);
  made.max_applications.resize(tree.queues.size());
  return made;
}

void resolve_label(const QueueTree& tree, LabelId label, const Resources& cluster, Resolution& resolution) {
  const LabelTotal& nodes = resolution.labels[index_of(label)];
  resolution.at(kRootQueue, label) = root_figures(tree, nodes);
  std::vector<Siblings> children;
  for (std::size_t index = 0; index < tree.queues.size(); ++index) {
    const auto id = id_at<QueueId>(index);
    const Queue& parent = tree[id];
    if (parent.children.empty()) continue;
    children.resize(parent.children.size());
    for (std::size_t at = 0; at < children.size(); ++at) children[at].id = parent.children[at];
    resolve_children({tree, id, label, nodes, cluster, resolution.at(id, label),
                      resolution.at(parent.parent, label), &resolution},
                     children);
    for (Siblings& child : children) resolution.at(child.id, label) = std::move(child.figures);
  }
  for (std::size_t index = tree.queues.size(); tree.queues[--index].created_from;) {
    const auto id = id_at<QueueId>(index);
    if (amend_created(tree, tree[id], tree[id].settings_for(nodes.name), resolution.at(id, label))) continue;
    for (std::size_t type = 0; type < resolution.resource_types; ++type) resolution.why(id, label, type) = {};
  }
}

/// The AM limits and application counts of every leaf, on an idle cluster.
void resolve_leaf_limits(const QueueTree& tree, const Resources& cluster, Resolution& resolution) {
  const Resources idle = Resources::filled(resolution.resource_types);
  std::vector<Resources> headrooms(tree.queues.size(), cluster);
  std::vector<float> shares(resolution.labels.size());
  for (std::size_t index = 1; index < tree.queues.size(); ++index) {
    const auto id = id_at<QueueId>(index);
    const Queue& queue = tree[id];
    headrooms[index] =
        headroom_under(tree.settings, cluster, headrooms[index_of(queue.parent)],
                       resolution.at(queue.parent, kNoLabel).max, idle, resolution.at(id, kNoLabel).max);
    if (!queue.is_leaf()) continue;
    const Resources headroom =
        leaf_headroom(tree.settings, cluster, headrooms[index], resolution.at(id, kNoLabel).max);
    for (std::size_t label = 0; label < resolution.labels.size(); ++label) {
      const std::string& name = resolution.labels[label].name;
      Partition& partition = resolution.at(id, id_at<LabelId>(label));
      shares[label] = partition.absolute_capacity;
      if (queue.settings_for(name) == nullptr) continue;
      const AmLimit limit(tree.settings, queue, name, partition.min);
      partition.am_base = limit.base(headroom, cluster);
      partition.am_limit = limit.of_queue(headroom, cluster);
    }
    resolution.max_applications[index] =
        count_applications(tree, queue, resolution.labels, shares, !cluster.is_zero());
  }
}

}  // namespace

Resolution resolve(const QueueTree& tree, const LabelTotals& cluster) {
  Resolution resolution = empty_table(tree, cluster);
  const Resources total = cluster_total(resolution.labels);
  for (std::size_t label = 0; label < resolution.labels.size(); ++label)
    resolve_label(tree, id_at<LabelId>(label), total, resolution);
  resolve_leaf_limits(tree, total, resolution);
  return resolution;
}

}  // namespace capsched
