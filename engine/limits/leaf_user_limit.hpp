// The user limit of core/user_limit.hpp for a leaf of a tree, in the release of Hadoop that reads the tree.
#pragma once

#include "core/user_limit.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

[[nodiscard]] UserLimitSettings user_limit_settings(const SchedulerSettings& settings, const Queue& leaf);

/// False if user-limit-factor is -1, which from Hadoop 3.4 leaves one user all of the leaf's AM limit and
/// applications. 3.3 takes it at its word.
[[nodiscard]] bool limits_users(const SchedulerSettings& settings, const Queue& leaf);

/// Whether it is the factor, rather than the leaf's maximum, that caps a user's containers on a label where
/// the leaf has that guarantee.
[[nodiscard]] bool factor_caps_users(const SchedulerSettings& settings, const Queue& leaf,
                                     const Resources& guarantee);

/// The most that one user's limit can be in a leaf on a label, whatever runs.
struct UserCeiling {
  Resources base;  ///< what the factor multiplies: the guarantee, or one minimum allocation if that is more
  Resources unrounded;  ///< for a weight of 1, and on a cluster so large that containers do not show
  Resources limit;      ///< in whole minimum allocations
};
/// `min` and `max` are the leaf's on the label, and `total` is the label's.
[[nodiscard]] UserCeiling user_ceiling(const SchedulerSettings& settings, const Queue& leaf,
                                       const Resources& min, const Resources& max, const Resources& total,
                                       float weight = 1);

}  // namespace capsched
