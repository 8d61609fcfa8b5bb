#include "engine/capacity/capacity_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "config/keys.hpp"
#include "core/text.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

/// How far from 0 or 1 the children's fractions may sum.
constexpr float kTolerance = 0.0005F;

/// A queue's capacity on one label, or none.
struct Use {
  const Queue* queue = nullptr;
  const LabelSettings* settings = nullptr;

  explicit operator bool() const { return queue != nullptr; }
  [[nodiscard]] std::string describe() const {
    const CapacitySetting& min = settings->min;
    return fmt::format("{} has {}{}", queue->path, min.source != nullptr ? quote(min.text) : "no capacity",
                       on_label(settings->label));
  }
};

/// The kinds of capacity among some queues, on their parent's labels, each with one queue that has it.
struct KindsInUse {
  Use percent;
  Use weight;
  Use absolute;

  void add(const Queue& queue, const Queue& parent, HadoopVersion version) {
    for (const LabelSettings& label : queue.labels) {
      if (parent.settings_for(label.label) == nullptr) continue;
      if (label.min.fraction > 0) percent = {&queue, &label};
      if (label.min.weight >= 0) weight = {&queue, &label};
      // Hadoop forgets the percentages before an absolute sibling, so that one mixture passes.
      if (has(version, Trait::kAmountsNeedNoMemory) ? label.min.is_absolute : !label.min.amounts.is_zero()) {
        absolute = {&queue, &label};
        percent = {};
      }
    }
  }

  [[nodiscard]] bool mixed() const { return (percent && weight) || (absolute && (percent || weight)); }
  [[nodiscard]] CapacityKind kind() const {
    return weight ? CapacityKind::kWeight : absolute ? CapacityKind::kAbsolute : CapacityKind::kPercent;
  }
};

bool was_refused(const Queue& queue) {
  return std::ranges::any_of(queue.labels, [](const LabelSettings& label) { return label.min.refused; });
}

class Checker {
 public:
  Checker(const QueueTree& tree, const LabelTotals& cluster)
      : tree_(tree), cluster_(cluster), total_(cluster_total(cluster)) {}

  Diagnostics run() {
    for (const Queue& queue : tree_.queues) {
      for (const LabelSettings& label : queue.labels) check_absolute_range(queue, label);
      if (has(Trait::kShareAboveMaximumRefused)) check_share_within_maximum(queue);
      if (!tree_.settings.legacy_mode) {
        check_vectors(queue);
      } else if (!was_refused(queue) && check_own_kind(queue) &&
                 (queue.kind != QueueKind::kPlan || has(Trait::kReservationIsLeaf))) {
        check_children(queue);
      }
    }
    return std::move(errors_);
  }

 private:
  void check_absolute_range(const Queue& queue, const LabelSettings& label) {
    const auto exceeds = [&](const Resources& low, const Resources& high) {
      return !high.is_zero() && tree_.settings.calculator.less(high, low, total_);
    };
    const Queue& parent = tree_[queue.parent];
    const LabelSettings* above = queue.is_root() ? nullptr : parent.settings_for(label.label);
    if (above != nullptr && exceeds(label.max.amounts, above->absolute_max)) {
      error(code::kMaxAboveParent, queue, Key::kMaximumCapacity, label.label,
            fmt::format("the maximum of {}{} is {}, above that of {}, which is {}", queue.path,
                        on_label(label.label), amounts(label.max.amounts), parent.path,
                        amounts(above->absolute_max)),
            "lower this maximum, or raise " + key_of_maximum(parent, label.label));
    }
    if (exceeds(label.min.amounts,
                has(Trait::kAmountAboveInheritedMaximumRefused) ? label.absolute_max : label.max.amounts)) {
      const bool inherited = label.max.amounts.is_zero();
      error(code::kMinAboveMax, queue, Key::kCapacity, label.label,
            fmt::format("the capacity of {}{} is {}, above {} maximum of {}", queue.path,
                        on_label(label.label), amounts(label.min.amounts), inherited ? "its parent's" : "its",
                        amounts(label.absolute_max)),
            "lower the capacity, or raise " + key_of_maximum(queue, label.label));
    }
  }

  /// An absolute maximum is inherited from the nearest queue that has one.
  [[nodiscard]] std::string key_of_maximum(const Queue& queue, const std::string& label) const {
    const LabelSettings* settings = queue.settings_for(label);
    if (queue.is_root() || (settings != nullptr && !settings->max.amounts.is_zero()))
      return queue.key(name_of(Key::kMaximumCapacity), label);
    return key_of_maximum(tree_[queue.parent], label);
  }

  void check_vectors(const Queue& queue) {
    if (queue.is_root()) return;
    for (const LabelSettings& label : queue.labels) {
      const bool resolved =
          !label.min.vector.empty() && tree_[queue.parent].settings_for(label.label) != nullptr;
      if (resolved && std::ranges::count(label.max.vector, CapacityKind::kWeight, &Capacity::kind) > 0) {
        error(code::kBadCapacity, queue, Key::kMaximumCapacity, label.label,
              fmt::format("the maximum of {}{}, {}, holds a weight, which a maximum cannot", queue.path,
                          on_label(label.label), quote(label.max.text)),
              "write an amount, or a percentage of the parent's maximum");
      }
      if (!queue.children.empty() && queue.kind != QueueKind::kManagedParent &&
          !label.min.unknown_resources.empty()) {
        error(code::kBadCapacity, queue, Key::kCapacity, label.label,
              fmt::format("the capacity of {}{} names {}, which is not a resource type", queue.path,
                          on_label(label.label), quote(label.min.unknown_resources.front())),
              fmt::format("use {}, or declare it in yarn.resource-types",
                          list_of(tree_.settings.types.names())));
      }
    }
  }

  bool check_own_kind(const Queue& queue) {
    if (queue.is_root()) return true;
    const LabelSettings& first = queue.labels.front();
    for (const LabelSettings& label : queue.labels) {
      if (label.min.is_absolute != first.min.is_absolute) {
        mixed_kinds({&queue, &label}, {&queue, &first},
                    "in legacy mode a queue is absolute on every label that its keys name, or on none");
        return false;
      }
      if (label.min.is_absolute && has(Trait::kRootHasEveryLabel) &&
          tree_[queue.parent].settings_for(label.label) == nullptr) {
        error(code::kBadCapacity, queue, Key::kCapacity, label.label,
              fmt::format("{} has an absolute capacity{}, where its parent has none", queue.path,
                          on_label(label.label)),
              fmt::format("set {}", tree_[queue.parent].key(name_of(Key::kCapacity), label.label)));
      }
    }
    return true;
  }

  void check_children(const Queue& parent) {
    if (parent.children.empty() ||
        std::ranges::any_of(parent.children, [&](QueueId child) { return was_refused(tree_[child]); }))
      return;
    if (!has(Trait::kSiblingsOfOneKind)) return check_free_children(parent);
    KindsInUse own;
    own.add(parent, parent, tree_.settings.version);
    KindsInUse children;
    for (const QueueId child : parent.children) children.add(tree_[child], parent, tree_.settings.version);
    if (children.mixed())
      return name_mixture(children,
                          "in legacy mode siblings all have percentages, all weights, or all amounts");
    if (own.mixed() && !parent.is_root())
      return name_mixture(own, "in legacy mode a parent has one kind of capacity on all its labels");

    if (own.kind() == CapacityKind::kAbsolute || children.kind() == CapacityKind::kAbsolute) {
      if (own.kind() != children.kind() && !parent.is_root()) {
        const Queue& child = children.absolute ? *children.absolute.queue : tree_[parent.children.front()];
        return mixed_kinds(
            {&child, &child.labels.front()}, {&parent, &parent.labels.front()},
            "in legacy mode, below root, a parent and its children are all absolute or none is");
      }
      for (const LabelSettings& label : parent.labels) check_absolute_sum(parent, label);
    }
    if (children.kind() != CapacityKind::kPercent) return;
    for (const LabelSettings& label : parent.labels)
      check_percent_sum(parent, label, own.kind() == CapacityKind::kPercent);
  }

  void check_absolute_sum(const Queue& parent, const LabelSettings& label) {
    Resources sum;
    for (const QueueId child : parent.children) {
      if (const LabelSettings* settings = tree_[child].settings_for(label.label))
        sum += settings->min.amounts;
    }
    const auto nodes = std::ranges::find(cluster_, label.label, &LabelTotal::name);
    const Resources total = nodes != cluster_.end() ? nodes->total : Resources{};
    if (label.min.amounts.is_zero() || !tree_.settings.calculator.less(label.min.amounts, sum, total)) return;
    error(code::kChildrenExceedParent, parent, Key::kCapacity, label.label,
          fmt::format("the children of {} ask for {}{}, but its own capacity is {}", parent.path,
                      amounts(sum), on_label(label.label), amounts(label.min.amounts)),
          "raise the parent's capacity to the children's sum, or lower theirs");
  }

  [[nodiscard]] float sum_of_fractions(const Queue& parent, const LabelSettings& label) const {
    float sum = 0;
    for (const QueueId child : parent.children) {
      if (const LabelSettings* settings = tree_[child].settings_for(label.label))
        sum += settings->min.fraction;
    }
    return sum;
  }

  void check_percent_sum(const Queue& parent, const LabelSettings& label, bool parent_is_percent) {
    const float sum = sum_of_fractions(parent, label);
    const bool whole = !(std::abs(1 - sum) > kTolerance);
    if (!whole && std::abs(sum) > kTolerance) return wrong_sum(parent, label);
    if (!parent_is_percent || parent.allow_zero_sum) return;
    if (!whole && std::abs(label.min.fraction) > kTolerance) return wrong_sum(parent, label);
    if (whole && label.min.fraction == 0) {
      error(code::kCapacitySum, parent, Key::kCapacity, label.label,
            fmt::format("{} has a capacity of 0{}, but its children's total 100", parent.path,
                        on_label(label.label)),
            fmt::format("give it a capacity, set the children's to 0, or set {} to true",
                        parent.key(name_of(Key::kAllowZeroSum))));
    }
  }

  [[nodiscard]] bool has(Trait trait) const { return tree_.settings.has(trait); }

  /// The root's children may mix percentages and amounts, and then no sum is checked.
  void check_free_children(const Queue& parent) {
    const Use own{&parent, &parent.labels.front()};
    bool any_amount = false;
    for (const QueueId id : parent.children) {
      const Use child{&tree_[id], &tree_[id].labels.front()};
      any_amount = any_amount || child.settings->min.is_absolute;
      if (!parent.is_root() && child.settings->min.is_absolute != own.settings->min.is_absolute) {
        return mixed_kinds(child, own, "below root, a parent and its children are all absolute or none is");
      }
    }
    for (const LabelSettings& label : parent.labels) {
      const float sum = sum_of_fractions(parent, label);
      if (!any_amount && label.min.fraction > 0 && std::abs(1 - sum) > kTolerance) wrong_sum(parent, label);
      if (label.min.fraction == 0 && sum > 0) {
        error(code::kCapacitySum, parent, Key::kCapacity, label.label,
              fmt::format("{} has a capacity of 0{}, but its children have some", parent.path,
                          on_label(label.label)),
              "give it a capacity, or set the children's to 0");
      }
      check_absolute_sum(parent, label);
    }
  }

  void check_share_within_maximum(const Queue& queue) {
    for (const LabelSettings& label : queue.labels) {
      const float min = share_of_label(tree_, queue, label.label, &LabelSettings::min);
      const float max = share_of_label(tree_, queue, label.label, &LabelSettings::max);
      if (!(min > max) || label.min.refused || label.max.fraction >= 1) continue;
      error(code::kMinAboveMax, queue, Key::kMaximumCapacity, label.label,
            fmt::format("the capacity of {}{} comes to {}% of the cluster, above its maximum of {}%",
                        queue.path, on_label(label.label), decimal(min * 100.0, 4), decimal(max * 100.0, 4)),
            "raise the maximum, or lower the capacity")
          .gist = fmt::format(
          "has a capacity that comes to more of the cluster than its maximum, which Hadoop {} refuses",
          name_of(tree_.settings.version));
    }
  }

  void name_mixture(const KindsInUse& kinds, std::string_view rule) {
    const Use& one = kinds.percent ? kinds.percent : kinds.absolute;
    const Use& other = kinds.weight ? kinds.weight : kinds.absolute;
    if (one.settings != other.settings) return mixed_kinds(other, one, rule);
    error(code::kMixedCapacityKinds, *one.queue, Key::kCapacity, one.settings->label,
          one.describe() + ", a vector of weights, which legacy mode does not take",
          fmt::format("write one plain weight, such as 2w{}", or_leave_legacy_mode()));
  }

  Diagnostic& error(std::string_view code, const Queue& queue, Key key, const std::string& label,
                    std::string message, std::string fix) {
    errors_.push_back({Severity::kError, std::string(code), std::move(message), std::move(fix),
                       tree_.locate(queue, name_of(key), label), queue.path, label, true});
    return errors_.back();
  }

  void wrong_sum(const Queue& parent, const LabelSettings& label) {
    double sum = 0;
    std::vector<std::string> terms;
    const Queue* unset = nullptr;
    const Queue* last = &tree_[parent.children.back()];
    for (const QueueId id : parent.children) {
      const Queue& child = tree_[id];
      const LabelSettings* settings = child.settings_for(label.label);
      const bool is_set = settings != nullptr && settings->min.source != nullptr;
      terms.push_back(fmt::format("{} {}", child.name.empty() ? "(no name)" : child.name,
                                  is_set ? decimal(settings->min.typed, 4) : "unset"));
      sum += is_set ? settings->min.typed : 0;
      if (is_set) last = &child;
      if (!is_set && unset == nullptr && child.can_access(label.label)) unset = &child;
    }
    const std::string gap = decimal(std::abs(100 - sum), 4);
    const bool fill_unset = unset != nullptr && sum < 100;
    Diagnostic& made = error(
        code::kCapacitySum, fill_unset ? *unset : *last, Key::kCapacity, label.label,
        fmt::format("the capacities of the children of {}{} total {}, not 100: {}", parent.path,
                    on_label(label.label), decimal(sum, 4), list_of(terms, 12)),
        fill_unset
            ? fmt::format("set {} to {}, or share that out among the children",
                          unset->key(name_of(Key::kCapacity), label.label), gap)
            : fmt::format("{} the children's capacities by {} in all", sum < 100 ? "raise" : "lower", gap));
    made.queue = parent.path;
    if (sum != 0 || label.min.source == nullptr || label.label.empty()) return;
    made.where = label.min.source->where();
    made.fix +=
        fmt::format("; or, if nothing is to run on that label, remove the keys that name {}", label.label);
  }

  void mixed_kinds(const Use& blamed, const Use& other, std::string_view rule) {
    error(code::kMixedCapacityKinds, *blamed.queue, Key::kCapacity, blamed.settings->label,
          fmt::format("{}, but {}: {}", blamed.describe(), other.describe(), rule),
          fmt::format("use one kind for both{}", or_leave_legacy_mode()));
  }

  /// In the resources that the calculator counts.
  [[nodiscard]] std::string amounts(const Resources& resources) const {
    std::vector<std::string> parts;
    for (std::size_t type = 0; type < tree_.settings.calculator.counted(); ++type)
      parts.push_back(tree_.settings.types.describe_exactly(type, resources[type]));
    return list_of(parts);
  }

  /// The end of a fix, where the release has another mode.
  [[nodiscard]] std::string_view or_leave_legacy_mode() const {
    return !knows(tree_.settings.version, Key::kLegacyQueueMode)
               ? ""
               : ", or set yarn.scheduler.capacity.legacy-queue-mode.enabled to false";
  }

  const QueueTree& tree_;
  const LabelTotals& cluster_;
  Resources total_;
  Diagnostics errors_;
};

}  // namespace

Diagnostics check_capacities(const QueueTree& tree, const LabelTotals& cluster) {
  return Checker(tree, cluster).run();
}

float share_of_label(const QueueTree& tree, const Queue& queue, std::string_view label,
                     CapacitySetting LabelSettings::*side) {
  const LabelSettings* settings = queue.settings_for(label);
  if (settings == nullptr || !((settings->*side).fraction > 0)) return 0;
  return (settings->*side).fraction *
         (queue.is_root() ? 1 : share_of_label(tree, tree[queue.parent], label, side));
}

bool capacities_were_read(const QueueTree& tree) {
  return !tree.queues.empty() && std::ranges::none_of(tree.queues, [](const Queue& queue) {
    return std::ranges::any_of(
        queue.labels, [](const LabelSettings& label) { return label.min.refused || label.max.refused; });
  });
}

}  // namespace capsched
