// Labels on which the queues' capacities, their access and the cluster disagree.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/lint/checks.hpp"
#include "core/text.hpp"

namespace capsched::lint {
namespace {

bool asks_for_some(const CapacitySetting& setting) {
  if (setting.source == nullptr) return false;
  if (setting.vector.empty()) return setting.fraction > 0 || !setting.amounts.is_zero();
  return std::ranges::any_of(setting.vector, [](const Capacity& entry) { return entry.value > 0; });
}

/// The typed lists of labels, from the top down, that keep the queue off the label. Each has to name it.
std::vector<std::string> lists_without(const QueueTree& tree, const Queue& queue, std::string_view label) {
  std::vector<std::string> keys;
  for (const Queue* at = &queue; !at->can_access(label); at = &tree[at->parent]) {
    if (const Property* list = at->typed(Key::kAccessibleLabels)) keys.insert(keys.begin(), list->key);
  }
  return keys;
}

void check_access(const QueueTree& tree, const Queue& queue, const LabelSettings& label, Findings& findings) {
  if (queue.can_access(label.label)) return;
  const std::string lists = list_of(lists_without(tree, queue, label.label));
  findings.add({code::kLabelNotAccessible, fmt::format("{} {}", lists, label.label), queue.path}, [&] {
    return Advice{
        fmt::format("{} has capacity on label {}, but may not use that label, so the capacity is wasted",
                    queue.path, label.label),
        fmt::format("add {} to {}, or give the capacity to a sibling", label.label, lists),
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
    findings.add({code::kLabelNotInCluster, label + " by default", leaf.path},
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

/// Queues that have typed a maximum come first: it is they who may count on it.
void note_borrowing(const Subject& subject, LabelId id, Findings& findings) {
  const QueueTree& tree = subject.tree;
  const LabelTotal& nodes = subject.figures->labels[index_of(id)];
  for (const bool typed : {true, false}) {
    for (std::size_t index = 1; index < tree.queues.size(); ++index) {
      const Queue& queue = tree.queues[index];
      const LabelSettings* settings = queue.settings_for(nodes.name);
      const Resources& max = subject.figures->at(id_at<QueueId>(index), id).max;
      if (queue.shadowed || (settings != nullptr && settings->max.source != nullptr) != typed ||
          tree.settings.calculator.fits_in(nodes.total, max))
        continue;
      findings.add({code::kBorrowingIgnoresMaximum, nodes.name, queue.path, nullptr, Severity::kNote}, [&] {
        return Advice{
            fmt::format(
                "the maximum of {} on label {}, {}, limits only requests that name the label: it is "
                "non-exclusive, so requests without a label can borrow all its {} and ignore the maximum",
                queue.path, nodes.name, tree.settings.types.describe(max),
                tree.settings.types.describe(nodes.total)),
            fmt::format("to keep every request within the maximum, make {} an exclusive label", nodes.name),
            tree.locate(queue, name_of(Key::kMaximumCapacity), nodes.name), nodes.name}
            .with_figures();
      });
    }
  }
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
  for (std::size_t index = 1; index < subject.cluster->labels.size(); ++index) {
    const Label& label = subject.cluster->labels[index];
    if (!given_out.contains(label.name)) {
      report_label_without_queue(tree, label, findings);
    } else if (!label.exclusive && subject.figures != nullptr) {
      note_borrowing(subject, id_at<LabelId>(index), findings);
    }
  }
}

}  // namespace capsched::lint
