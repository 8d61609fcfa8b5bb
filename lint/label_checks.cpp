// Labels on which the queues' capacities, their access and the cluster disagree.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "lint/checks.hpp"

namespace capsched::lint {
namespace {

bool asks_for_some(const CapacitySetting& setting) {
  return setting.source != nullptr &&
         std::ranges::any_of(setting.vector, [](const Capacity& entry) { return entry.value > 0; });
}

/// The highest queue, of this one and its ancestors, that may not use the label.
const Queue& first_without_access(const QueueTree& tree, const Queue& queue, std::string_view label) {
  const Queue* highest = &queue;
  while (!tree[highest->parent].can_access(label)) highest = &tree[highest->parent];
  return *highest;
}

void check_access(const QueueTree& tree, const Queue& queue, const LabelSettings& label, Findings& findings) {
  if (queue.can_access(label.label)) return;
  const Queue& barred = first_without_access(tree, queue, label.label);
  findings.add({code::kLabelNotAccessible, fmt::format("{} {}", barred.path, label.label), queue.path}, [&] {
    return Advice{
        fmt::format("{} has capacity on label {}, but may not use that label, so the capacity is wasted",
                    queue.path, label.label),
        fmt::format("add {} to {}, or give the capacity to a sibling", label.label,
                    barred.key(name_of(Key::kAccessibleLabels))),
        label.min.source->where(), label.label};
  });
}

/// The labels that the cluster has, if there is a cluster.
class ClusterLabels {
 public:
  explicit ClusterLabels(const Cluster* cluster) {
    if (cluster == nullptr) return;
    for (const Label& label : cluster->labels) names_.emplace_back(label.name);
    std::ranges::sort(names_);
  }

  [[nodiscard]] bool lacks(std::string_view label) const {
    return !names_.empty() && !std::ranges::binary_search(names_, label);
  }

  [[nodiscard]] std::string fix_for(std::string_view label) const {
    const std::optional<std::string_view> meant = likely_meant(label, std::span(names_).subspan(1));
    return meant ? fmt::format("write {}", *meant) : "give some nodes that label, or remove its keys";
  }

 private:
  std::vector<std::string_view> names_;  ///< sorted, so "" is first
};

void check_default_label(const QueueTree& tree, const Queue& leaf, const ClusterLabels& in_cluster,
                         Findings& findings) {
  const std::string label = leaf.default_label.value_or("");
  if (label.empty() || !leaf.can_access(label) || leaf.state == QueueState::kStopped) return;
  const auto advise = [&](std::string_view trouble, std::string fix) {
    return Advice{fmt::format("requests in {} go to label {} by default, but {}", leaf.path, label, trouble),
                  std::move(fix), tree.locate(leaf, name_of(Key::kDefaultLabel)), label};
  };
  if (in_cluster.lacks(label)) {
    findings.add({code::kLabelNotInCluster, label, leaf.path},
                 [&] { return advise("the cluster has no such label", in_cluster.fix_for(label)); });
  } else if (leaf.settings_for(label) == nullptr) {
    findings.add({code::kDefaultLabelWithoutCapacity, label, leaf.path}, [&] {
      return advise(
          "it has no capacity there, so they wait for ever",
          fmt::format("set {}, and the same for each ancestor", leaf.key(name_of(Key::kCapacity), label)));
    });
  }
}

void report_label_without_queue(const QueueTree& tree, const Label& label, Findings& findings) {
  findings.add({code::kLabelWithoutQueue, label.name, "", nullptr,
                label.exclusive ? Severity::kWarning : Severity::kNote},
               [&] {
                 return Advice{
                     fmt::format("no queue has capacity on label {}, so its nodes {}", label.name,
                                 label.exclusive ? "stay idle" : "are only lent to requests without a label"),
                     fmt::format("set {}.root.QUEUE.{}.{}.capacity for the queues that should use them",
                                 kSchedulerPrefix, name_of(Key::kAccessibleLabels), label.name),
                     tree.locate(tree[kRootQueue], name_of(Key::kQueues)), label.name};
               });
}

}  // namespace

void check_labels(const Subject& subject, Findings& findings) {
  const QueueTree& tree = subject.tree;
  const ClusterLabels in_cluster(subject.cluster);
  std::set<std::string_view> given_out{""};
  for (const Queue& queue : tree.queues) {
    if (queue.is_root() || queue.shadowed) continue;
    for (const LabelSettings& label : queue.labels) {
      if (label.label.empty() || !(label.min.refused || asks_for_some(label.min))) continue;
      given_out.insert(label.label);
      check_access(tree, queue, label, findings);
      if (!in_cluster.lacks(label.label)) continue;
      findings.add({code::kLabelNotInCluster, label.label, queue.path}, [&] {
        return Advice{fmt::format("{} has capacity on label {}, which the cluster does not have", queue.path,
                                  label.label),
                      in_cluster.fix_for(label.label), label.min.source->where(), label.label};
      });
    }
    if (queue.is_leaf()) check_default_label(tree, queue, in_cluster, findings);
  }
  if (subject.cluster == nullptr || tree[kRootQueue].children.empty()) return;
  for (const Label& label : subject.cluster->labels) {
    if (!given_out.contains(label.name)) report_label_without_queue(tree, label, findings);
  }
}

}  // namespace capsched::lint
