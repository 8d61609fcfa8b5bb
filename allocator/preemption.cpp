#include "allocator/preemption.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "allocator/apps.hpp"
#include "allocator/decisions.hpp"
#include "allocator/demand_index.hpp"
#include "allocator/gang.hpp"
#include "allocator/ledger.hpp"
#include "allocator/preemption_between.hpp"
#include "allocator/preemption_search.hpp"
#include "allocator/preemption_within.hpp"
#include "allocator/rules.hpp"
#include "allocator/validate.hpp"

namespace capsched::alloc {
namespace {

// Claims keep their nodes from round to round, but each round proves them again, in order, in one trial. So
// the victims of a claim are killed only if it, and all claims before it, fit at that very moment.
class Round {
 public:
  Round(Books& books, Millis now, const PreemptionSettings& settings)
      : books_(books),
        now_(now),
        settings_(settings),
        between_(books, settings),
        within_(books, settings),
        trial_(books),
        search_(books, trial_),
        noticed_(books.shares.types()),
        cleared_at_(now) {}

  PreemptionRound run() && {
    std::vector<Claim> old = std::exchange(books_.claims.open, {});
    books_.claims.open.reserve(old.size());
    if (!settings_.observe_only && may_give_notice()) {
      for (Claim& claim : old) renew(std::move(claim));
    }
    if (may_give_notice() && between_.any_excess()) claim_guarantees();
    if (may_give_notice() && settings_.within_leaves) claim_within_leaves();
    // Claims may have been put off.
    if (!result_.notices.empty() && !may_give_notice()) come_back(after(now_, 1));
    trial_.undo(0);
    if (settings_.observe_only) {
      books_.claims.open.clear();
      notices_.clear();
      result_.next.reset();
    }
    result_.held.reserve(books_.claims.open.size());
    for (const Claim& claim : books_.claims.open) result_.held.push_back({claim.app, claim.ask, claim.nodes});
    for (const Victim& victim : result_.kills) release(books_, books_.containers.find(victim.container.id));
    for (const auto& [id, kill_at] : books_.claims.notices) {
      if (!notices_.contains(id) && books_.containers.find(id) != kNoSlot) result_.reprieved.push_back(id);
    }
    books_.claims.notices = std::move(notices_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool may_give_notice() const {
    return books_.shares.dominant_share(noticed_, books_.cluster_total) < settings_.share_per_round;
  }

  [[nodiscard]] bool may_give_notice(Ground ground, const QueueLane& leaf) const {
    const auto noticed = ground == Ground::kLeafOrder ? noticed_in_.find(&leaf) : noticed_in_.end();
    return may_give_notice() &&
           (noticed == noticed_in_.end() || within_.may_give_notice(leaf, noticed->second));
  }

  // A gang's later containers depend on where the earlier ones are, so they are claimed once those run.
  [[nodiscard]] bool deserves_room(const Ask& ask, Donors& donors) const {
    const auto found = claimed_.find(&ask);
    const std::int64_t claimed = found == claimed_.end() ? 0 : found->second;
    if (claimed >= ask.pending() || ask.forming != kNoSlot || trial_.has_given(*ask.app)) return false;
    if (claimed > 0 && (follows_topology(ask) || (ask.gang && ask.held < ask.gang->min))) return false;
    for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent) {
      if (!lane->accessible) return false;
    }
    return table_has_room(books_, ask.batch()) && donors.entitles(ask);
  }

  void renew(Claim claim) {
    Donors& donors = claim.ground == Ground::kGuarantee ? static_cast<Donors&>(between_) : within_;
    Ask* ask = wanting_ask(books_, claim);
    if (ask == nullptr || !deserves_room(*ask, donors)) return;
    trial_.begin(*ask, donors);
    // A gang's nodes would each go through all of its victims.
    last_victims_.clear();
    for (const ContainerId id : claim.victims) {
      const Slot slot = books_.containers.find(id);
      if (slot != kNoSlot && claim.nodes.size() == 1) last_victims_.push_back(slot);
    }
    if (const auto victims = trial_.place(nodes_of(books_, claim), donors.worst_harm(), last_victims_))
      pursue(std::move(claim), *ask, *victims);
  }

  // Returns whether the ask has got one more claim.
  bool try_claim(Ask& ask, Donors& donors) {
    const Trial::Mark start = trial_.mark();
    const std::optional<Eviction> found =
        deserves_room(ask, donors) ? search_.find(ask, donors) : std::nullopt;
    if (!found) return false;
    // A leaf may use up what its victims leave over, but has to wait its turn for other free room.
    if (found->victims.empty() && donors.ground() == Ground::kLeafOrder &&
        within_.has_grown(*ask.lane->user->leaf)) {
      trial_.undo(start);
      return false;
    }
    pursue(make_claim(books_, ask, donors.ground(), found->nodes), ask, found->victims);
    return true;
  }

  void add_asks(App& app, const QueueLane& leaf, std::vector<Ask*>& asks) const {
    if (!app.runnable || app.asking == 0) return;
    for (auto& [key, ask] : app.asks) {
      if (ask.pending() > 0 && ask.parked_in != &books_.backing_off && ask.lane->user->leaf == &leaf)
        asks.push_back(&ask);
    }
  }

  // The asks that lack containers within the leaf's guarantee, the last in the leaf's order first.
  [[nodiscard]] std::vector<Ask*> starved_asks(const QueueLane& leaf) const {
    std::vector<Ask*> asks;
    Amounts guarantee = leaf.used;
    for (std::size_t type = 0; type < books_.shares.counted(); ++type)
      guarantee[type] = std::max(guarantee[type], guarantee_of(leaf, type));
    if (leaf.partition->sizes.fitting(guarantee, leaf.used) == 0) return asks;
    for (const auto& [id, app] : leaf.queue->apps) add_asks(*app, leaf, asks);
    std::erase_if(asks, [&](const Ask* ask) { return !within_guarantee(books_, leaf, *ask); });
    std::stable_sort(asks.begin(), asks.end(),
                     [](const Ask* a, const Ask* b) { return a->app->rank() < b->app->rank(); });
    std::reverse(asks.begin(), asks.end());
    return asks;
  }

  // The least served leaf gets the next claim.
  void claim_guarantees() {
    std::map<std::pair<Rank, LabelId>, std::vector<Ask*>> turns;
    const auto line_up = [&](std::vector<Ask*> asks) {
      if (asks.empty()) return;
      const QueueLane& leaf = *asks.back()->lane->user->leaf;
      turns[{leaf.rank, leaf.partition->label}] = std::move(asks);
    };
    for (const Queue& queue : books_.queues) {
      if (!queue.leaf) continue;
      for (const QueueLane* leaf : queue.lanes) line_up(starved_asks(*leaf));
    }
    while (!turns.empty() && may_give_notice()) {
      std::vector<Ask*> asks = std::move(turns.extract(turns.begin()).mapped());
      while (!asks.empty() && !try_claim(*asks.back(), between_)) asks.pop_back();
      line_up(std::move(asks));
    }
  }

  void claim_within(const QueueLane& leaf) {
    std::map<LeafDonors::Turn, std::vector<Ask*>> turns;
    const auto line_up = [&](std::vector<Ask*> asks) {
      if (!asks.empty()) turns[within_.turn_of(*asks.back()->app)].swap(asks);
    };
    for (const auto& [id, app] : leaf.queue->apps) {
      std::vector<Ask*> asks;
      add_asks(*app, leaf, asks);
      std::reverse(asks.begin(), asks.end());
      line_up(std::move(asks));
    }
    while (!turns.empty() && may_give_notice(Ground::kLeafOrder, leaf)) {
      std::vector<Ask*> asks = std::move(turns.extract(turns.begin()).mapped());
      while (!asks.empty() && !try_claim(*asks.back(), within_)) asks.pop_back();
      line_up(std::move(asks));
    }
    if (!turns.empty()) come_back(after(now_, 1));
  }

  void claim_within_leaves() {
    for (const Queue& queue : books_.queues) {
      for (const QueueLane* lane : queue.lanes) {
        if (within_.is_contested(*lane)) claim_within(*lane);
      }
    }
  }

  void come_back(Millis at) { result_.next = std::min(at, result_.next.value_or(at)); }

  // Returns the earliest that the container can be killed, which is never in the round of its notice.
  Millis give_notice(Slot slot, const Claim& claim) {
    const Container& container = books_.containers[slot];
    const auto given = books_.claims.notices.find(container.id);
    if (given != books_.claims.notices.end()) return notices_[container.id] = given->second;
    const Millis kill_at = after(now_, settings_.wait_before_kill);
    const QueueLane& leaf = *container.payer->leaf;
    if (!may_give_notice(claim.ground, leaf)) {
      come_back(after(now_, 1));
      return after(kill_at, 1);
    }
    notices_[container.id] = kill_at;
    noticed_.add(size_of(container));
    if (claim.ground == Ground::kLeafOrder)
      noticed_in_.try_emplace(&leaf, books_.shares.types()).first->second.add(size_of(container));
    result_.notices.push_back({describe(container), claim.app, claim.ask, kill_at});
    return std::max(kill_at, after(now_, 1));
  }

  void pursue(Claim claim, const Ask& ask, const std::vector<Slot>& victims) {
    claimed_[&ask] += ask.batch();
    Millis due = now_;
    for (const Slot slot : victims) due = std::max(due, give_notice(slot, claim));
    // Nothing is killed for an ask that the host is turning down.
    if (!victims.empty() && ask.parked_in == &books_.backing_off) due = std::max(due, after(now_, 1));
    if (due > now_) come_back(due);
    claim.due = cleared_at_ = std::max(cleared_at_, due);
    claim.stage = victims.empty() ? Claim::Stage::kWaiting : Claim::Stage::kEvicting;
    claim.victims.clear();
    for (const Slot slot : victims) claim.victims.push_back(books_.containers[slot].id);
    if (cleared_at_ == now_ && !settings_.observe_only) clear(claim, victims);
    books_.claims.ready |= claim.stage != Claim::Stage::kEvicting;
    books_.claims.open.push_back(std::move(claim));
  }

  void clear(Claim& claim, const std::vector<Slot>& victims) {
    claim.stage = Claim::Stage::kCleared;
    claim.victims.clear();
    for (const Slot slot : victims) {
      const Container& container = books_.containers[slot];
      result_.kills.push_back({describe(container), claim.app, claim.ask, notices_[container.id]});
      notices_.erase(container.id);
    }
  }

  Books& books_;
  Millis now_;
  const PreemptionSettings& settings_;
  QueueDonors between_;
  LeafDonors within_;
  Trial trial_;
  VictimSearch search_;
  Amounts noticed_;                                 ///< in this round
  std::map<const QueueLane*, Amounts> noticed_in_;  ///< the part of that for claims within each leaf
  std::map<ContainerId, Millis> notices_;           ///< those that hold after it
  std::unordered_map<const Ask*, std::int64_t> claimed_;
  std::vector<Slot> last_victims_;  ///< of the claim being renewed
  Millis cleared_at_;               ///< the earliest that all claims so far can be
  PreemptionRound result_;
};

Result<void> validate_leaves(const Books& books, const std::vector<QueueId>& leaves, std::string_view role) {
  for (const QueueId leaf : leaves) {
    if (index_of(leaf) >= books.queues.size() || !books.queues[index_of(leaf)].leaf)
      return invalid_call(fmt::format("the {} queue {} is not a leaf", role, index_of(leaf)));
  }
  return {};
}

}  // namespace

Result<void> validate(const Books& books, const PreemptionSettings& settings) {
  if (settings.wait_before_kill < 0 || !(settings.share_per_round >= 0) || !(settings.dead_zone >= 0))
    return invalid_call("preemption's wait, share per round and dead zone must each be 0 or more");
  if (const std::optional<LeafPreemption>& within = settings.within_leaves) {
    if (!(within->minimum_usage >= 0) || !(within->share_per_round >= 0))
      return invalid_call("the minimum usage and share per round within a leaf must each be 0 or more");
    if (auto valid = validate_leaves(books, within->exempt_leaves, "exempt"); !valid) return valid;
  }
  return validate_leaves(books, settings.protected_leaves, "protected");
}

PreemptionRound preempt(Books& books, Millis now, const PreemptionSettings& settings) {
  refresh(books);
  free_held_room(books);
  wake_unblocked(books);
  std::erase_if(books.claims.proposed,
                [&](const auto& entry) { return find_proposal(books, entry.first) == kNoSlot; });
  PreemptionRound round = Round(books, now, settings).run();
  hold_room(books);
  return round;
}

}  // namespace capsched::alloc
