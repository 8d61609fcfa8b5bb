#include "allocator/stock/preemption/shares.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "allocator/stock/preemption/demand.hpp"
#include "allocator/stock/state/queue_order.hpp"
#include "allocator/stock/state/users.hpp"

namespace capsched::stock::preemption {
namespace {

/// Hadoop reads two of its keys as doubles. This is the double of the float's shortest decimal: 0.2, and not
/// 0.200000003.
double as_typed(float number) {
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
  double typed = number;
  std::from_chars(text.data(), end, typed);
  return typed;
}

/// Rounded as the calculator rounds to whole units.
Amounts part_of_excess(const Scale& cluster, const Amounts& excess, double factor) {
  Amounts part = cluster.none();
  if (cluster.is_dominant()) {
    for (std::size_t type = 0; type < part.size(); ++type)
      part[type] = whole(std::ceil(static_cast<float>(static_cast<double>(excess[type]) * factor)));
    return part;
  }
  part[kMemory] = whole(static_cast<double>(excess[kMemory]) * factor + 0.5);
  return with_one_vcore(part);
}

/// Whether it uses more than its guarantee and the dead zone.
bool is_past_dead_zone(const State& state, const Amounts& used, const Amounts& guarantee, double dead_zone) {
  return state.less(scaled(guarantee, 1 + dead_zone), used);
}

}  // namespace

Amounts guarantee_of(const State& state, const PartitionQueue& queue) {
  if (!is_zero(queue.min)) return queue.min;
  return scaled(queue.partition->total, absolute_capacity(state.calculator(), queue));
}

void Shares::start_round(State& state, const PreemptionSettings& settings) {
  dead_zone_ = as_typed(settings.dead_zone);
  natural_termination_ = as_typed(settings.stock.natural_termination);
  is_protected_.assign(state.queues().size(), false);
  for (const QueueId leaf : settings.protected_leaves) is_protected_[index_of(leaf)] = true;
  const auto may_give = [&](const std::unique_ptr<PartitionQueue>& leaf) {
    return leaf && leaf->queue->is_leaf() && !is_protected_[index_of(leaf->queue->id)] &&
           !is_zero(leaf->used) &&
           (settings.within_leaves ||
            is_past_dead_zone(state, leaf->used, guarantee_of(state, *leaf), dead_zone_));
  };
  labels_.resize(state.partitions().size());
  for (const auto& partition : state.partitions()) {
    LabelShares& label = labels_[partition->position];
    label.partition = partition.get();
    label.underserved.clear();
    std::ranges::any_of(partition->queues, may_give) ? describe(state, label) : label.queues.clear();
  }
}

void Shares::describe(State& state, LabelShares& label) {
  Partition& partition = *label.partition;
  label.queues.resize(state.queues().size());
  for (auto queue = state.queues().rbegin(); queue != state.queues().rend(); ++queue) {
    PartitionQueue& record = state.on(partition, *queue);
    QueueShare& share = label[queue->id];
    share.queue = &*queue;
    share.is_protected = is_protected_[index_of(queue->id)];
    share.is_underserved = false;
    share.absolute_capacity = absolute_capacity(state.calculator(), record);
    share.guarantee = guarantee_of(state, record);
    share.max = !partition.exclusive && is_zero(record.max) ? partition.total : record.max;
    share.used = record.used;
    share.killable = record.killable;
    share.pending = share.pending_unreserved = share.ideal = share.excess = share.due = state.zero();
    if (queue->is_leaf() && record.asks > 0) add_pending(state, record, share);
    for (const Queue* child : queue->children) {
      add_capped(share.pending, label[child->id].pending);
      add_capped(share.pending_unreserved, label[child->id].pending_unreserved);
    }
  }
  find_untouchable(state.calculator(), label);
}

/// Of each resource, a user's applications count together as far as the user limit leaves room.
void Shares::add_pending(State& state, PartitionQueue& leaf, QueueShare& share) {
  for (const auto& [name, user] : leaf.queue->users) {
    const UserDemand& demand = demand_of(state, user, *leaf.partition);
    if (is_zero(demand.pending)) continue;
    const Amounts headroom =
        not_negative(user_limit(state, leaf, user) - used_by(state, user, leaf.partition->label));
    add_capped(share.pending, min_of_each(demand.pending, headroom));
    add_capped(share.pending_unreserved, min_of_each(demand.unreserved, headroom));
  }
}

void Shares::find_dues(const State& state, SharingRules rules, const Amounts& allowance) {
  rules.shares_unguaranteed_resources = state.scheduling().release != StockRelease::k33;
  const Scale cluster(state.calculator(), state.cluster_total());
  for (LabelShares& label : labels_) {
    if (label.queues.empty()) continue;
    assign_ideals(state.calculator(), rules, allowance, label);
    for (QueueShare& leaf : label.queues) {
      if (!leaf.queue->is_leaf() || leaf.is_protected) continue;
      leaf.due = is_past_dead_zone(state, leaf.used, leaf.guarantee, dead_zone_) ? leaf.excess : state.zero();
      if (!rules.counts_reserved_twice && cluster.is_positive(leaf.due))
        leaf.due = part_of_excess(cluster, leaf.due, natural_termination_);
    }
  }
}

}  // namespace capsched::stock::preemption
