#include "allocator/preemption.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <utility>

#include "allocator/apps.hpp"
#include "allocator/decisions.hpp"
#include "allocator/demand_index.hpp"
#include "allocator/gang.hpp"
#include "allocator/ledger.hpp"
#include "allocator/preemption_search.hpp"
#include "allocator/rules.hpp"
#include "allocator/validate.hpp"

namespace capsched::alloc {
namespace {

Millis later_by(Millis now, Millis delay) {
  return std::min(now, std::numeric_limits<Millis>::max() - delay) + delay;
}

// Claims keep their nodes from round to round, but each round proves them again, in order, in one trial. So
// the victims of a claim are killed only if it, and all claims before it, fit at that very moment.
class Round {
 public:
  Round(Books& books, Millis now, const PreemptionSettings& settings)
      : books_(books),
        now_(now),
        settings_(settings),
        trial_(books, settings),
        noticed_(books.shares.types()) {}

  PreemptionRound run() && {
    std::vector<Claim> old = std::exchange(books_.claims.open, {});
    if (!settings_.observe_only) {
      for (Claim& claim : old) renew(std::move(claim));
    }
    if (may_give_notice() && trial_.any_excess()) make_claims();
    trial_.undo(0);
    if (settings_.observe_only) {
      books_.claims.open.clear();
      notices_.clear();
      result_.next.reset();
    }
    for (const Victim& victim : result_.kills) release(books_, books_.containers.find(victim.container.id));
    for (const auto& [id, kill_at] : books_.claims.notices) {
      if (!notices_.contains(id) && books_.containers.find(id) != kNoSlot) result_.reprieved.push_back(id);
    }
    books_.claims.notices = std::move(notices_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool may_give_notice() const {
    return books_.shares.dominant(noticed_, books_.cluster_total) < settings_.share_per_round;
  }

  // A gang's later containers depend on where the earlier ones are, so they are claimed once those run.
  [[nodiscard]] bool deserves_room(const Ask& ask) const {
    const auto found = claimed_.find(&ask);
    const std::int64_t claimed = found == claimed_.end() ? 0 : found->second;
    if (claimed >= ask.pending() || ask.forming != kNoSlot) return false;
    if (claimed > 0 && (follows_topology(ask) || ask.batch() > 1)) return false;
    const QueueLane& leaf = *ask.lane->user->leaf;
    if (!within_guarantee(books_, leaf, ask, ask.batch()) || !table_has_room(books_, ask.batch()))
      return false;
    for (const QueueLane* lane = &leaf; lane != nullptr; lane = lane->parent) {
      if (!lane->accessible) return false;
    }
    const std::optional<QueueRefusal> refusal = queue_refusal(ask, ask.batch());
    return !(refusal && refusal->lane == &leaf) && !user_refusal(books_, ask, ask.batch());
  }

  void renew(Claim claim) {
    Ask* ask = wanting_ask(books_, claim);
    if (ask == nullptr || !deserves_room(*ask)) return;
    trial_.begin(*ask, ask->batch());
    for (const Harm harm : kHarms) {
      if (const auto victims = trial_.place(nodes_of(books_, claim), harm))
        return pursue(std::move(claim), *ask, *victims);
    }
  }

  // Each leaf's asks that lack containers within its guarantee, in the leaf's order.
  [[nodiscard]] std::map<const QueueLane*, std::deque<Ask*>> starved_asks() const {
    std::map<const QueueLane*, std::deque<Ask*>> asks;
    for (const auto& [id, app] : books_.apps) {
      if (!app->runnable || app->asking == 0) continue;
      for (auto& [key, ask] : app->asks) {
        if (ask.pending() == 0 || ask.parked_in == &books_.backing_off) continue;
        const QueueLane* leaf = ask.lane->user->leaf;
        if (within_guarantee(books_, *leaf, ask, ask.batch())) asks[leaf].push_back(&ask);
      }
    }
    for (auto& [leaf, wanting] : asks) {
      std::stable_sort(wanting.begin(), wanting.end(),
                       [](const Ask* a, const Ask* b) { return a->app->rank() < b->app->rank(); });
    }
    return asks;
  }

  // The least served leaf gets the next claim.
  void make_claims() {
    auto asks = starved_asks();
    std::map<std::pair<Rank, LabelId>, const QueueLane*> turns;
    const auto line_up = [&](const QueueLane* leaf) { turns[{leaf->rank, leaf->partition->label}] = leaf; };
    for (const auto& [leaf, wanting] : asks) line_up(leaf);
    VictimSearch search(books_, trial_);
    while (!turns.empty() && may_give_notice()) {
      const QueueLane* leaf = turns.extract(turns.begin()).mapped();
      std::deque<Ask*>& wanting = asks[leaf];
      Ask& ask = *wanting.front();
      const std::optional<Eviction> found = deserves_room(ask) ? search.find(ask) : std::nullopt;
      if (found) {
        pursue(make_claim(books_, ask, found->nodes), ask, found->victims);
      } else {
        wanting.pop_front();
      }
      if (!wanting.empty()) line_up(leaf);
    }
    if (!turns.empty()) come_back(later_by(now_, 1));
  }

  void come_back(Millis at) { result_.next = std::min(at, result_.next.value_or(at)); }

  // Returns when the container may be killed. It never is in the round of its notice.
  Millis give_notice(Slot slot, const Claim& claim) {
    const Container& container = books_.containers[slot];
    const auto given = books_.claims.notices.find(container.id);
    if (given != books_.claims.notices.end()) return notices_[container.id] = given->second;
    if (may_give_notice()) {
      const Millis kill_at = notices_[container.id] = later_by(now_, settings_.wait_before_kill);
      noticed_.add(size_of(container));
      result_.notices.push_back({describe(container), claim.app, claim.ask, kill_at});
      if (kill_at > now_) return kill_at;
    }
    come_back(later_by(now_, 1));
    return std::numeric_limits<Millis>::max();
  }

  void pursue(Claim claim, const Ask& ask, const std::vector<Slot>& victims) {
    claimed_[&ask] += ask.batch();
    Millis due = now_;
    for (const Slot slot : victims) due = std::max(due, give_notice(slot, claim));
    // Nothing is killed for an ask that the host is turning down.
    if (!victims.empty() && ask.parked_in == &books_.backing_off) due = std::max(due, later_by(now_, 1));
    if (due > now_) come_back(due);
    all_cleared_ = all_cleared_ && due == now_ && !settings_.observe_only;
    claim.stage = victims.empty() ? Claim::Stage::kWaiting : Claim::Stage::kEvicting;
    if (all_cleared_) {
      claim.stage = Claim::Stage::kCleared;
      for (const Slot slot : victims) {
        const Container& container = books_.containers[slot];
        result_.kills.push_back({describe(container), claim.app, claim.ask, notices_[container.id]});
        notices_.erase(container.id);
      }
    }
    books_.claims.ready |= claim.stage != Claim::Stage::kEvicting;
    books_.claims.open.push_back(std::move(claim));
  }

  Books& books_;
  Millis now_;
  const PreemptionSettings& settings_;
  Trial trial_;
  Amounts noticed_;                        ///< in this round
  std::map<ContainerId, Millis> notices_;  ///< those that hold after it
  std::map<const Ask*, std::int64_t> claimed_;
  bool all_cleared_ = true;
  PreemptionRound result_;
};

}  // namespace

Result<void> validate(const Books& books, const PreemptionSettings& settings) {
  if (settings.wait_before_kill < 0 || !(settings.share_per_round >= 0) || !(settings.dead_zone >= 0))
    return invalid_call("preemption's wait, share per round and dead zone must each be 0 or more");
  for (const QueueId leaf : settings.protected_leaves) {
    if (index_of(leaf) >= books.queues.size() || !books.queues[index_of(leaf)].leaf)
      return invalid_call(fmt::format("the protected queue {} is not a leaf", index_of(leaf)));
  }
  return {};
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
