// Keeps users who were found over their limit out of the demand index, until the limit rises to their usage.
#pragma once

#include <cstdlib>
#include <limits>
#include <vector>

#include "allocator/index/demand_index.hpp"
#include "allocator/state/limits.hpp"

namespace capsched::alloc {

class BlockedUsers {
 public:
  BlockedUsers(const SchedulerState& state, DemandIndex& demand)
      : state_(state), demand_(demand), rough_total_(state.types()) {}

  [[gnu::noinline]] void block(const PartitionUser& user) {
    user.leaf->blocked.edit().ever = true;
    rank(user);
    demand_.update(user);
  }

  void unblock(const PartitionUser& user) {
    user.leaf->blocked.edit().users.place(user, user.blocked.edit(), {});
    demand_.update(user);
  }

  void follow_usage(const PartitionUser& user) {
    if (user.is_blocked()) rank(user);
  }

  /// The leaf's users are to be tested at the next wake().
  void follow_limit(const PartitionQueue& leaf) {
    if (!leaf.blocked->users.empty() && !std::exchange(leaf.blocked.edit().to_review, true))
      to_review_.push_back(&leaf);
  }

  /// Ranks them again if the cluster's total has drifted far enough.
  void follow_cluster_total() {
    const bool drifted = state_.any_counted([&](std::size_t type) {
      const Amount drift = std::abs(state_.cluster_total()[type] - rough_total_[type]);
      return static_cast<double>(drift) > static_cast<double>(rough_total_[type]) * kMostDrift;
    });
    if (!drifted) return;
    rough_total_ = state_.cluster_total();
    for (const PartitionQueue* leaf : state_.leaves()) {
      for (const PartitionUser* user : leaf->blocked->users.collect()) rank(*user);
    }
  }

  /// Call it before the queues' records go.
  void forget_queues() { to_review_.clear(); }

  /// Brings back those who are no longer over their limit.
  void wake() {
    if (!to_review_.empty()) review();
  }

  void audit(Audit& audit) const {
    audit.queues([&](const PartitionQueue& leaf) {
      audit.check_ranking(leaf.blocked->users, "its list of blocked users");
      for (const PartitionUser* user : leaf.users) {
        const bool blocked =
            user->is_blocked() && (!leaf.queue->refresh->watched || over_user_limit(state_, *user));
        audit.check_entry(leaf.blocked->users, *user, *user->blocked, blocked ? kAnySize : 0);
      }
    });
  }

 private:
  [[gnu::noinline]] void review() {
    for (const PartitionQueue* leaf : to_review_) {
      leaf->blocked.edit().to_review = false;
      if (leaf->blocked->users.empty()) continue;
      const double limit =
          state_.calculator().dominant_share(Ledger::user_limit(state_, *leaf), rough_total_);
      // The drift may raise a user's share and lower the limit's.
      for (const PartitionUser* user :
           leaf->blocked->users.collect(kAnySize, ordinal(limit * (1 + 3 * kMostDrift)))) {
        if (!over_user_limit(state_, *user)) unblock(*user);
      }
    }
    to_review_.clear();
  }

  [[gnu::noinline]] void rank(const PartitionUser& user) {
    const double share = state_.calculator().dominant_share(user.used(), rough_total_);
    // The order of equals does not matter: all of them are looked at when one is.
    const Rank rank{ordinal(share_per_weight(share, user.user->weight)), user.row};
    user.leaf->blocked.edit().users.place(user, user.blocked.edit(), {rank, kAnySize});
  }

  // How far a resource of the cluster's total may be from the rough one, as a part of the latter.
  static constexpr double kMostDrift = 1.0 / 128;

  // A bound from below on the unweighted limit, as a share, at which the user is no longer over its own.
  static double share_per_weight(double share, float weight) {
    constexpr double kRoundingMargin = 1 - 1e-9;
    if (weight == 1 || share == 0) return share;
    return weight == 0 ? std::numeric_limits<double>::infinity() : share / weight * kRoundingMargin;
  }

  const SchedulerState& state_;
  DemandIndex& demand_;
  Amounts rough_total_;  // near the cluster's; users are ranked in shares of it, so one node moves none
  std::vector<const PartitionQueue*> to_review_;
};

}  // namespace capsched::alloc
