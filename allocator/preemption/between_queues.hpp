// Preemption between queues: leaves over their guarantee give to those that stay within theirs.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

#include "allocator/preemption/donors.hpp"
#include "allocator/state/guarantees.hpp"
#include "capsched/preemption.hpp"

namespace capsched::alloc {

class QueueDonors final : public Donors {
 public:
  QueueDonors(const SchedulerState& state, const PreemptionSettings& settings)
      : state_(state),
        dead_zone_(settings.dead_zone),
        protected_(state.queues().size()),
        excess_(state.leaves()),
        verdicts_(state.queues().size()) {
    for (const QueueId leaf : settings.protected_leaves) protected_[index_of(leaf)] = true;
    std::erase_if(excess_, [&](const PartitionQueue* leaf) { return !has_excess(*leaf); });
    for (const PartitionQueue* leaf : excess_) verdicts_[index_of(leaf->id())].had_excess = true;
  }

  /// Whether the leaf is unprotected, and over its guarantee by more than the dead zone.
  [[nodiscard]] bool has_excess(const PartitionQueue& leaf) const {
    return !protected_[index_of(leaf.id())] && exceeds_guarantee(state_, leaf, dead_zone_);
  }
  /// Those that had at the start.
  [[nodiscard]] const std::vector<const PartitionQueue*>& with_excess() const { return excess_; }

  /// The higher gives first. Priorities count only within a leaf, so the lowest of each leaf are equal.
  static std::uint64_t order_of(const App& app) {
    const auto& priorities = app.user->queue->priorities;
    if (priorities.size() == 1) return kLastRank;
    return kLastRank -
           static_cast<std::uint64_t>(std::distance(priorities.begin(), priorities.find(app.priority)));
  }

  [[nodiscard]] Ground ground() const override { return Ground::kGuarantee; }
  [[nodiscard]] Harm worst_harm() const override { return Harm::kApplication; }

  bool entitles(const Ask& ask) override {
    const PartitionQueue& leaf = ask.leaf();
    if (!within_guarantee(state_, leaf, ask)) return false;
    const std::optional<QueueRefusal> refusal = queue_refusal(ask, ask.batch());
    return !(refusal && refusal->queue == &leaf) && !user_refusal(state_, ask, ask.batch());
  }

  // A parent that the placement takes over its guarantee has to find the room among its own children.
  void begin(const Ask& ask) override {
    ++claims_;
    scope_ = claimant_ = &ask.leaf();
    for (const PartitionQueue* queue = claimant_; queue != nullptr; queue = queue->parent)
      verdicts_[index_of(queue->id())].on_path_of = claims_;
    while (scope_->parent != nullptr && within_guarantee(state_, *scope_, ask)) scope_ = scope_->parent;
  }

  [[nodiscard]] Kind kind() const override { return {claimant_->parent, index_of(scope_->id())}; }

  std::vector<const PartitionQueue*> leaves() override {
    Amounts least(state_.types());
    for (std::size_t type = 0; type < least.size(); ++type) least[type] = 1;
    std::vector<const PartitionQueue*> leaves;
    for (const PartitionQueue* leaf : excess_) {
      if (leaf->partition == claimant_->partition && gives(*leaf) && keeps_guarantees(*leaf, least))
        leaves.push_back(leaf);
    }
    return leaves;
  }

  void add_apps(const PartitionQueue& leaf, std::vector<const App*>& apps) override {
    for (const PartitionUser* user : leaf.users) {
      for (const App* app : user->user->apps) __builtin_prefetch(&app->usage);
      std::ranges::copy_if(user->user->apps, std::back_inserter(apps), &App::has_containers);
    }
  }

  bool still_gives(const App& app) override {
    return gives(*claimant_->partition->queues[index_of(app.user->queue->id)]);
  }
  bool gives(const Container& container) override { return gives(*container.user->leaf); }
  [[nodiscard]] bool may_ever_give(const Container& container) const override {
    return verdicts_[index_of(container.user->leaf->id())].had_excess;
  }
  [[nodiscard]] bool can_spare(const Container& container, const Amounts& taken) const override {
    return keeps_guarantees(*container.user->leaf, taken);
  }
  [[nodiscard]] Order order(const Container& container) const override {
    return {order_of(*container.ask->app), 0, 0};
  }

 private:
  struct Verdict {
    std::uint64_t claim = 0;  ///< `gives` holds while this is `claims_`
    bool gives = false;
    bool had_excess = false;       ///< on some label, at the start
    std::uint64_t on_path_of = 0;  ///< the last claim from its subtree
  };

  bool gives(const PartitionQueue& leaf) {
    if (leaf.partition != claimant_->partition) return has_excess(leaf);
    Verdict& verdict = verdicts_[index_of(leaf.id())];
    if (std::exchange(verdict.claim, claims_) != claims_)
      verdict.gives = &leaf != claimant_ && has_excess(leaf) && leaf.lies_in(*scope_);
    return verdict.gives;
  }

  bool has_claimant(const PartitionQueue& queue) const {
    return queue.partition == claimant_->partition && verdicts_[index_of(queue.id())].on_path_of == claims_;
  }

  // Each queue that loses by the move must still have its guarantee of some resource that it gives.
  bool keeps_guarantees(const PartitionQueue& leaf, const Amounts& taken) const {
    for (const PartitionQueue* queue = &leaf; queue->parent != nullptr && !has_claimant(*queue);
         queue = queue->parent) {
      const bool keeps = state_.any_counted(
          [&](std::size_t type) { return taken[type] > 0 && above_guarantee(*queue, type) >= taken[type]; });
      if (!keeps) return false;
    }
    return true;
  }

  const SchedulerState& state_;
  float dead_zone_;
  std::vector<bool> protected_;                ///< by queue
  std::vector<const PartitionQueue*> excess_;  ///< the leaves that had one at the start

  std::uint64_t claims_ = 0;
  const PartitionQueue* claimant_ = nullptr;
  const PartitionQueue* scope_ = nullptr;  ///< victims come from inside it
  /// By queue, on the claimant's label. They are kept, since one claim may take a leaf into the dead zone.
  std::vector<Verdict> verdicts_;
};

}  // namespace capsched::alloc
