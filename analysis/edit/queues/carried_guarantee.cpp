// Moves a queue's guarantee from one branch to another.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/edit/apportion.hpp"
#include "analysis/edit/queues/sharing.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

/// On one label.
class GuaranteeCarrier {
 public:
  GuaranteeCarrier(Capacities& capacities, const Queue& queue, const Queue& new_parent,
                   const std::string& label)
      : capacities_(capacities), queue_(queue), new_parent_(new_parent), label_(label) {
    const QueueTree& tree = capacities.tree();
    const Queue* left = &tree[queue.parent];
    top_ = &new_parent;
    while (left != top_) {
      const bool is_left_deeper = left->depth >= top_->depth;
      const Queue*& deeper = is_left_deeper ? left : top_;
      (is_left_deeper ? losers_ : gainers_).push_back(deeper);
      deeper = &tree[deeper->parent];
    }
  }

  void run() {
    kind_of(capacities_.of(queue_, label_)) == CapacityKind::kAbsolute ? carry_amounts() : carry_share();
  }

 private:
  void carry_amounts() {
    for (const QueueList* side : {&losers_, &gainers_}) {
      for (const Queue* above : *side) require_even_scaling(*above);
    }
    const CapacityVector moved = capacities_.of(queue_, label_);
    for (const QueueList* side : {&losers_, &gainers_}) {
      for (const Queue* above : *side) {
        CapacityVector own = capacities_.of(*above, label_);
        if (own.empty()) own = capacities_.uniform(CapacityKind::kAbsolute, 0);
        if (kind_of(own) != CapacityKind::kAbsolute) refuse_kinds(*above);
        for (std::size_t type = 0; type < own.size(); ++type)
          own[type].value = std::max(0.0, own[type].value + (side == &gainers_ ? 1 : -1) * moved[type].value);
        capacities_.put(*above, label_, own);
      }
    }
  }

  /// A parent that Hadoop scales down spares its children for as long as it has amounts left over.
  void require_even_scaling(const Queue& parent) const {
    const double typed = capacities_.sum_of({&parent}, label_, kMemory, CapacityKind::kAbsolute);
    const double has = capacities_.guarantee_of(parent, label_, kMemory).value_or(typed);
    const QueueList children = capacities_.children_of(parent);
    const double asked = capacities_.sum_of(children, label_, kMemory, CapacityKind::kAbsolute);
    const auto rounding = static_cast<double>(children.size()) + 1;
    if (typed - has <= rounding || typed - asked <= rounding) return;
    refuse_change(
        fmt::format(
            "the leaves cannot all keep their guarantees{}: the cluster is too small for the amounts of {}, "
            "so Hadoop scales them down",
            on_label(label_), parent.path),
        "lower the amounts first, or say what the queue gets with --capacity");
  }

  void carry_share() {
    QueueList parents{top_};
    parents.insert(parents.end(), losers_.rbegin(), losers_.rend());
    parents.insert(parents.end(), gainers_.rbegin(), gainers_.rend());
    shares_[top_] = 1;
    for (const Queue* parent : parents) weigh_children(*parent);
    for (const Queue* above : losers_) shares_[above] = std::max(0.0, shares_[above] - shares_[&queue_]);
    for (const Queue* above : gainers_) shares_[above] += shares_[&queue_];
    for (const Queue* parent : parents) write_children(*parent);
  }

  /// Shares are of the nearest common ancestor.
  void weigh_children(const Queue& parent) {
    const QueueList children = capacities_.children_of(parent);
    const bool has_none = std::ranges::all_of(
        children, [&](const Queue* child) { return capacities_.of(*child, label_).empty(); });
    const std::optional<CapacityKind> kind = capacities_.common_kind(children, has_none ? "" : label_);
    if (kind ? kind == CapacityKind::kAbsolute : !children.empty()) refuse_kinds(parent);
    Family& family = families_[&parent] = {
        kind.value_or(parent.creates_queues ? CapacityKind::kWeight : CapacityKind::kPercent)};
    const double sum = capacities_.sum_of(children, label_, kMemory, family.kind);
    if (family.kind == CapacityKind::kPercent && sum > 0 && std::abs(sum - 100) > kSumSlack)
      refuse_kinds(parent);
    if (sum > 0 && shares_[&parent] > 0) family.weight_of_all = sum / shares_[&parent];
    for (const Queue* child : children) {
      const CapacityVector own = capacities_.of(*child, label_);
      if (!own.empty() &&
          std::ranges::count(own, own[kMemory].value, &CapacityEntry::value) != std::ssize(own))
        refuse_kinds(parent);
      shares_[child] = own.empty() || sum == 0 ? 0 : shares_[&parent] * own[kMemory].value / sum;
    }
  }

  void write_children(const Queue& parent) {
    QueueList children = capacities_.children_of(parent, &queue_);
    if (&parent == &new_parent_) children.push_back(&queue_);
    const Family& family = families_[&parent];
    std::vector<double> values;
    double sum = 0;
    for (const Queue* child : children) sum += values.emplace_back(shares_[child]);
    if (family.kind == CapacityKind::kWeight) {
      for (double& value : values) value *= family.weight_of_all;
    } else {
      values = apportion(values, sum > kNothing ? 100 : 0, kMostDecimals);
    }
    for (std::size_t at = 0; at < children.size(); ++at) {
      if (values[at] > 0 || !capacities_.of(*children[at], label_).empty())
        capacities_.put(*children[at], label_, capacities_.uniform(family.kind, values[at]));
    }
  }

  [[noreturn]] void refuse_kinds(const Queue& queue) const {
    refuse_change(
        fmt::format(
            "{} cannot keep its guarantee{}: the capacities at {} are of several kinds, or do not total 100",
            queue_.path, on_label(label_), queue.path),
        "say what it gets under its new parent, with --capacity");
  }

  static constexpr double kSumSlack = 0.05;
  static constexpr double kNothing = 1e-12;

  struct Family {
    CapacityKind kind;
    double weight_of_all = 100;  ///< that a child would need for all of the common ancestor
  };

  Capacities& capacities_;
  const Queue& queue_;
  const Queue& new_parent_;
  const std::string& label_;
  const Queue* top_;
  QueueList losers_;  ///< from the old parent up to below the common ancestor
  QueueList gainers_;
  std::map<const Queue*, double> shares_;
  std::map<const Queue*, Family> families_;
};

}  // namespace

void carry_guarantee(Capacities& capacities, const Queue& queue, const Queue& new_parent) {
  for (const LabelSettings& label : queue.labels) {
    if (!capacities.of(queue, label.label).empty())
      GuaranteeCarrier(capacities, queue, new_parent, label.label).run();
  }
}

}  // namespace capsched::edit
