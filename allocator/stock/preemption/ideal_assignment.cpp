#include "allocator/stock/preemption/ideal_assignment.hpp"

#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace capsched::stock::preemption {
namespace {

/// The siblings that still take offers. Each is offered its part of what is left, by guarantee.
class Takers {
 public:
  Takers(const SharingRules& rules, bool evenly, std::size_t types)
      : rules_(rules), evenly_(evenly), guarantees_(types), unguaranteed_(types) {}

  /// With a `change` of -1 the queue leaves.
  void count(const QueueShare& queue, int change) {
    queues_ += change;
    guarantees_.add(queue.guarantee, change);
    if (queue.absolute_capacity == 0) return;
    with_capacity_ += change;
    capacities_ += static_cast<double>(queue.absolute_capacity) * change;
    for (std::size_t type = 0; type < guarantees_.size(); ++type) {
      if (queue.guarantee[type] == 0) unguaranteed_[type] += change;
    }
  }

  [[nodiscard]] float part_of(const QueueShare& queue, std::size_t type) const {
    const float even = 1 / static_cast<float>(queues_);
    if (evenly_) return even;
    if (guarantees_[type] == 0) return rules_.shares_unguaranteed_resources ? even : 0;
    if (rules_.shares_unguaranteed_resources) {
      if (unguaranteed_[type] > 0) return queue.absolute_capacity / static_cast<float>(capacities_);
      if (with_capacity_ == 0) return even;
    }
    return hadoop::ratio_of(queue.guarantee[type], guarantees_[type]);
  }

 private:
  const SharingRules& rules_;
  bool evenly_;
  int queues_ = 0;
  int with_capacity_ = 0;
  double capacities_ = 0;
  Amounts guarantees_;
  Amounts unguaranteed_;  ///< by resource, how many have a capacity, yet no guarantee of it
};

/// Those below their guarantee are the needier, then those of higher priority, then those with less of it.
struct Need {
  float served;  ///< the ideal over the guarantee
  std::int32_t priority;
  QueueId queue;

  [[nodiscard]] auto rank() const { return std::tuple(served >= 1, -std::int64_t{priority}, served); }
  /// For a heap with the neediest on top.
  bool operator<(const Need& other) const {
    return std::pair(other.rank(), other.queue) < std::pair(rank(), queue);
  }
};

/// Divides a parent's ideal among its children.
class Division {
 public:
  Division(const ResourceCalculator& calculator, const SharingRules& rules, LabelShares& shares)
      : calculator_(calculator),
        rules_(rules),
        shares_(shares),
        scale_(calculator, shares.partition->total) {}

  void divide(const QueueShare& parent, const Amounts& allowance) {
    scale_ = Scale(calculator_, parent.ideal);
    const Amounts left = share_out(parent.queue->children, true, parent.ideal);
    if (scale_.is_positive(left)) share_out(parent.queue->children, false, left);
    find_excess(parent.queue->children, allowance);
  }

 private:
  /// Serves the children that have a guarantee, or else the others. Returns what was left after the first
  /// offer: Hadoop passes that on to the others, although later offers have given some of it away.
  Amounts share_out(const std::vector<Queue*>& children, bool guaranteed, Amounts left) {
    Takers takers(rules_, !guaranteed, left.size());
    needs_.clear();
    for (const Queue* child : children) {
      QueueShare& queue = shares_[child->id];
      if (scale_.is_positive(queue.guarantee) != guaranteed) continue;
      queue.ideal = scale_.less(queue.guarantee, queue.used)
                        ? min_of_each(queue.guarantee, queue.used) + queue.untouchable
                        : queue.used;
      left.add(queue.ideal, -1);
      if (!scale_.less(queue.ideal, queue.used + queue.pending)) continue;
      needs_.push_back(need_of(child->id, guaranteed));
      takers.count(queue, 1);
    }
    std::sort(needs_.rbegin(), needs_.rend());  // which also makes it a heap
    for (const Need& need : needs_) {
      if (!std::exchange(shares_[need.queue].is_underserved, true)) shares_.underserved.push_back(need.queue);
    }

    Amounts passed_on = left;
    bool is_first = true;
    while (!needs_.empty() && scale_.is_positive(left)) {
      take_neediest();
      const Amounts on_offer = left;
      sated_.clear();
      for (const QueueId id : neediest_) {
        Amounts taken = scale_.none();
        if (scale_.has_any(left)) taken = accept(shares_[id], offer_to(shares_[id], takers, on_offer, left));
        if (scale_.is_positive(taken)) {
          needs_.push_back(need_of(id, guaranteed));
          std::push_heap(needs_.begin(), needs_.end());
        } else {
          sated_.push_back(id);
        }
        left.add(taken, -1);
        if (std::exchange(is_first, false)) passed_on = left;
        left = not_negative(left);
      }
      for (const QueueId id : sated_) takers.count(shares_[id], -1);
    }
    return passed_on;
  }

  [[nodiscard]] Need need_of(QueueId id, bool guaranteed) const {
    constexpr auto kWithoutGuarantee = static_cast<float>(std::numeric_limits<std::int32_t>::max());
    const QueueShare& queue = shares_[id];
    const float served = guaranteed ? scale_.divide(queue.ideal, queue.guarantee) : kWithoutGuarantee;
    return {std::isnan(served) ? kWithoutGuarantee : served, queue.queue->spec.priority, id};
  }

  /// Moves the neediest queue, and all that tie with it, from `needs_` to `neediest_`.
  void take_neediest() {
    neediest_.clear();
    for (const auto rank = needs_.front().rank(); !needs_.empty() && needs_.front().rank() == rank;) {
      neediest_.push_back(needs_.front().queue);
      std::pop_heap(needs_.begin(), needs_.end());
      needs_.pop_back();
    }
  }

  [[nodiscard]] Amounts offer_to(const QueueShare& queue, const Takers& takers, const Amounts& on_offer,
                                 const Amounts& left) const {
    Amounts offer = scale_.none();
    for_types(scale_.counted(), [&](std::size_t type) {
      const double part = static_cast<double>(on_offer[type]) * takers.part_of(queue, type);
      offer[type] = scale_.is_dominant() ? hadoop::ceil_to_long(part) : hadoop::to_long(part + 0.5);
    });
    return min_of_each(offer, left);
  }

  /// Raises the queue's ideal by as much of the offer as it can use, and returns that.
  Amounts accept(QueueShare& queue, const Amounts& offer) const {
    const Amounts& pending = rules_.counts_reserved_twice ? queue.pending : queue.pending_unreserved;
    Amounts taken = min_of_each(not_negative(queue.max - queue.ideal),
                                scale_.lesser(offer, queue.used + pending - queue.ideal));
    if (!rules_.balances && queue.queue->is_leaf()) {
      const Amounts room = scale_.greater(queue.used, queue.guarantee) - queue.ideal;
      taken = scale_.lesser(taken, scale_.greater(room, scale_.none()));
    }
    taken = min_of_each(not_negative(taken), offer);
    queue.ideal.add(taken);
    return taken;
  }

  void find_excess(const std::vector<Queue*>& children, const Amounts& allowance) {
    Amounts above = scale_.none();
    for (const Queue* child : children) {
      const QueueShare& queue = shares_[child->id];
      if (scale_.less(queue.ideal, queue.used)) above.add(queue.used - queue.ideal);
    }
    const float factor = scale_.less(allowance, above) ? scale_.divide(allowance, above) : 1;
    for (const Queue* child : children) {
      QueueShare& queue = shares_[child->id];
      const Amounts staying = queue.used - queue.killable;
      const Amounts kept =
          scale_.greater(scale_.lesser(queue.used + queue.pending, queue.guarantee), queue.ideal);
      queue.excess = scale_.less(kept, staying) ? scaled(staying - kept, factor) : scale_.none();
    }
  }

  const ResourceCalculator& calculator_;
  const SharingRules& rules_;
  LabelShares& shares_;
  Scale scale_;  ///< of the parent's ideal
  std::vector<Need> needs_;
  std::vector<QueueId> neediest_;
  std::vector<QueueId> sated_;
};

}  // namespace

void find_untouchable(const ResourceCalculator& calculator, LabelShares& shares) {
  const Scale scale(calculator, shares.partition->total);
  for (auto queue = shares.queues.rbegin(); queue != shares.queues.rend(); ++queue) {
    const Amounts extra = scale.greater(queue->used - queue->guarantee, scale.none());
    if (queue->queue->is_leaf()) {
      queue->untouchable = queue->is_protected ? extra : scale.none();
      queue->preemptable = queue->is_protected ? scale.none() : extra;
      continue;
    }
    Amounts below = scale.none();
    for (const Queue* child : queue->queue->children) below.add(shares[child->id].preemptable);
    queue->untouchable = scale.less(below, extra) ? extra - below : scale.none();
    queue->preemptable = scale.lesser(below, extra);
  }
}

void assign_ideals(const ResourceCalculator& calculator, const SharingRules& rules, const Amounts& allowance,
                   LabelShares& shares) {
  shares[kRootQueue].ideal = shares[kRootQueue].guarantee;
  Division division(calculator, rules, shares);
  for (std::vector<QueueId> parents{kRootQueue}; !parents.empty();) {
    const QueueShare& parent = shares[parents.back()];
    parents.pop_back();
    division.divide(parent, allowance);
    // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile views::reverse
    for (auto child = parent.queue->children.rbegin(); child != parent.queue->children.rend(); ++child) {
      if (!(*child)->is_leaf()) parents.push_back((*child)->id);
    }
  }
}

}  // namespace capsched::stock::preemption
