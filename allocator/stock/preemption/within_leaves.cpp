#include "allocator/stock/preemption/within_leaves.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "allocator/stock/preemption/leaf_plan.hpp"
#include "allocator/stock/state/users.hpp"

namespace capsched::stock::preemption {
namespace {

class WithinLeaves {
 public:
  WithinLeaves(State& state, Shares& shares, const PreemptionSettings& settings, Selection& selection)
      : state_(state),
        shares_(shares),
        rules_(*settings.within_leaves),
        conservative_(settings.stock.conservative_within_leaves),
        selection_(selection),
        is_exempt_(state.queues().size()) {
    for (const QueueId leaf : rules_.exempt_leaves) is_exempt_[index_of(leaf)] = true;
  }

  /// All plans are made before the first is carried out.
  void run() {
    std::vector<std::pair<PartitionQueue*, std::vector<AppDue>>> plans;
    for (LabelShares& label : shares_.labels()) {
      for (const QueueId id : label.underserved) {
        const QueueShare& share = label[id];
        PartitionQueue& leaf = state_.on(*label.partition, *share.queue);
        if (share.is_protected || is_exempt_[index_of(id)] || !is_examined(leaf)) continue;
        if (!rules_.priority_first && !has_user_above_limit(leaf)) continue;
        plans.emplace_back(&leaf, plan_leaf(state_, leaf, share, rules_, conservative_, selection_));
      }
    }
    for (const auto& [leaf, dues] : plans) collect(*leaf, dues);
  }

 private:
  [[nodiscard]] bool is_examined(const PartitionQueue& leaf) const {
    const Queue& queue = *leaf.queue;
    const QueueShare* share = shares_.find(*leaf.partition, queue);
    if (share == nullptr || !share->is_underserved ||
        queue.asking.size() + queue.sated.size() + queue.held_back.size() < 2)
      return false;
    const Scale label(state_.calculator(), leaf.partition->total);
    const Amounts guarantee = label.greater(leaf.min, state_.calculator().minimum_allocation());
    return !((label.is_positive(label.total()) ? label.divide(leaf.used, guarantee) : 0) <
             rules_.minimum_usage);
  }

  [[nodiscard]] bool has_user_above_limit(PartitionQueue& leaf) const {
    const AllUsersLimit limit(state_, leaf);
    return std::ranges::any_of(leaf.queue->users, [&](const auto& user) {
      return state_.less(limit.of(user.second), used_by(state_, user.second, leaf.partition->label));
    });
  }

  /// The dues are pooled, so the first application gives all that it can, even beyond its own.
  void collect(const PartitionQueue& leaf, const std::vector<AppDue>& dues) {
    Debts debts{{leaf.partition->position, state_.zero()}};
    for (const AppDue& due : dues) debts.begin()->second.add(due.amounts);
    std::unordered_map<const User*, Amounts> holdings;
    for (const AppDue& due : dues) {
      const User& user = *due.app->user;
      Amounts& held = holdings.try_emplace(&user, used_by(state_, user, leaf.partition->label)).first->second;
      for (const Candidate& candidate : containers_of(state_, *due.app)) {
        if (debts.empty()) return;
        if (candidate.killable || candidate.is_am() || selection_.has(candidate)) continue;
        if (!rules_.priority_first && would_reach_limit(candidate, held)) break;
        if (selection_.take(candidate, debts, conservative_)) held.add(*candidate.size, -1);
      }
    }
  }

  /// Hadoop goes by the limit on the container's own label, even if `held` is of another.
  [[nodiscard]] bool would_reach_limit(const Candidate& candidate, const Amounts& held) const {
    PartitionQueue& leaf = state_.on(*candidate.node->partition, candidate.leaf());
    return is_examined(leaf) &&
           !state_.less(AllUsersLimit(state_, leaf).of(*candidate.app().user), held - *candidate.size);
  }

  State& state_;
  Shares& shares_;
  const LeafPreemption& rules_;
  bool conservative_;
  Selection& selection_;
  std::vector<bool> is_exempt_;  ///< by QueueId
};

}  // namespace

void select_within_leaves(State& state, Shares& shares, const PreemptionSettings& settings,
                          Selection& selection) {
  WithinLeaves(state, shares, settings, selection).run();
}

}  // namespace capsched::stock::preemption
