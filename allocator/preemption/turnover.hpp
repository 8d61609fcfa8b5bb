// The rate at which each leaf's containers end by themselves, and the asks that are left to wait for that.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "allocator/base/saturating.hpp"
#include "allocator/state/scheduler_state.hpp"

namespace capsched::alloc {

/// It keeps nothing until the first round.
class Turnover {
 public:
  explicit Turnover(const SchedulerState& state) : state_(state) {}

  [[nodiscard]] bool is_in_use() const { return round_ > 0; }

  [[gnu::noinline]] void follow_end(const PartitionQueue& leaf, const Amounts& size) {
    Leaf& seen = leaves_[leaf];
    if (!std::exchange(seen.has_changed, true)) changed_.push_back(&leaf);
    seen.freed += state_.calculator().dominant_share(size, leaf.partition->total());
  }

  /// Call it before the queues' records go.
  void forget_queues() {
    leaves_.clear();
    changed_.clear();
  }

  void begin_round(Millis horizon) {
    ++round_;
    horizon_ = horizon;
    for (const PartitionQueue* leaf : changed_) {
      Leaf& seen = leaves_[*leaf];
      seen = {faded(seen) + seen.freed, state_.now()};
    }
    changed_.clear();
    std::erase_if(waits_, [&](const auto& wait) { return wait.second.round + 1 < round_; });
  }

  /// The share of its label that the leaf is expected to free within the horizon.
  [[nodiscard]] double expected_of(const PartitionQueue& leaf) const {
    return faded(leaves_.of(leaf)) / kHorizonsSeen;
  }

  /// The ask could preempt in this round. Returns whether it is overdue: it has once gone for the whole
  /// horizon without a container, in the rounds that have found it entitled without a break.
  bool note_entitled(const Ask& ask) {
    Waited& waited = waits_.try_emplace(ask.serial, Waited{state_.now()}).first->second;
    if (std::exchange(waited.round, round_) == round_) return waited.is_overdue;
    if (std::exchange(waited.pending, ask.pending()) > ask.pending()) waited.since = state_.now();
    waited.is_deferred = false;
    return waited.is_overdue |= after(waited.since, horizon_) <= state_.now();
  }

  /// For one of those.
  void defer(const Ask& ask) { waits_[ask.serial].is_deferred = true; }

  /// kAwaitingTurnover, if the last round has left the ask to wait.
  [[nodiscard]] std::optional<Wait> explain(const Ask& ask) const {
    const auto found = waits_.find(ask.serial);
    if (found == waits_.end() || found->second.round != round_ || !found->second.is_deferred)
      return std::nullopt;
    return Wait{.cause = WaitCause::kAwaitingTurnover, .limit = after(found->second.since, horizon_)};
  }

 private:
  struct Leaf {
    double recent = 0;  // what it has freed, faded with time
    Millis at = 0;      // when that was so
    double freed = 0;   // since the last round
    bool has_changed = false;
  };
  struct Waited {
    Millis since = 0;
    std::uint64_t round = 0;  // the last that found it entitled
    bool is_deferred = false;
    bool is_overdue = false;
    std::int64_t pending = 0;
  };

  // The time constant of the fading. Containers tend to end in waves, which a shorter one would follow.
  static constexpr double kHorizonsSeen = 3;

  double faded(const Leaf& seen) const {
    if (horizon_ == 0 || seen.recent == 0) return 0;
    const double elapsed = std::max(static_cast<double>(state_.now()) - static_cast<double>(seen.at), 0.0);
    return seen.recent * std::exp(-elapsed / static_cast<double>(horizon_) / kHorizonsSeen);
  }

  const SchedulerState& state_;
  SideTable<PartitionQueue, Leaf> leaves_;
  std::vector<const PartitionQueue*> changed_;
  std::unordered_map<std::uint64_t, Waited> waits_;  // by the ask's serial
  std::uint64_t round_ = 0;
  Millis horizon_ = 0;
};

}  // namespace capsched::alloc
