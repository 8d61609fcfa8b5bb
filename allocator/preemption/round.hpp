// One round of preemption.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <unordered_map>
#include <utility>

#include "allocator/holds/holds.hpp"
#include "allocator/preemption/node_search.hpp"
#include "allocator/preemption/shortfall.hpp"
#include "allocator/preemption/within_leaf.hpp"
#include "capsched/preemption.hpp"

namespace capsched::alloc {

/// Claims keep their nodes from round to round, but each round proves them again, in order, in one trial. So
/// the victims of a claim are killed only if it, and all claims before it, fit at that very moment.
class Round {
 public:
  /// No room may be reserved or claimed on a node while it lives. It lifts the holds of the gangs that it
  /// claims room for.
  Round(const SchedulerState& state, const GangPlanner& planner, const AmPlacement& ams, Trials trials,
        Claims& claims, Holds& holds, Turnover& turnover, const PreemptionSettings& settings)
      : state_(state),
        planner_(planner),
        ams_(ams),
        claims_(claims),
        holds_(holds),
        settings_(settings),
        trial_(trials.begin()),
        shortfall_(state, turnover) {}

  /// Renews the claims and makes new ones. It is for the caller to release the `kills`, once the round is
  /// gone.
  PreemptionRound run() && {
    ClaimList old = claims_.take_open();
    const bool takes =
        may_give_notice() && !between_.with_excess().empty() && settings_.turnover_horizon != kUnlimited;
    const std::vector<AskList> starved = takes ? find_starved() : std::vector<AskList>();
    if (!settings_.observe_only && may_give_notice()) {
      for (auto& claim : old) renew(std::move(claim));
    }
    claim_guarantees(starved, [&](const Ask& ask) { return try_claim(ask, between_); });
    if (may_give_notice() && settings_.within_leaves) {
      for (const PartitionQueue* leaf : state_.leaves()) claim_within(*leaf);
    }
    // Held room is as safe as the gang's containers would be. It comes last, so that a gang starts if others
    // can give instead.
    const auto gives = [&](const Hold& hold) {
      return takes && !settings_.observe_only && !hold.is_firm && between_.has_excess(hold.ask->leaf());
    };
    if (holds_.lift_if(gives))
      claim_guarantees(starved, [&](const Ask& ask) { return claim_free_room(ask); });
    // Claims may have been put off.
    if (shortfall_.any_deferred() || (!result_.notices.empty() && !may_give_notice()))
      come_back(after(now_, 1));
    if (settings_.observe_only) {
      claims_.take_open();
      notices_.clear();
      result_.next.reset();
    }
    result_.held.reserve(claims_.open().size());
    for (const auto& claim : claims_.open())
      result_.held.push_back({claim->app, claim->ask, claim->nodes, claim->victims.size()});
    settle_notices();
    return std::move(result_);
  }

 private:
  void settle_notices() {
    std::ranges::sort(notices_);
    Notices standing(boost::container::ordered_unique_range, notices_.begin(), notices_.end());
    for (const auto& [id, kill_at] : claims_.notices()) {
      if (!standing.contains(id) && state_.containers().find(id) != kNoSlot) result_.reprieved.push_back(id);
    }
    claims_.set_notices(std::move(standing));
  }

  bool may_give_notice() const {
    return state_.calculator().dominant_share(noticed_, state_.cluster_total()) < settings_.share_per_round;
  }

  bool may_give_notice(Ground ground, const PartitionQueue& leaf) const {
    const auto noticed = ground == Ground::kLeafOrder ? noticed_in_.find(&leaf) : noticed_in_.end();
    return may_give_notice() &&
           (noticed == noticed_in_.end() || within_.may_give_notice(leaf, noticed->second));
  }

  // A gang's later containers depend on where the earlier ones are, so they are claimed once those run.
  bool deserves_room(const Ask& ask, Donors& donors, bool is_cleared = false) {
    const auto found = claimed_.find(&ask);
    const std::int64_t claimed = found == claimed_.end() ? 0 : found->second;
    if (claimed >= ask.pending() || ask.is_forming()) return false;
    // A kill can change what its application asks for, so none both gives and claims in one round.
    if (trial_.gain_of(*ask.app) < 0) return false;
    if (claimed > 0 &&
        (*ask.held > 0 || follows_topology(ask) || (ask.gang && ask.allocated() < ask.gang->min)))
      return false;
    // Where the AM of a gang may go depends on where the others are.
    if (has_gang_am_ && ams_.concerns(ask)) return false;
    return queue_without_access(ask) == nullptr && state_.containers().has_room(ask.batch()) &&
           donors.entitles(ask) &&
           (is_cleared || donors.ground() != Ground::kGuarantee || !shortfall_.defers(ask));
  }

  void renew(std::unique_ptr<Claim> old) {
    const Claim& claim = *old;
    Donors& donors = claim.ground == Ground::kGuarantee ? static_cast<Donors&>(between_) : within_;
    const Ask* ask = claims_.wanting_ask(claim);
    if (ask == nullptr || !deserves_room(*ask, donors, claim.stage == Claim::Stage::kCleared) ||
        !ams_.allows(*ask, *state_.find(claim.nodes.front())))
      return;
    victims_.begin(*ask, donors);
    // A gang's nodes would each go through all of its victims.
    last_victims_.clear();
    for (const ContainerId id : claim.victims) {
      const Slot slot = state_.containers().find(id);
      if (slot != kNoSlot && claim.nodes.size() == 1) last_victims_.push_back(slot);
    }
    if (const auto victims = victims_.place(claims_.nodes_of(claim), donors.worst_harm(), last_victims_))
      pursue(std::move(old), *ask, *victims);
  }

  // Returns whether the ask has got one more claim.
  bool try_claim(const Ask& ask, Donors& donors) {
    const Trial::Mark start = trial_.mark();
    if (!deserves_room(ask, donors)) return false;
    holds_.set_lifted(ask, true);
    std::optional<Eviction> found = search_.find(ask, donors);
    // A leaf may use up what its victims leave over, but has to wait its turn for other free room.
    if (!found ||
        (found->victims.empty() && donors.ground() == Ground::kLeafOrder && within_.has_grown(ask.leaf()))) {
      trial_.undo(start);
      holds_.set_lifted(ask, claimed_.contains(&ask));
      return false;
    }
    pursue(claims_.make(ask, donors.ground(), found->nodes), ask, found->victims);
    return true;
  }

  // The same without victims.
  bool claim_free_room(const Ask& ask) {
    if (!deserves_room(ask, between_) || queue_refusal(ask, ask.batch())) return false;
    const std::optional<NodeList> nodes = nodes_for_gang(state_, planner_, ask);
    if (!nodes || !ams_.allows(ask, *nodes->front())) return false;
    for (const Node* node : *nodes) trial_.place(ask, *node);
    pursue(claims_.make(ask, Ground::kGuarantee, *nodes), ask, {});
    return true;
  }

  // The runnable ones, in no order.
  static void for_asking_apps(const PartitionQueue& leaf, const auto& visit) {
    for (const PartitionUser* user : leaf.users) {
      if (!user->user->activity->active) continue;
      for (const App* app : user->user->apps) __builtin_prefetch(&app->usage);
      for (const App* app : user->user->apps) {
        if (app->runnable() && app->usage->asking > 0) visit(*app);
      }
    }
  }

  static void add_asks(const App& app, const PartitionQueue& leaf, AskList& asks) {
    for (const auto& [key, ask] : app.asks) {
      if (ask.pending() > 0 && !ask.is_backing_off() && &ask.leaf() == &leaf) asks.push_back(&ask);
    }
  }

  // The asks that lack containers within the leaf's guarantee, the last in the leaf's order first.
  AskList starved_asks(const PartitionQueue& leaf) const {
    AskList asks;
    if (leaf.queue->activity->asking_apps == 0) return asks;
    Amounts guarantee = leaf.used();
    for (std::size_t type = 0; type < state_.counted(); ++type)
      guarantee[type] = std::max(guarantee[type], leaf.min[type]);
    const SizeMask fitting = leaf.partition->sizes().fitting(guarantee, leaf.used());
    if (fitting == 0) return asks;
    for_asking_apps(leaf, [&](const App& app) { add_asks(app, leaf, asks); });
    std::erase_if(asks, [&](const Ask* ask) {
      return (ask->size_class() & fitting) == 0 || !within_guarantee(state_, leaf, *ask);
    });
    std::ranges::stable_sort(asks, std::less{}, [](const Ask* ask) { return ask->app->rank(); });
    std::reverse(asks.begin(), asks.end());
    return asks;
  }

  // One list for each leaf that has any.
  std::vector<AskList> find_starved() {
    std::vector<AskList> starved;
    for (const PartitionQueue* leaf : between_.with_excess()) shortfall_.add_donor(*leaf);
    for (const PartitionQueue* leaf : state_.leaves()) {
      if (AskList asks = starved_asks(*leaf); !asks.empty())
        shortfall_.add_claimants(starved.emplace_back(std::move(asks)));
    }
    return starved;
  }

  // The least served leaf gets the next claim.
  void claim_guarantees(const std::vector<AskList>& starved, const auto& claim) {
    std::map<std::pair<Rank, LabelId>, AskList> turns;
    const auto line_up = [&](AskList asks) {
      if (asks.empty()) return;
      const PartitionQueue& leaf = asks.back()->leaf();
      turns[{leaf.rank(), leaf.partition->label}] = std::move(asks);
    };
    for (const AskList& asks : starved) line_up(asks);
    while (!turns.empty() && may_give_notice()) {
      AskList asks = std::move(turns.extract(turns.begin()).mapped());
      while (!asks.empty() && !claim(*asks.back())) asks.pop_back();
      line_up(std::move(asks));
    }
  }

  void claim_within(const PartitionQueue& leaf) {
    if (!within_.is_contested(leaf)) return;
    // A heap, since the first few mostly take all that can be spared.
    std::vector<std::pair<LeafDonors::Turn, const App*>> turns;
    for_asking_apps(leaf, [&](const App& app) { turns.emplace_back(within_.turn_of(app), &app); });
    std::ranges::make_heap(turns, std::greater{});
    AskList asks;
    while (!turns.empty()) {
      if (!may_give_notice(Ground::kLeafOrder, leaf)) return come_back(after(now_, 1));
      std::ranges::pop_heap(turns, std::greater{});
      const App& app = *turns.back().second;
      asks.clear();
      add_asks(app, leaf, asks);
      if (std::ranges::none_of(asks, [&](const Ask* ask) { return try_claim(*ask, within_); })) {
        turns.pop_back();
        continue;
      }
      if (!within_.is_contested(leaf)) return;
      turns.back().first = within_.turn_of(app);
      std::ranges::push_heap(turns, std::greater{});
    }
  }

  void come_back(Millis at) { result_.next = std::min(at, result_.next.value_or(at)); }

  // Returns the earliest that the container can be killed, which is never in the round of its notice.
  Millis give_notice(Slot slot, const Claim& claim) {
    const Container& container = state_.containers()[slot];
    const auto given = claims_.notices().find(container.id);
    if (given != claims_.notices().end()) return notices_.emplace_back(*given).second;
    const Millis kill_at = after(now_, settings_.wait_before_kill);
    const PartitionQueue& leaf = *container.user->leaf;
    if (!may_give_notice(claim.ground, leaf)) {
      come_back(after(now_, 1));
      return after(kill_at, 1);
    }
    notices_.emplace_back(container.id, kill_at);
    noticed_.add(size_of(container));
    if (claim.ground == Ground::kLeafOrder)
      noticed_in_.try_emplace(&leaf, state_.types()).first->second.add(size_of(container));
    result_.notices.push_back({describe(container), claim.app, claim.ask, kill_at});
    return std::max(kill_at, after(now_, 1));
  }

  // Only at the end of time is a container killed in the round of its notice.
  Millis kill_time(const Container& victim) const {
    const auto given = claims_.notices().find(victim.id);
    return given != claims_.notices().end() ? given->second : now_;
  }

  void pursue(std::unique_ptr<Claim> proven, const Ask& ask, const std::vector<Slot>& victims) {
    Claim& claim = *proven;
    claim.proven_for = &ask;
    claimed_[&ask] += ask.batch();
    has_gang_am_ |= ams_.concerns(ask);
    if (claim.ground == Ground::kGuarantee) shortfall_.serve(ask);
    Millis due = now_;
    for (const Slot slot : victims) due = std::max(due, give_notice(slot, claim));
    // Nothing is killed for an ask that the host is turning down.
    if (!victims.empty() && ask.is_backing_off()) due = std::max(due, after(now_, 1));
    if (due > now_) come_back(due);
    claim.due = cleared_at_ = std::max(cleared_at_, due);
    claim.stage = victims.empty() ? Claim::Stage::kWaiting : Claim::Stage::kEvicting;
    if (cleared_at_ == now_ && !settings_.observe_only) claim.stage = Claim::Stage::kCleared;
    claim.victims.clear();
    for (const Slot slot : victims) {
      const Container& victim = state_.containers()[slot];
      if (claim.stage == Claim::Stage::kCleared) {
        result_.kills.push_back({describe(victim), claim.app, claim.ask, kill_time(victim)});
      } else {
        claim.victims.push_back(victim.id);
      }
    }
    claims_.add(std::move(proven));
  }

  const SchedulerState& state_;
  const GangPlanner& planner_;
  const AmPlacement& ams_;
  Claims& claims_;
  Holds& holds_;
  const PreemptionSettings& settings_;
  Trial trial_;
  Shortfall shortfall_;
  Millis now_ = state_.now();
  QueueDonors between_{state_, settings_};
  LeafDonors within_{state_, settings_};
  VictimPicker victims_{state_, claims_.notices(), trial_};
  NodeSearch search_{state_, planner_, ams_, between_, trial_, victims_};
  Amounts noticed_{state_.types()};                      ///< in this round
  std::map<const PartitionQueue*, Amounts> noticed_in_;  ///< the part of that for claims within each leaf
  std::vector<std::pair<ContainerId, Millis>> notices_;  ///< those that it has given or renewed
  std::unordered_map<const Ask*, std::int64_t> claimed_;
  std::vector<Slot> last_victims_;  ///< of the claim being renewed
  Millis cleared_at_ = now_;        ///< the earliest that all claims so far can be
  bool has_gang_am_ = false;        ///< among the claims
  PreemptionRound result_;
};

}  // namespace capsched::alloc
