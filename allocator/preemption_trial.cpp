#include "allocator/preemption_trial.hpp"

#include <algorithm>
#include <utility>

#include "allocator/ledger.hpp"
#include "allocator/node_index.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

// What is only proposed cannot be taken, nor can a gang that is partly so.
bool can_be_taken(const Container& container) {
  return container.node->state != NodeState::kDecommissioning && container.proposal == kNoSlot &&
         !(container.ask->gang && container.ask->proposed > 0);
}

// Its ask has no label, and its node a non-exclusive one.
bool is_borrowed(const Container& container) {
  const Partition* home = container.node->partition->lends_to;
  return home != nullptr && container.ask->lane != nullptr && container.ask->lane->partition == home;
}

}  // namespace

Trial::Trial(Books& books) : books_(books) {
  for (const auto& [id, kill_at] : books.claims.notices) {
    if (const Slot slot = books.containers.find(id); slot != kNoSlot) {
      noticed_.set(slot, true);
      by_notice_.emplace_back(kill_at, slot);
    }
  }
  std::ranges::sort(by_notice_, std::greater());
}

void Trial::apply(const Step& step, Amount direction) {
  const Amount sign = step.sign * direction;
  step.node->used.add(*step.size, sign);
  step.app->memory += (*step.size)[kMemory] * sign;
  add_usage(books_, *step.payer, *step.size, sign);
  balance_[step.app] += sign;
  if (step.slot == kNoSlot) return;
  evicted_.set(step.slot, sign < 0);
  const Ask* ask = books_.containers[step.slot].ask;
  if (ask->gang || ask->is_master()) evicted_of_[ask] -= sign;
}

void Trial::record(const Step& step) { apply(steps_.emplace_back(step), 1); }

void Trial::move(Slot slot, Amount sign) {
  const Container& container = books_.containers[slot];
  record({container.ask->app, container.payer, container.node, &size_of(container), sign, slot});
}

void Trial::undo(Mark mark) {
  for (; steps_.size() > mark; steps_.pop_back()) apply(steps_.back(), -1);
}

void Trial::begin(Ask& ask, Donors& donors) {
  ask_ = &ask;
  count_ = ask.batch();
  donors_ = &donors;
  user_had_ = ask.lane->user->used;
  donors.begin(ask);
  const auto known = ranked_.find(donors.kind());
  if (known == ranked_.end()) return;
  std::deque<Slot>& slots = known->second;
  while (!slots.empty() && (evicted_[slots.front()] || !donors.gives(books_.containers[slots.front()])))
    slots.pop_front();
}

std::int64_t Trial::balance_of(const App& app) const {
  const auto found = balance_.find(&app);
  return found == balance_.end() ? 0 : found->second;
}

Trial::VictimRank Trial::rank_of(Slot slot, const Donors::Order& order) const {
  const Container& container = books_.containers[slot];
  const std::uint64_t notice = noticed_[slot] ? ~ordinal(books_.claims.notices.at(container.id)) : 0;
  return {notice, is_borrowed(container) ? 1U : 0U, order[0], order[1], order[2], index_of(container.id)};
}

void Trial::sort_victims(std::span<Slot> slots) const {
  if (slots.size() < 2) return;
  boost::container::small_vector<VictimRank, kSome> ranked;
  ranked.reserve(slots.size());
  for (const Slot slot : slots) ranked.push_back(rank_of(slot, donors_->order(books_.containers[slot])));
  std::sort(ranked.begin(), ranked.end(), std::greater());
  for (std::size_t at = 0; at < slots.size(); ++at)
    slots[at] = ContainerTable::slot_of(ContainerId{ranked[at].back()});
}

// Those that can be taken.
const std::vector<Slot>& Trial::containers_of(const App& app) {
  const auto [entry, added] = containers_.try_emplace(&app);
  std::vector<Slot>& slots = entry->second;
  if (!added) return slots;
  for (const auto& [key, ask] : app.asks) {
    ask.containers.for_each(books_.containers, [this, &slots](Slot slot) {
      if (can_be_taken(books_.containers[slot])) slots.push_back(slot);
    });
  }
  return slots;
}

std::vector<Slot> Trial::candidates(std::span<const App* const> apps) {
  std::vector<Slot> slots;
  for (const App* app : apps) {
    for (const Slot slot : containers_of(*app)) {
      if (books_.containers[slot].node->partition == ask_->lane->partition) slots.push_back(slot);
    }
  }
  return slots;
}

std::vector<Slot> Trial::noticed_containers() const {
  std::vector<Slot> slots;
  for (const auto& [kill_at, slot] : by_notice_) {
    if (!evicted_[slot]) slots.push_back(slot);
  }
  return slots;
}

std::vector<Slot> Trial::oldest_first(const App& app) {
  std::vector<Slot> slots = containers_of(app);
  std::ranges::sort(slots, {}, [this](Slot slot) { return books_.containers[slot].id; });
  return slots;
}

Node* Trial::node_of_victim(Slot slot) const {
  const Container& container = books_.containers[slot];
  const bool is_victim = !evicted_[slot] && container.node->partition == ask_->lane->partition &&
                         harm_of(*container.ask) == Harm::kContainer && donors_->gives(container) &&
                         donors_->can_spare(container, size_of(container));
  return is_victim ? container.node : nullptr;
}

bool Trial::could_fit(const Node& node, const Amounts& freed, std::int64_t count) const {
  for (std::size_t type = 0; type < books_.shares.counted(); ++type) {
    if (times(ask_->size[type], count) > node.capacity[type] - node.used[type] + freed[type]) return false;
  }
  return true;
}

std::vector<Node*> Trial::nodes_with_victims(std::span<const App* const> apps) {
  struct Offer {
    Node* node;
    Amounts freed;
    VictimRank best;
  };
  std::vector<Offer> offers;
  offers.reserve(books_.nodes.size());
  std::vector<std::uint32_t> position(books_.nodes.size());  // in `offers`, from 1
  for (const App* app : apps) {
    if (!donors_->still_gives(*app)) continue;
    std::optional<Donors::Order> order;
    for (const Slot slot : containers_of(*app)) {
      const Container& container = books_.containers[slot];
      if (evicted_[slot] || container.node->partition != ask_->lane->partition) continue;
      std::uint32_t& at = position[index_of(container.node->id)];
      if (at == 0) {
        offers.push_back({container.node, Amounts(books_.shares.types()), {}});
        at = static_cast<std::uint32_t>(offers.size());
      }
      if (!order) order = donors_->order(container);
      Offer& offer = offers[at - 1];
      offer.freed.add(size_of(container));
      offer.best = std::max(offer.best, rank_of(slot, *order));
    }
  }
  std::vector<const Offer*> enough;
  for (const Offer& offer : offers) {
    if (could_fit(*offer.node, offer.freed, 1)) enough.push_back(&offer);
  }
  std::sort(enough.begin(), enough.end(), [](const Offer* a, const Offer* b) { return a->best > b->best; });
  std::vector<Node*> nodes;
  nodes.reserve(enough.size());
  for (const Offer* offer : enough) nodes.push_back(offer->node);
  return nodes;
}

// None if even all of them would not make room for `count` containers.
Trial::SomeSlots Trial::candidates_on(const Node& node, std::int64_t count) const {
  SomeSlots slots;
  Amounts freed(books_.shares.types());
  node.containers.for_each(books_.containers, [&](Slot slot) {
    const Container& container = books_.containers[slot];
    if (evicted_[slot] || !donors_->gives(container) || !can_be_taken(container)) return;
    slots.push_back(slot);
    freed.add(size_of(container));
  });
  if (!could_fit(node, freed, count)) return {};
  sort_victims({slots.data(), slots.size()});
  return slots;
}

std::int64_t Trial::left_of(const Ask& ask) const {
  const auto found = evicted_of_.find(&ask);
  return ask.held - (found == evicted_of_.end() ? 0 : found->second);
}

Harm Trial::harm_of(const Ask& ask) const {
  if (ask.is_master()) return Harm::kApplication;
  return ask.gang && left_of(ask) <= ask.gang->min ? Harm::kGang : Harm::kContainer;
}

// Of a master or a gang at its minimum; the container itself included.
std::vector<Slot> Trial::going_with(Slot slot) const {
  const Ask& ask = *books_.containers[slot].ask;
  const Harm harm = harm_of(ask);
  std::vector<Slot> all;
  for (const auto& [key, other] : ask.app->asks) {
    if (harm == Harm::kGang && &other != &ask) continue;
    for (const Slot member : other.containers.slots(books_.containers)) {
      if (!evicted_[member]) all.push_back(member);
    }
  }
  return all;
}

// The container is one that the donors give.
bool Trial::evict(Slot slot, Harm harm) {
  const Container& first = books_.containers[slot];
  if (evicted_[slot] || harm_of(*first.ask) > harm) return false;
  if (!donors_->can_spare(first, size_of(first))) return false;
  if (first.ask->app == ask_->app || balance_of(*first.ask->app) > 0) return false;
  if (harm_of(*first.ask) == Harm::kContainer) {
    if (can_be_taken(first)) move(slot, -1);
    return evicted_[slot];
  }
  const std::vector<Slot> going = going_with(slot);
  std::map<const UserLane*, Amounts> taken;
  for (const Slot member : going) {
    const Container& container = books_.containers[member];
    if (!can_be_taken(container) || (container.payer != first.payer && !donors_->gives(container)))
      return false;
    taken.try_emplace(container.payer, books_.shares.types()).first->second.add(size_of(container));
  }
  for (const Slot member : going) {
    const Container& container = books_.containers[member];
    if (!donors_->can_spare(container, taken.at(container.payer))) return false;
  }
  for (const Slot member : going) move(member, -1);
  return true;
}

// A container that holds nothing of what is lacking would only use up what its owner can spare.
template <class Slots, class Helps, class Done>
bool Trial::evict_until(const Slots& slots, Harm harm, Helps helps, Done done) {
  for (const Harm resort : kHarms) {
    if (resort > harm) break;
    for (const Slot slot : slots) {
      if (helps(books_.containers[slot]) && evict(slot, resort) && done()) return true;
    }
  }
  return false;
}

bool Trial::make_room(Node& node, std::int64_t count, Harm harm, std::span<const Slot> likely) {
  const auto fits = [&] { return containers_that_fit(books_, node, *ask_) >= count; };
  if (fits()) return true;
  if (!is_usable(node, *ask_)) return false;
  const auto helps = [&](const Container& container) {
    for (std::size_t type = 0; type < books_.shares.counted(); ++type) {
      const bool lacking = times(ask_->size[type], count) > node.capacity[type] - node.used[type];
      if (lacking && size_of(container)[type] > 0) return true;
    }
    return false;
  };
  const Mark start = mark();
  const auto is_victim_here = [&](const Container& container) {
    return container.node == &node && donors_->gives(container) && helps(container);
  };
  if (evict_until(likely, Harm::kContainer, is_victim_here, fits)) return true;
  undo(start);
  if (evict_until(candidates_on(node, count), harm, helps, fits)) return true;
  undo(start);
  return false;
}

// Only evictions within the leaf move the user limit. A user who is over it may still trade containers.
bool Trial::user_has_room() const {
  if (donors_->ground() != Ground::kLeafOrder) return true;
  const Amounts& used = ask_->lane->user->used;
  for (std::size_t type = 0; type < books_.shares.counted(); ++type) {
    if (times(ask_->size[type], count_) > user_had_[type] - used[type])
      return !user_refusal(books_, *ask_, count_);
  }
  return true;
}

// Under a queue at its max or a user at the limit, any container of theirs makes room, whatever its node.
bool Trial::make_room_under_limits(Harm harm) {
  std::optional<QueueRefusal> refusal;
  const auto allowed = [&] {
    refusal = queue_refusal(*ask_, count_);
    return !refusal && user_has_room();
  };
  if (allowed()) return true;
  const auto helps = [&](const Container& container) {
    if (!donors_->gives(container)) return false;
    if (!refusal) return container.payer == ask_->lane->user;
    return size_of(container)[refusal->resource] > 0 && lies_in(container.payer->leaf, refusal->lane);
  };
  const auto [known, added] = ranked_.try_emplace(donors_->kind());
  if (added) {
    std::vector<Slot> slots = candidates(donors_->apps());
    sort_victims(slots);
    known->second.assign(slots.begin(), slots.end());
  }
  return evict_until(known->second, harm, helps, allowed);
}

// Whether one of the ask's victims could be spared without the others.
bool Trial::can_run_alone(const Ask& ask) const {
  if (ask.gang && left_of(ask) + 1 < ask.gang->min) return false;
  if (ask.is_master()) return true;
  const auto master = ask.app->asks.find(kMasterKey);
  return master == ask.app->asks.end() || left_of(master->second) == master->second.held;
}

// A later, larger victim can make an earlier one needless.
std::vector<Slot> Trial::needed_victims(Mark since, const Listing& listed) {
  if (mark() == since + 1) return {steps_.back().slot};
  const auto node_can_keep = [&](const Container& container) {
    const auto wanted = listed.find(container.node);
    Amounts freed(books_.shares.types());
    freed.add(size_of(container), -1);
    return wanted == listed.end() || could_fit(*container.node, freed, wanted->second);
  };
  std::vector<Slot> needed;
  for (Mark at = mark(); at-- > since;) {
    const Slot slot = steps_[at].slot;
    const Container& container = books_.containers[slot];
    if (node_can_keep(container) && can_run_alone(*container.ask)) {
      move(slot, 1);
      if (!queue_refusal(*ask_, count_) && user_has_room()) continue;
      undo(mark() - 1);
    }
    needed.push_back(slot);
  }
  return needed;
}

std::optional<std::vector<Slot>> Trial::place(const std::vector<Node*>& nodes, Harm harm,
                                              std::span<const Slot> likely) {
  const Mark start = mark();
  Listing listed;
  const auto has_room = [&](Node* node) { return make_room(*node, ++listed[node], harm, likely); };
  if (!std::all_of(nodes.begin(), nodes.end(), has_room) || !make_room_under_limits(harm)) {
    undo(start);
    return std::nullopt;
  }
  std::vector<Slot> victims = needed_victims(start, listed);
  for (Node* node : nodes) record({ask_->app, ask_->lane->user, node, &ask_->size, 1, kNoSlot});
  return victims;
}

}  // namespace capsched::alloc
