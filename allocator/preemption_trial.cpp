#include "allocator/preemption_trial.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "allocator/ledger.hpp"
#include "allocator/node_index.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

Amount guarantee_of(const QueueLane& lane, std::size_t type) {
  const std::vector<QueueLimits>& limits = lane.partition->limits;
  return limits.empty() ? 0 : std::clamp<Amount>(limits[index_of(lane.queue->id)].min[type], 0, kMaxAmount);
}

bool lies_in(const QueueLane* lane, const QueueLane* ancestor) {
  while (lane != nullptr && lane != ancestor) lane = lane->parent;
  return lane != nullptr;
}

bool is_overfull(const Books& books, const Node& node) {
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    if (node.used[type] > node.capacity[type]) return true;
  }
  return false;
}

}  // namespace

bool within_guarantee(const Books& books, const QueueLane& lane, const Ask& ask, std::int64_t count) {
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    if (ask.size[type] > 0 && times(ask.size[type], count) > guarantee_of(lane, type) - lane.used[type])
      return false;
  }
  return true;
}

Trial::Trial(Books& books, const PreemptionSettings& settings)
    : books_(books), settings_(settings), protected_(books.queues.size()) {
  for (const QueueId leaf : settings.protected_leaves) protected_[index_of(leaf)] = true;
  for (const Queue& queue : books.queues) {
    for (const QueueLane* lane : queue.lanes) {
      if (queue.leaf && has_excess(*lane)) excess_.push_back(lane);
    }
  }
}

void Trial::apply(const Step& step, Amount direction) {
  const Amount sign = step.sign * direction;
  step.node->used.add(*step.size, sign);
  add_usage(books_, *step.payer, *step.size, sign);
  if (step.slot == kNoSlot) return;
  evicted_of_[books_.containers[step.slot].ask] -= sign;
  if (sign < 0) {
    evicted_.insert(step.slot);
  } else {
    evicted_.erase(step.slot);
  }
}

void Trial::record(const Step& step) { apply(steps_.emplace_back(step), 1); }

void Trial::move(Slot slot, Amount sign) {
  const Container& container = books_.containers[slot];
  record({container.payer, container.node, &size_of(container), sign, slot});
}

void Trial::undo(Mark mark) {
  for (; steps_.size() > mark; steps_.pop_back()) apply(steps_.back(), -1);
}

// Whether the leaf is unprotected, and over its guarantee by more than the dead zone.
bool Trial::has_excess(const QueueLane& leaf) const {
  if (protected_[index_of(leaf.queue->id)]) return false;
  for (std::size_t type = 0; type < books_.shares.counted(); ++type) {
    const Amount guarantee = guarantee_of(leaf, type);
    if (static_cast<double>(leaf.used[type] - guarantee) >
        static_cast<double>(guarantee) * settings_.dead_zone)
      return true;
  }
  return false;
}

void Trial::sort_victims(std::vector<Slot>& slots) const {
  std::vector<std::tuple<bool, std::uint64_t, ContainerId>> ranked;
  ranked.reserve(slots.size());
  for (const Slot slot : slots) {
    const Container& container = books_.containers[slot];
    ranked.emplace_back(books_.claims.notices.contains(container.id), container.payer->leaf->rank.value,
                        container.id);
  }
  std::sort(ranked.rbegin(), ranked.rend());
  for (std::size_t at = 0; at < slots.size(); ++at)
    slots[at] = ContainerTable::slot_of(std::get<ContainerId>(ranked[at]));
}

// A parent that the placement takes over its guarantee has to find the room among its own children.
bool Trial::begin(Ask& ask, std::int64_t count) {
  ask_ = &ask;
  count_ = count;
  const QueueLane* claimant = ask.lane->user->leaf;
  const QueueLane* reach = claimant;
  while (reach->parent != nullptr && within_guarantee(books_, *reach, ask, count)) reach = reach->parent;
  Amounts least(books_.shares.types());
  for (std::size_t type = 0; type < least.size(); ++type) least[type] = 1;
  giving_.assign(books_.queues.size(), false);
  bool any = false;
  for (const QueueLane* leaf : excess_) {
    if (leaf == claimant || !lies_in(leaf, reach) || !has_excess(*leaf) || !keeps_guarantees(*leaf, least))
      continue;
    giving_[index_of(leaf->queue->id)] = true;
    any = true;
  }
  return any;
}

bool Trial::gives(const QueueLane& leaf) const {
  return leaf.partition == ask_->lane->partition ? giving_[index_of(leaf.queue->id)] : has_excess(leaf);
}

std::vector<Slot> Trial::candidates() const {
  std::vector<Slot> slots;
  for (const auto& [id, app] : books_.apps) {
    if (!giving_[index_of(app->user->queue->id)]) continue;
    for (const auto& [key, ask] : app->asks) {
      for (const Slot slot : ask.containers.slots(books_.containers)) {
        if (books_.containers[slot].node->partition == ask_->lane->partition) slots.push_back(slot);
      }
    }
  }
  sort_victims(slots);
  return slots;
}

// None if even all of them would not make room for `count` containers.
std::vector<Slot> Trial::candidates_on(const Node& node, std::int64_t count) const {
  std::vector<Slot> slots = node.containers.slots(books_.containers);
  std::erase_if(slots,
                [&](Slot slot) { return !may_give(books_.containers[slot]) || evicted_.contains(slot); });
  Amounts staying = node.used;
  for (const Slot slot : slots) staying.add(size_of(books_.containers[slot]), -1);
  for (std::size_t type = 0; type < books_.shares.counted(); ++type) {
    if (times(ask_->size[type], count) > node.capacity[type] - staying[type]) return {};
  }
  sort_victims(slots);
  return slots;
}

std::int64_t Trial::left_of(const Ask& ask) const {
  const auto found = evicted_of_.find(&ask);
  return ask.held - (found == evicted_of_.end() ? 0 : found->second);
}

Harm Trial::harm_of(const Ask& ask) const {
  if (ask.key == settings_.master) return Harm::kApplication;
  return ask.gang && left_of(ask) <= ask.gang->min ? Harm::kGang : Harm::kContainer;
}

// The container itself included.
std::vector<Slot> Trial::going_with(Slot slot) const {
  const Ask& ask = *books_.containers[slot].ask;
  const Harm harm = harm_of(ask);
  if (harm == Harm::kContainer) return {slot};
  std::vector<Slot> all;
  for (const auto& [key, other] : ask.app->asks) {
    if (harm == Harm::kGang && &other != &ask) continue;
    for (const Slot member : other.containers.slots(books_.containers)) {
      if (!evicted_.contains(member)) all.push_back(member);
    }
  }
  return all;
}

bool Trial::may_give(const Container& container) const {
  if (!gives(*container.payer->leaf) || container.node->state == NodeState::kDecommissioning) return false;
  return container.proposal == kNoSlot && !(container.ask->gang && container.ask->proposed > 0);
}

// Each queue that loses by the move must still have its guarantee of some resource that it gives.
bool Trial::keeps_guarantees(const QueueLane& leaf, const Amounts& taken) const {
  const QueueLane* claimant = ask_->lane->user->leaf;
  for (const QueueLane* lane = &leaf; lane->parent != nullptr && !lies_in(claimant, lane);
       lane = lane->parent) {
    bool keeps = false;
    for (std::size_t type = 0; type < books_.shares.counted(); ++type)
      keeps |= taken[type] > 0 && lane->used[type] - taken[type] >= guarantee_of(*lane, type);
    if (!keeps) return false;
  }
  return true;
}

bool Trial::evict(Slot slot, Harm harm) {
  const Container& first = books_.containers[slot];
  if (evicted_.contains(slot) || harm_of(*first.ask) > harm) return false;
  const std::vector<Slot> going = going_with(slot);
  std::map<const QueueLane*, Amounts> taken;
  for (const Slot member : going) {
    const Container& container = books_.containers[member];
    if (!may_give(container)) return false;
    taken.try_emplace(container.payer->leaf, books_.shares.types()).first->second.add(size_of(container));
  }
  for (const auto& [leaf, amounts] : taken) {
    if (!keeps_guarantees(*leaf, amounts)) return false;
  }
  for (const Slot member : going) move(member, -1);
  return true;
}

bool Trial::make_room(Node& node, std::int64_t count, Harm harm) {
  const auto fits = [&] { return containers_that_fit(books_, node, *ask_) >= count; };
  if (fits()) return true;
  if (!is_usable(node, *ask_)) return false;
  // A container that holds nothing of what is lacking would only use up its queue's excess.
  const auto helps = [&](Slot slot) {
    for (std::size_t type = 0; type < books_.shares.counted(); ++type) {
      const bool lacking = times(ask_->size[type], count) > node.capacity[type] - node.used[type];
      if (lacking && size_of(books_.containers[slot])[type] > 0) return true;
    }
    return false;
  };
  const std::vector<Slot> slots = candidates_on(node, count);
  const Mark start = mark();
  for (const Harm resort : kHarms) {
    if (resort > harm) break;
    for (const Slot slot : slots) {
      if (helps(slot) && evict(slot, resort) && fits()) return true;
    }
  }
  undo(start);
  return false;
}

// Under a parent at its max, any container of that parent makes room, whatever its node.
bool Trial::make_queue_room(Harm harm) {
  std::optional<QueueRefusal> refusal = queue_refusal(*ask_, count_);
  if (!refusal) return true;
  if (refusal->lane->queue->leaf) return false;
  const std::vector<Slot> slots = candidates();
  for (const Harm resort : kHarms) {
    if (resort > harm) break;
    for (const Slot slot : slots) {
      const Container& container = books_.containers[slot];
      const bool helps =
          size_of(container)[refusal->resource] > 0 && lies_in(container.payer->leaf, refusal->lane);
      if (!helps || !evict(slot, resort)) continue;
      refusal = queue_refusal(*ask_, count_);
      if (!refusal) return true;
    }
  }
  return false;
}

// Whether one of the ask's victims could be spared without the others.
bool Trial::can_run_alone(const Ask& ask) const {
  if (ask.gang && left_of(ask) + 1 < ask.gang->min) return false;
  if (!settings_.master) return true;
  const auto master = ask.app->asks.find(*settings_.master);
  return master == ask.app->asks.end() || left_of(master->second) == master->second.held;
}

// A later, larger victim can make an earlier one needless.
std::vector<Slot> Trial::needed_victims(Mark since) {
  std::vector<Slot> needed;
  for (Mark at = mark(); at-- > since;) {
    const Slot slot = steps_[at].slot;
    if (slot == kNoSlot) continue;
    const Container& container = books_.containers[slot];
    if (can_run_alone(*container.ask)) {
      move(slot, 1);
      if (!is_overfull(books_, *container.node) && !queue_refusal(*ask_, 0)) continue;
      undo(mark() - 1);
    }
    needed.push_back(slot);
  }
  return needed;
}

std::optional<std::vector<Slot>> Trial::place(const std::vector<Node*>& nodes, Harm harm) {
  const Mark start = mark();
  std::map<const Node*, std::int64_t> listed;
  const auto has_room = [&](Node* node) { return make_room(*node, ++listed[node], harm); };
  if (!std::all_of(nodes.begin(), nodes.end(), has_room) || !make_queue_room(harm)) {
    undo(start);
    return std::nullopt;
  }
  for (Node* node : nodes) record({ask_->lane->user, node, &ask_->size, 1, kNoSlot});
  return needed_victims(start);
}

}  // namespace capsched::alloc
