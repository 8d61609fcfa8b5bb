// The order in which stock Hadoop's labels hand out containers, once one of them lends.
//
// Each node's heartbeat starts at most one container, so a label fills at the pace of its number of nodes.
// Only borrowing makes that pace matter: an ask may borrow once lenders have offered it as many heartbeats as
// the cluster has nodes since its last container at home, even if there is still room at home.
#pragma once

#include <algorithm>

#include "allocator/borrowing/borrowing.hpp"
#include "allocator/stock/head_of_line.hpp"

namespace capsched::alloc {

class LendingPace {
 public:
  LendingPace(const SchedulerState& state, const HeadOfLine& search, Borrowing& borrowing)
      : state_(state), search_(search), borrowing_(borrowing) {}

  /// The turn at the next heartbeat that starts anything. Those before it pass in no time.
  [[gnu::noinline]] Turn next_turn() {
    const auto& labels = state_.labels();
    auto label = labels.find(label_);
    // The label whose round has begun is asked twice, since it may have run out of heartbeats.
    for (std::size_t idle = 0; idle <= labels.size();) {
      bool missed = false;
      if (const Turn turn = turn_in_round(*label->second, missed); turn.ask != nullptr) return turn;
      idle = missed ? 0 : idle + 1;
      if (++label == labels.end()) label = labels.begin();
      label_ = label->first;
      beats_ = 0;
    }
    label_ = kNoLabel;
    return {};
  }

  /// The ask has taken the turn, on a node of that label.
  void follow_turn(const Ask& ask, const Partition& partition) {
    ++beats_;
    if (partition.label == kNoLabel) forget(ask);
  }

  void forget(const Ask& ask) { missed_.erase(ask); }

 private:
  Turn turn_in_round(const Partition& partition, bool& missed) {
    if (beats_ >= partition.totals->nodes) return {};
    const Turn turn = search_.turn_on(partition);
    if (turn.ask != nullptr || partition.lends_to == nullptr) return turn;
    const bool lends =
        borrowing_.may_lend(partition) && search_.explain(partition).cause != WaitCause::kStalled;
    return lends ? lend(partition, missed) : Turn{};
  }

  // Offers what is left of the lender's heartbeats in this round. Sets `missed` if an ask has let one pass.
  Turn lend(const Partition& lender, bool& missed) {
    std::int64_t nodes = 0;
    for (const auto& partition : state_.partitions()) nodes += partition->totals->nodes;
    while (beats_ < lender.totals->nodes) {
      AskList early;
      const Turn turn = borrowing_.turn_at(lender, [&](const Ask& ask) {
        const bool is_due = ++missed_[ask] >= nodes;
        if (!is_due) early.push_back(&ask);
        return is_due;
      });
      if (turn.ask != nullptr || early.empty()) return turn;
      missed = true;
      std::int64_t alike = lender.totals->nodes - ++beats_;
      for (const Ask* ask : early) alike = std::min(alike, nodes - missed_[*ask] - 1);
      for (const Ask* ask : early) missed_[*ask] += alike;
      beats_ += alike;
    }
    return {};
  }

  const SchedulerState& state_;
  const HeadOfLine& search_;
  Borrowing& borrowing_;
  LabelId label_ = kNoLabel;             // whose round it is
  std::int64_t beats_ = 0;               // how many of its nodes have had their heartbeat
  SideTable<Ask, std::int64_t> missed_;  // heartbeats of lenders
};

}  // namespace capsched::alloc
