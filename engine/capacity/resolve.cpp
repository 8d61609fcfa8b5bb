#include "engine/capacity/resolve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/capacity/resolvers.hpp"
#include "engine/limits/am_limit.hpp"

namespace capsched {
namespace {

/// From 3.4 the root has them all.
std::set<std::string_view> configured_labels(const QueueTree& tree) {
  std::set<std::string_view> labels;
  for (const Queue& queue :
       std::span(tree.queues).first(tree.settings.version == HadoopVersion::k33 ? tree.queues.size() : 1)) {
    for (const LabelSettings& label : queue.labels) labels.insert(label.label);
  }
  return labels;
}

Resolution empty_table(const QueueTree& tree, const LabelTotals& cluster) {
  Resolution made{
      .labels = cluster, .cluster_labels = cluster.size(), .resource_types = tree.settings.types.size()};
  for (const std::string_view label : configured_labels(tree)) {
    if (std::ranges::find(cluster, label, &LabelTotal::name) == cluster.end())
      made.labels.push_back({std::string(label)});
  }
  const std::size_t cells = tree.queues.size() * made.labels.size();
  if (cells * made.resource_types > limits::kCapacityCells) {
    throw InputError(
        code::kLimitExceeded, {tree.configuration->scheduler_file},
        fmt::format("{} times {} times {} passes the limit of {}", count_of(std::ssize(tree.queues), "queue"),
                    count_of(std::ssize(made.labels), "label"),
                    count_of(static_cast<std::int64_t>(made.resource_types), "resource type"),
                    with_commas(limits::kCapacityCells)));
  }
  const Resources zero = Resources::filled(made.resource_types);
  for (LabelTotal& label : made.labels) label.total += zero;
  made.partitions.assign(cells, {zero, zero});
  made.derivations.resize(cells * made.resource_types);
  made.max_applications.resize(tree.queues.size());
  return made;
}

void clear(QueueId id, LabelId label, Resolution& resolution) {
  const Resources zero = Resources::filled(resolution.resource_types);
  resolution.at(id, label) = {zero, zero};
  for (std::size_t type = 0; type < zero.size(); ++type) resolution.why(id, label, type) = {};
}

/// Where Hadoop's figures for an auto-created queue differ from those of a declared one.
void amend_created(const QueueTree& tree, QueueId id, LabelId label, Resolution& resolution) {
  const LabelSettings* settings = tree[id].settings_for(resolution.labels[index_of(label)].name);
  if (settings == nullptr) return;
  // In legacy mode it has a weight on each label of its parent. Where no key gives it that label, the
  // weight takes from its siblings, and it gets nothing itself.
  if (settings->min.source == nullptr) clear(id, label, resolution);
  // Under an absolute parent, Hadoop takes the template's share from its amounts alone. That stands only
  // where the shares are still worked out as in legacy mode.
  const Queue& parent = tree[tree[id].parent];
  if (!tree.settings.legacy_mode && tree.settings.legacy_mode_on_class_path &&
      parent.kind == QueueKind::kManagedParent && parent.is_absolute(false) && !settings->min.any_absolute)
    resolution.at(id, label).absolute_capacity = 0;
  // In legacy mode, such a template also gives a maximum of 0, whatever it says.
  if (tree.settings.legacy_mode && tree.settings.version != HadoopVersion::k33 &&
      parent.kind == QueueKind::kManagedParent && parent.is_absolute(true) && !settings->min.is_absolute) {
    resolution.at(id, label).max = Resources::filled(resolution.resource_types);
    resolution.at(id, label).absolute_max_capacity = 0;
  }
  // 3.3 reads a template's amounts as a share of 0.
  if (tree.settings.version == HadoopVersion::k33 && parent.kind == QueueKind::kManagedParent &&
      settings->min.is_absolute)
    resolution.at(id, label).absolute_capacity = 0;
}

/// A label that the root does not have is nobody's.
void resolve_label(const QueueTree& tree, LabelId label, const Resources& cluster, Resolution& resolution) {
  const LabelTotal& nodes = resolution.labels[index_of(label)];
  const LabelSettings* root = tree[kRootQueue].settings_for(nodes.name);
  if (root != nullptr)
    resolution.at(kRootQueue, label) = {
        .min = nodes.total,
        .max = nodes.total,
        .absolute_capacity = 1,
        .absolute_max_capacity = root->max.fraction > 0 ? root->max.fraction : 0};
  for (std::size_t index = 0; index < tree.queues.size(); ++index) {
    if (tree.queues[index].children.empty()) continue;
    if (tree.settings.legacy_mode) {
      resolve_legacy_children(tree, id_at<QueueId>(index), label, cluster, resolution);
    } else {
      resolve_vector_children(tree, id_at<QueueId>(index), label, resolution);
    }
  }
  for (std::size_t index = tree.queues.size(); tree.queues[--index].created_from;)
    amend_created(tree, id_at<QueueId>(index), label, resolution);
}

/// Legacy mode compares absolute amounts by their shares of the whole cluster, which ties the labels
/// together.
bool labels_interact(const QueueTree& tree) {
  return tree.settings.legacy_mode && std::ranges::any_of(tree.queues, [](const Queue& queue) {
           return std::ranges::any_of(queue.labels, &CapacitySetting::is_absolute, &LabelSettings::min);
         });
}

/// The AM limits and application counts of every leaf, on an idle cluster. The AM limits of a named label
/// depend on its own guarantees alone, so they stay unless it has `changed`.
void resolve_leaf_limits(const QueueTree& tree, const Resources& cluster, const std::vector<bool>& changed,
                         Resolution& resolution) {
  const Resources idle = Resources::filled(resolution.resource_types);
  std::vector<Resources> headrooms(tree.queues.size(), cluster);
  std::vector<float> shares(resolution.labels.size());
  for (std::size_t index = 1; index < tree.queues.size(); ++index) {
    const auto id = id_at<QueueId>(index);
    const Queue& queue = tree[id];
    headrooms[index] = headroom_of(tree, resolution, cluster, id, headrooms[index_of(queue.parent)], idle);
    if (!queue.is_leaf()) continue;
    for (std::size_t label = 0; label < resolution.labels.size(); ++label) {
      const std::string& name = resolution.labels[label].name;
      Partition& partition = resolution.at(id, id_at<LabelId>(label));
      shares[label] = partition.absolute_capacity;
      if ((!name.empty() && !changed[label]) || queue.settings_for(name) == nullptr) continue;
      const AmLimit limit(tree.settings, queue, name, partition.min);
      partition.am_base = limit.base(headrooms[index]);
      partition.am_limit = limit.of_queue(headrooms[index]);
    }
    resolution.max_applications[index] =
        count_applications(tree, queue, resolution.labels, shares, !cluster.is_zero());
  }
}

}  // namespace

Resources headroom_of(const QueueTree& tree, const Resolution& resolution, const Resources& cluster,
                      QueueId queue, const Resources& parent_headroom, const Resources& siblings_hold) {
  const ResourceCalculator& calculator = tree.settings.calculator;
  const Resources max = calculator.round_down(resolution.at(queue, kNoLabel).max);
  // Hadoop 3.3 cuts to a queue's maximum on the way in, and later releases on the way out.
  const Resources headroom = calculator.round_down(
      tree.settings.version == HadoopVersion::k33
          ? calculator.lesser(parent_headroom - siblings_hold, max, cluster)
          : calculator.lesser(parent_headroom, resolution.at(tree[queue].parent, kNoLabel).max, cluster) -
                siblings_hold);
  return tree[queue].is_leaf() ? calculator.lesser(max, headroom, cluster) : headroom;
}

Resolution resolve(const QueueTree& tree, const LabelTotals& cluster) {
  Resolution resolution = empty_table(tree, cluster);
  const Resources total = cluster_total(resolution.labels);
  for (std::size_t label = 0; label < resolution.labels.size(); ++label)
    resolve_label(tree, id_at<LabelId>(label), total, resolution);
  resolve_leaf_limits(tree, total, std::vector<bool>(resolution.labels.size(), true), resolution);
  return resolution;
}

void resolve_again(const QueueTree& tree, const LabelTotals& cluster, Resolution& resolution) {
  if (labels_interact(tree)) {
    resolution = resolve(tree, cluster);
    return;
  }
  const Resources zero = Resources::filled(resolution.resource_types);
  const Resources total = cluster_total(cluster) + zero;
  std::vector<bool> changed(resolution.labels.size());
  for (std::size_t index = 0; index < cluster.size(); ++index) {
    changed[index] = resolution.labels[index].total != cluster[index].total;
    if (!changed[index]) continue;
    const auto label = id_at<LabelId>(index);
    resolution.labels[index].total = cluster[index].total + zero;
    std::erase_if(resolution.findings, [&](const Finding& finding) { return finding.label == label; });
    for (std::size_t queue = 0; queue < tree.queues.size(); ++queue)
      clear(id_at<QueueId>(queue), label, resolution);
    resolve_label(tree, label, total, resolution);
  }
  resolve_leaf_limits(tree, total, changed, resolution);
}

}  // namespace capsched
