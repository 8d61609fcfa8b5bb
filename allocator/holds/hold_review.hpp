// Says which gangs get room held, and for how long.
//
// A hold lasts for the wait that is expected, and a grace that doubles with each plan for the same gang. Then
// it is planned anew if it has drained at all, and else let go; the gang then rests twice as long as it held.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <set>

#include "allocator/holds/holds.hpp"
#include "allocator/holds/stalled_leaf.hpp"

namespace capsched::alloc {

class HoldReview {
 public:
  /// Whether preemption is clearing room for an ask.
  using IsClaimed = std::function<bool(const Ask&)>;

  HoldReview(const SchedulerState& state, const GangPlanner& planner, const AmPlacement& ams, Trials trials,
             const Lifetimes& lifetimes, Holds& holds)
      : state_(state), planner_(planner), ams_(ams), trials_(trials), lifetimes_(lifetimes), holds_(holds) {}

  [[nodiscard]] bool any_gang_waits() const { return !gangs_.empty(); }

  [[nodiscard]] static bool knows(const Ask& ask) { return *ask.may_get_hold; }

  /// The ask is to be treated as a gang, or its count or terms may have changed.
  void follow(const Ask& ask) {
    const Hold* hold = holds_.find(ask);
    if (ask.counts->count == 0 || (hold != nullptr && ask.pending() > 0 && ask.batch() != hold->containers))
      forget(ask);
    if (ask.counts->count == 0) return;
    if (state_.settings().patience > 0 && !std::exchange(ask.may_get_hold.edit(), true))
      gangs_.emplace(ask.serial, Gang{&ask});
    follow_change();
  }

  /// Its wait is over, or it is no longer the same. Returns whether it had a hold.
  bool forget(const Ask& ask) {
    ask.may_get_hold.edit() = false;
    return gangs_.erase(ask.serial) > 0 && holds_.cancel(ask);
  }

  /// A gang that waits may have become able to start.
  void follow_change() { has_changed_ = true; }

  /// The ask has won a turn on that label.
  [[gnu::noinline]] void follow_turn(const Ask& winner, const Partition& partition) {
    labels_[partition].winner = &winner;
  }

  /// Call it at the end of each decision; `is_last` if nothing more fits. Returns whether review() is due.
  bool end_decision(bool is_last) {
    bool is_due = next_time() <= state_.now();
    for (const auto& partition : state_.partitions()) {
      Label* label = labels_.find(*partition);
      const Ask* winner = label != nullptr ? std::exchange(label->winner, nullptr) : nullptr;
      if (winner == nullptr || label->next_look > state_.now() || !lifetimes_.longest_on(*partition))
        continue;
      label->next_look = after(state_.now(), patience());
      is_due |= mark_overtaken(*winner, *partition, is_last);
    }
    return is_due;
  }

  /// Renews or ends the holds that have run out, and makes new ones. No node may be reserved meanwhile.
  void review(const IsClaimed& is_claimed) {
    has_changed_ = false;
    next_review_ = after(state_.now(), patience());
    AskList run_out;
    for (const Hold& hold : holds_.all()) {
      if (hold.until <= state_.now()) run_out.push_back(hold.ask);
    }
    for (const Ask* ask : run_out) renew(gangs_.at(ask->serial));
    std::vector<Gang*> due;
    for (auto& [serial, gang] : gangs_) {
      const bool is_new = !gang.since;
      gang.since = gang.since.value_or(state_.now());
      has_changed_ |= is_new || !has_waited(gang);
      const bool overtaken = std::exchange(gang.overtaken, false);
      if (may_get_hold(gang) && (overtaken || lacks_only_its_share(*gang.ask)) && !is_claimed(*gang.ask))
        due.push_back(&gang);
    }
    std::ranges::sort(due, [](const Gang* a, const Gang* b) {
      const LabelId first = a->ask->partition().label;
      const LabelId second = b->ask->partition().label;
      return first != second ? first < second : comes_before(a->ask, b->ask);
    });
    std::size_t plans = 0;
    for (Gang* gang : due) {
      if (!may_hold_more(*gang->ask) || plans++ >= kPlansPerReview) continue;
      if (!plan(*gang))
        gang->rest_until =
            after(state_.now(), times(patience(), 1 << std::min(gang->failures++, kMostFailures)));
    }
  }

  /// As turn_past_share(), in the first leaf that has one.
  [[nodiscard]] Turn turn_in_stalled_leaf() const {
    std::set<const PartitionQueue*> seen;
    for (const auto& [serial, gang] : gangs_) {
      if (!has_waited(gang) || !wants_room(*gang.ask) || !seen.insert(&gang.ask->leaf()).second) continue;
      if (const Turn turn = turn_past_share(state_, *gang.ask); turn.ask != nullptr) return turn;
    }
    return {};
  }

  /// Of the next review; kUnlimited if none is needed.
  [[nodiscard]] Millis next_time() const {
    if (gangs_.empty()) return kUnlimited;
    Millis next = has_changed_ ? std::max(next_review_, state_.now()) : kUnlimited;
    for (const Hold& hold : holds_.all()) next = std::min(next, hold.until);
    return next;
  }

  void audit(Audit& audit) const {
    std::size_t waiting = 0;
    audit.asks([&](const Ask& ask) {
      waiting += gangs_.count(ask.serial);
      audit.expect(knows(ask) == gangs_.contains(ask.serial), "its place among the gangs that wait");
    });
    audit.expect(waiting == gangs_.size(), "the list of gangs that wait");
  }

 private:
  struct Gang {
    const Ask* ask = nullptr;
    std::optional<Millis> since;  // the first review that it waited at
    bool overtaken = false;
    int plans = 0;
    int failures = 0;  // plans that found no place
    Millis rest_until = std::numeric_limits<Millis>::min();
  };
  struct Label {
    const Ask* winner = nullptr;  // the last of this decision
    Millis next_look = std::numeric_limits<Millis>::min();
  };

  // Each takes time for all containers.
  static constexpr std::size_t kPlansPerReview = 4;
  // A gang that finds no place waits at most 2 to this power times the starvation threshold for its next try.
  static constexpr int kMostFailures = 4;
  static constexpr int kMostDoublings = 32;
  // After so many, or a gang above its queue's guarantee would lose its room to preemption for ever.
  static constexpr int kYieldingPlans = 2;

  Millis patience() const { return state_.settings().patience; }

  bool has_waited(const Gang& gang) const {
    return gang.since && after(*gang.since, patience()) <= state_.now();
  }

  bool may_get_hold(const Gang& gang) const {
    return has_waited(gang) && wants_room(*gang.ask) && !gang.ask->is_backing_off() &&
           holds_.find(*gang.ask) == nullptr;
  }

  // A gang's turn has come if the winner comes after it, or if those before it leave room unused.
  bool mark_overtaken(const Ask& winner, const Partition& partition, bool is_last) {
    const bool borrows = &winner.partition() != &partition;
    const bool is_room_left = is_last && !partition.open_nodes().empty() &&
                              has_room(state_, *partition.open_nodes().front().item, winner.size);
    bool any = false;
    for (auto& [serial, gang] : gangs_) {
      const Ask& ask = *gang.ask;
      if (&ask.partition() != &partition || &ask == &winner || gang.rest_until > state_.now() ||
          !may_get_hold(gang))
        continue;
      gang.overtaken = (borrows || is_room_left || comes_before(&ask, &winner)) &&
                       competes_with(ask, winner) && may_hold_more(ask);
      any |= gang.overtaken;
    }
    return any;
  }

  // Under a limit that the winner does not share, the gang must have room now.
  bool competes_with(const Ask& ask, const Ask& winner) const {
    const std::optional<QueueRefusal> refusal = queue_refusal(ask, ask.batch());
    if (refusal && refusal->queue->parent != nullptr && !winner.leaf().lies_in(*refusal->queue)) return false;
    return &winner.user() == &ask.user() ||
           !(passes_user_ceiling(state_, ask, ask.batch() - 1) || over_user_limit(state_, ask.user()));
  }

  // Users who wait count as active, so gangs could keep each other's shares too low for ever.
  bool lacks_only_its_share(const Ask& ask) const {
    return ask.batch() > 1 && ask.leaf().terms.minimum_percent < 100 && limits_could_allow(state_, ask) &&
           !over_user_limit(state_, ask.user()) && user_refusal(state_, ask, ask.batch()) &&
           planner_.fit(ask).containers >= ask.batch();
  }

  bool may_hold_more(const Ask& ask) const {
    const auto share = [&](const Ask& gang, std::int64_t containers) {
      return state_.calculator().dominant_share(gang.size, ask.partition().total()) *
             static_cast<double>(containers);
    };
    double held = 0;
    for (const Hold& hold : holds_.all())
      held += &hold.ask->partition() == &ask.partition() ? share(*hold.ask, hold.containers) : 0;
    return held == 0 || (held + share(ask, ask.batch())) * kKeptOneIn <= 1;
  }

  bool plan(Gang& gang) {
    const Ask& ask = *gang.ask;
    const Millis first_grace = times(patience(), kThresholdsPerLapse);
    std::optional<Clearing> clearing =
        ClearingSearch(state_, planner_, ams_, trials_, ask)
            .run(Lifetimes::Forecast(lifetimes_, ask.partition(), first_grace));
    if (!clearing) return false;
    const Millis grace =
        std::min(times(first_grace, std::int64_t{1} << std::min(gang.plans++, kMostDoublings)),
                 after(first_grace, lifetimes_.longest_on(ask.partition()).value_or(0)));
    const Millis until = after(after(state_.now(), clearing->wait), grace);
    holds_.hold(ask, std::move(*clearing), until, gang.plans > kYieldingPlans);
    return true;
  }

  void renew(Gang& gang) {
    const Ask& ask = *gang.ask;
    const Hold& hold = *holds_.find(ask);
    const Millis held_for = std::max<Millis>(state_.now() - hold.since, 0);
    const bool has_drained = holds_.lack_of(hold) < hold.lack;
    holds_.set_lifted(ask, true);
    if (has_drained && wants_room(ask) && plan(gang)) return;
    holds_.cancel(ask);
    gang.rest_until = after(state_.now(), times(held_for, 2));
  }

  const SchedulerState& state_;
  const GangPlanner& planner_;
  const AmPlacement& ams_;
  Trials trials_;
  const Lifetimes& lifetimes_;
  Holds& holds_;
  std::map<std::uint64_t, Gang> gangs_;  // those with a count, by their ask's serial
  SideTable<Partition, Label> labels_;
  bool has_changed_ = false;  // since the last review
  Millis next_review_ = std::numeric_limits<Millis>::min();
};

}  // namespace capsched::alloc
