// Chooses the containers that go, so that an ask fits on given nodes and under its limits.
#pragma once

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <deque>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "allocator/preemption/donors.hpp"

namespace capsched::alloc {

/// One serves a whole round. Its evictions and placements are steps of the round's trial.
class VictimPicker {
 public:
  VictimPicker(const SchedulerState& state, const Notices& notices, Trial& trial)
      : state_(state), notices_(notices), trial_(trial) {
    for (const auto& [id, kill_at] : notices) {
      const Slot slot = table_.find(id);
      if (slot == kNoSlot) continue;
      if (slot >= noticed_.size()) noticed_.resize(std::size_t{slot} * 2 + 1);
      noticed_[slot] = true;
      by_notice_.emplace_back(kill_at, slot);
    }
    std::ranges::sort(by_notice_, std::greater());
  }

  /// Says whose next proposal the calls below make room for, and at whose cost.
  void begin(const Ask& ask, Donors& donors) {
    ask_ = &ask;
    count_ = ask.batch();
    donors_ = &donors;
    user_had_ = ask.user().used();
    donors.begin(ask);
    const auto known = ranked_.find(donors.kind());
    if (known == ranked_.end()) return;
    std::deque<Slot>& slots = known->second;
    while (!slots.empty() && (trial_.is_evicted(slots.front()) || !donors.gives(table_[slots.front()])))
      slots.pop_front();
  }

  /// Those where the containers of `apps` might make room for one of the ask's, by their best victim.
  NodeList nodes_with_victims(std::span<const App* const> apps) {
    struct Offer {
      const Node* node;
      Amounts freed;
      VictimRank best;
    };
    std::vector<Offer> offers;
    offers.reserve(state_.nodes().size());
    std::vector<std::uint32_t> position(state_.nodes().size());  // in `offers`, from 1
    for (const App* app : apps) {
      if (!donors_->still_gives(*app)) continue;
      std::optional<Donors::Order> order;
      for (const Slot slot : containers_of(*app)) {
        const Container& container = table_[slot];
        if (trial_.is_evicted(slot) || container.node->partition != &ask_->partition()) continue;
        std::uint32_t& at = position[index_of(container.node->id)];
        if (at == 0) {
          offers.push_back({container.node, Amounts(state_.types()), {}});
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
    NodeList nodes;
    nodes.reserve(enough.size());
    for (const Offer* offer : enough) nodes.push_back(offer->node);
    return nodes;
  }

  /// The best victim is the last.
  [[nodiscard]] std::vector<Slot> noticed_containers() const {
    std::vector<Slot> slots;
    for (const auto& [kill_at, slot] : by_notice_) {
      if (!trial_.is_evicted(slot)) slots.push_back(slot);
    }
    return slots;
  }

  /// The best victim is the last.
  std::vector<Slot> oldest_first(const App& app) {
    std::vector<Slot> slots = containers_of(app);
    std::ranges::sort(slots, {}, [this](Slot slot) { return table_[slot].id; });
    return slots;
  }

  /// Null unless the container could go for the ask, and alone.
  [[nodiscard]] const Node* node_of_victim(Slot slot) const {
    const Container& container = table_[slot];
    const bool is_victim = !trial_.is_evicted(slot) && container.node->partition == &ask_->partition() &&
                           harm_of(*container.ask) == Harm::kContainer && donors_->gives(container) &&
                           donors_->can_spare(container, size_of(container));
    return is_victim ? container.node : nullptr;
  }

  /// Whether the container alone makes room for one of the ask's on its node.
  [[nodiscard]] bool is_enough(Slot slot) const {
    return could_fit(*table_[slot].node, size_of(table_[slot]), 1);
  }

  /// Evicts until that many of them fit on the node. If they cannot, it changes nothing.
  bool make_room(const Node& node, std::int64_t count, Harm harm, std::span<const Slot> likely = {}) {
    const auto fits = [&] { return has_room_for(state_, node, *ask_, count); };
    if (fits()) return true;
    if (!is_usable(node, *ask_)) return false;
    const auto helps = [&](const Container& container) {
      return state_.any_counted([&](std::size_t type) {
        const bool lacking = times(ask_->size[type], count) > free_on(node, type);
        return lacking && size_of(container)[type] > 0;
      });
    };
    const auto is_victim_here = [&](const Container& container) {
      return container.node == &node && donors_->gives(container) && helps(container);
    };
    return evict_until(likely, Harm::kContainer, is_victim_here, fits) ||
           evict_until(candidates_on(node, count), harm, helps, fits);
  }

  /// Places them on `nodes`, and returns the victims that this takes. If it cannot, it changes nothing.
  /// If the `likely` victims are enough, no others are looked at.
  std::optional<std::vector<Slot>> place(const NodeList& nodes, Harm harm,
                                         std::span<const Slot> likely = {}) {
    const Trial::Mark start = trial_.mark();
    NodeCounts listed;
    const auto has_room = [&](const Node* node) { return make_room(*node, ++listed[node], harm, likely); };
    if (!std::all_of(nodes.begin(), nodes.end(), has_room) || !make_room_under_limits(harm)) {
      trial_.undo(start);
      return std::nullopt;
    }
    std::vector<Slot> victims = needed_victims(start, listed);
    for (const Node* node : nodes) trial_.place(*ask_, *node);
    return victims;
  }

 private:
  /// The higher goes first: the oldest notice, then a borrower, then the donors' order, then the newest.
  using VictimRank = std::array<std::uint64_t, 6>;
  static constexpr std::size_t kSome = 32;
  using SomeSlots = boost::container::small_vector<Slot, kSome>;

  /// A node's part of `offered_`.
  struct Offered {
    const Donors* by = nullptr;
    std::size_t first = 0;
    std::size_t count = 0;
  };

  Harm harm_of(const Ask& ask) const {
    if (ask.is_am()) return Harm::kApplication;
    return ask.gang && trial_.left_of(ask) <= ask.gang->min ? Harm::kGang : Harm::kContainer;
  }

  // Of an AM or a gang at its minimum; the container itself included.
  std::vector<Slot> going_with(Slot slot) const {
    const Ask& ask = *table_[slot].ask;
    const Harm harm = harm_of(ask);
    std::vector<Slot> all;
    for (const auto& [key, other] : ask.app->asks) {
      if (harm == Harm::kGang && &other != &ask) continue;
      for (const Slot member : other.counts->containers.slots(table_)) {
        if (!trial_.is_evicted(member)) all.push_back(member);
      }
    }
    return all;
  }

  VictimRank rank_of(Slot slot, const Donors::Order& order) const {
    const Container& container = table_[slot];
    const std::uint64_t notice =
        slot < noticed_.size() && noticed_[slot] ? ~ordinal(notices_.at(container.id)) : 0;
    return {notice, is_borrowed(container) ? 1U : 0U, order[0], order[1], order[2], index_of(container.id)};
  }

  void sort_victims(std::span<Slot> slots) const {
    if (slots.size() < 2) return;
    boost::container::small_vector<VictimRank, kSome> ranked;
    ranked.reserve(slots.size());
    for (const Slot slot : slots) ranked.push_back(rank_of(slot, donors_->order(table_[slot])));
    std::sort(ranked.begin(), ranked.end(), std::greater());
    for (std::size_t at = 0; at < slots.size(); ++at)
      slots[at] = ContainerTable::slot_of(ContainerId{ranked[at].back()});
  }

  // Those that can be taken.
  const std::vector<Slot>& containers_of(const App& app) {
    const auto [entry, added] = containers_.try_emplace(&app);
    std::vector<Slot>& slots = entry->second;
    if (!added) return slots;
    for (const auto& [key, ask] : app.asks) {
      ask.counts->containers.for_each(table_, [this, &slots](Slot slot) {
        if (can_be_taken(table_[slot])) slots.push_back(slot);
      });
    }
    return slots;
  }

  // Those that the donors may ever give. Many kinds of claimant try the same nodes, so the list is kept.
  std::span<const Slot> offered_on(const Node& node) {
    if (offered_at_.empty()) offered_at_.resize(state_.nodes().size());
    Offered& offered = offered_at_[index_of(node.id)];
    if (std::exchange(offered.by, donors_) != donors_) {
      offered.first = offered_.size();
      node.usage->containers.for_each(table_, [this](Slot slot) {
        if (donors_->may_ever_give(table_[slot])) offered_.push_back(slot);
      });
      offered.count = offered_.size() - offered.first;
    }
    return std::span(offered_).subspan(offered.first, offered.count);
  }

  // None if even all of them would not make room for `count` containers.
  SomeSlots candidates_on(const Node& node, std::int64_t count) {
    SomeSlots slots;
    Amounts freed(state_.types());
    for (const Slot slot : offered_on(node)) {
      const Container& container = table_[slot];
      if (trial_.is_evicted(slot) || !donors_->gives(container) || !can_be_taken(container)) continue;
      slots.push_back(slot);
      freed.add(size_of(container));
    }
    if (!could_fit(node, freed, count)) slots.clear();
    sort_victims({slots.data(), slots.size()});
    return slots;
  }

  bool could_fit(const Node& node, const Amounts& freed, std::int64_t count) const {
    return state_.all_counted([&](std::size_t type) {
      return times(ask_->size[type], count) <= free_on(node, type) + freed[type];
    });
  }

  // The container is one that the donors give.
  bool evict(Slot slot, Harm harm) {
    const Container& first = table_[slot];
    if (trial_.is_evicted(slot) || harm_of(*first.ask) > harm) return false;
    if (!donors_->can_spare(first, size_of(first))) return false;
    if (first.ask->app == ask_->app || trial_.gain_of(*first.ask->app) > 0) return false;
    if (harm_of(*first.ask) == Harm::kContainer) {
      if (can_be_taken(first)) trial_.evict(slot);
      return trial_.is_evicted(slot);
    }
    // Its application would have to win the hold all over again.
    const auto has_hold = [](const auto& entry) { return *entry.second.held > 0; };
    if (first.ask->is_am() && std::ranges::any_of(first.ask->app->asks, has_hold)) return false;
    const std::vector<Slot> going = going_with(slot);
    std::map<const PartitionUser*, Amounts> taken;
    for (const Slot member : going) {
      const Container& container = table_[member];
      if (!can_be_taken(container) || (container.user != first.user && !donors_->gives(container)))
        return false;
      taken.try_emplace(container.user, state_.types()).first->second.add(size_of(container));
    }
    for (const Slot member : going) {
      const Container& container = table_[member];
      if (!donors_->can_spare(container, taken.at(container.user))) return false;
    }
    for (const Slot member : going) trial_.evict(member);
    return true;
  }

  // A container that holds nothing of what is lacking would only use up what its owner can spare.
  // If it fails, it changes nothing.
  bool evict_until(const auto& slots, Harm harm, const auto& helps, const auto& done) {
    const Trial::Mark start = trial_.mark();
    for (const Harm resort : kHarms) {
      if (resort > harm) break;
      for (const Slot slot : slots) {
        if (helps(table_[slot]) && evict(slot, resort) && done()) return true;
      }
    }
    trial_.undo(start);
    return false;
  }

  // Only evictions within the leaf move the user limit. A user who is over it may still trade containers.
  bool user_has_room() const {
    if (donors_->ground() != Ground::kLeafOrder) return true;
    const bool trades = state_.all_counted([&](std::size_t type) {
      return times(ask_->size[type], count_) <= user_had_[type] - ask_->user().used()[type];
    });
    return trades || !user_refusal(state_, *ask_, count_);
  }

  // Under a queue at its max or a user at the limit, any container of theirs makes room, whatever its node.
  bool make_room_under_limits(Harm harm) {
    std::optional<QueueRefusal> refusal;
    const auto allowed = [&] {
      refusal = queue_refusal(*ask_, count_);
      return !refusal && user_has_room();
    };
    if (allowed()) return true;
    const auto helps = [&](const Container& container) {
      if (!donors_->gives(container)) return false;
      if (!refusal) return container.user == &ask_->user();
      return size_of(container)[refusal->resource] > 0 && container.user->leaf->lies_in(*refusal->queue);
    };
    const auto [known, added] = ranked_.try_emplace(donors_->kind());
    if (added) {
      std::vector<Slot> slots;
      Givers givers(*donors_);
      for (const App* app : givers.all()) std::ranges::copy(containers_of(*app), std::back_inserter(slots));
      std::erase_if(slots, [&](Slot slot) { return table_[slot].node->partition != &ask_->partition(); });
      sort_victims(slots);
      known->second.assign(slots.begin(), slots.end());
    }
    return evict_until(known->second, harm, helps, allowed);
  }

  // Whether one of the ask's victims could be spared without the others.
  bool can_run_alone(const Ask& ask) const {
    if (ask.gang && trial_.left_of(ask) + 1 < ask.gang->min) return false;
    if (ask.is_am()) return true;
    const auto am = ask.app->asks.find(kMasterKey);
    return am == ask.app->asks.end() || trial_.left_of(am->second) == am->second.allocated();
  }

  // A later, larger victim can make an earlier one needless.
  std::vector<Slot> needed_victims(Trial::Mark since, const NodeCounts& listed) {
    if (trial_.mark() == since + 1) return {trial_.container_at(since)};
    const auto node_can_keep = [&](const Container& container) {
      const auto wanted = listed.find(container.node);
      Amounts freed(state_.types());
      freed.add(size_of(container), -1);
      return wanted == listed.end() || could_fit(*container.node, freed, wanted->second);
    };
    std::vector<Slot> needed;
    for (Trial::Mark at = trial_.mark(); at-- > since;) {
      const Slot slot = trial_.container_at(at);
      const Container& container = table_[slot];
      if (node_can_keep(container) && can_run_alone(*container.ask)) {
        trial_.spare(slot);
        if (!queue_refusal(*ask_, count_) && user_has_room()) continue;
        trial_.undo(trial_.mark() - 1);
      }
      needed.push_back(slot);
    }
    return needed;
  }

  // What is only proposed cannot be taken, nor can a gang that is partly so.
  static bool can_be_taken(const Container& container) {
    return container.node->state != NodeState::kDecommissioning && container.proposal == kNoSlot &&
           !(container.ask->gang && container.ask->counts->proposed > 0);
  }

  // Its ask has no label, and its node a non-exclusive one.
  static bool is_borrowed(const Container& container) {
    const Partition* home = container.node->partition->lends_to;
    return home != nullptr && container.ask->home != nullptr && &container.ask->partition() == home;
  }

  const SchedulerState& state_;
  const ContainerTable& table_ = state_.containers();
  const Notices& notices_;
  Trial& trial_;
  std::vector<bool> noticed_;                       ///< by slot
  std::vector<std::pair<Millis, Slot>> by_notice_;  ///< the same, the latest first
  std::unordered_map<const App*, std::vector<Slot>> containers_;
  std::vector<Offered> offered_at_;  ///< by node
  std::vector<Slot> offered_;
  std::map<Donors::Kind, std::deque<Slot>> ranked_;  ///< candidates on any node, the best first

  const Ask* ask_ = nullptr;
  std::int64_t count_ = 0;
  Donors* donors_ = nullptr;
  Amounts user_had_;  ///< the claimant's, at begin()
};

}  // namespace capsched::alloc
