// A leaf's user limits, from core's rule and the State's records.
#pragma once

#include "allocator/stock/state/state.hpp"

namespace capsched::stock {

/// Zero where the record has nothing on the label.
[[nodiscard]] inline const Amounts& used_by(const State& state, const User& user, LabelId label) {
  const auto found = user.usage.find(label);
  return found == user.usage.end() ? state.zero() : found->second.used;
}
[[nodiscard]] inline const Amounts& reserved_by(const State& state, const App& app, LabelId label) {
  const auto found = app.usage.find(label);
  return found == app.usage.end() ? state.zero() : found->second.reserved;
}

[[nodiscard]] const UserLimitTerms& user_limit_terms(const State& state, PartitionQueue& leaf);
[[nodiscard]] UserLoad user_load(const State& state, PartitionQueue& leaf);
void renew_user_limit(const State& state, PartitionQueue& leaf);
/// That of a user of weight 1.
[[nodiscard]] inline const Amounts& common_user_limit(const State& state, PartitionQueue& leaf) {
  if (leaf.users.limit_version != leaf.queue->users_version) renew_user_limit(state, leaf);
  return leaf.users.limit;
}
/// A user above it gets nothing more of the leaf's own label.
[[nodiscard]] Amounts user_limit(const State& state, PartitionQueue& leaf, const User& user);
/// The same for idle nodes of a non-exclusive label, where user-limit-factor has no say.
[[nodiscard]] Amounts borrowing_user_limit(const State& state, PartitionQueue& leaf, const User& user);

/// Call it after the user's usage has changed.
void follow_usage(const ResourceCalculator& calculator, PartitionQueue& leaf, UserUsage& usage);
/// Call it after the leaf has been given limits.
void follow_limits(PartitionQueue& leaf);
/// Call it before a user's usage changes.
void catch_up_ratios(const ResourceCalculator& calculator, PartitionQueue& leaf);

}  // namespace capsched::stock
