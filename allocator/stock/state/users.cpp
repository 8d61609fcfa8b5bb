#include "allocator/stock/state/users.hpp"

#include <algorithm>
#include <utility>

namespace capsched::stock {
namespace {

float ratio_on(const ResourceCalculator& calculator, const Amounts& used, const Partition& partition) {
  return static_cast<float>(static_cast<double>(usage_ratio(calculator, used, partition.total)) /
                            kWholeUsageRatio);
}

Amounts limit_under(const State& state, PartitionQueue& leaf, const UserLimitTerms& terms) {
  return compute_user_limit(state.calculator(), terms, user_load(state, leaf),
                            static_cast<float>(leaf.queue->active_weight), leaf.partition->total);
}

}  // namespace

const UserLimitTerms& user_limit_terms(const State& state, PartitionQueue& leaf) {
  std::optional<UserLimitTerms>& terms = leaf.users.terms;
  if (terms) return *terms;
  const QueueSpec& spec = leaf.queue->spec;
  return terms.emplace(capsched::user_limit_terms(
      state.calculator(),
      {spec.minimum_user_limit_percent, spec.user_limit_factor, spec.may_lift_user_limit_factor}, leaf.min,
      leaf.max, leaf.partition->total));
}

UserLoad user_load(const State& state, PartitionQueue& leaf) {
  catch_up_ratios(state.calculator(), leaf);
  constexpr float kMostRatios = 0x1p18F;
  return {static_cast<UsageRatio>(std::clamp(leaf.users.ratio_sum, 0.0F, kMostRatios) * kWholeUsageRatio),
          leaf.users.active_used};
}

[[gnu::noinline]] void renew_user_limit(const State& state, PartitionQueue& leaf) {
  leaf.users.limit = limit_under(state, leaf, user_limit_terms(state, leaf));
  leaf.users.limit_version = leaf.queue->users_version;
}

Amounts user_limit(const State& state, PartitionQueue& leaf, const User& user) {
  return weighted_user_limit(state.calculator(), common_user_limit(state, leaf), user.weight);
}

Amounts borrowing_user_limit(const State& state, PartitionQueue& leaf, const User& user) {
  UserLimitTerms terms = user_limit_terms(state, leaf);
  terms.ceiling = leaf.partition->total;
  return weighted_user_limit(state.calculator(), limit_under(state, leaf, terms), user.weight);
}

void follow_usage(const ResourceCalculator& calculator, PartitionQueue& leaf, UserUsage& usage) {
  const float ratio = ratio_on(calculator, usage.used, *leaf.partition);
  leaf.users.ratio_sum += ratio - usage.ratio;
  usage.ratio = ratio;
  ++leaf.queue->users_version;
}

/// When the cluster changes, Hadoop counts only the default partition's ratios afresh.
void follow_limits(PartitionQueue& leaf) {
  LeafUsers& users = leaf.users;
  users.terms.reset();
  ++leaf.queue->users_version;
  if (leaf.partition->label != kNoLabel || users.ratio_total == leaf.partition->total) return;
  users.ratio_total = leaf.partition->total;
  users.is_recount_due = true;
}

void catch_up_ratios(const ResourceCalculator& calculator, PartitionQueue& leaf) {
  LeafUsers& users = leaf.users;
  if (!std::exchange(users.is_recount_due, false)) return;
  users.ratio_sum = 0;
  for (auto& [name, user] : leaf.queue->users) {
    const auto found = user.usage.find(kNoLabel);
    if (found == user.usage.end()) continue;
    users.ratio_sum += found->second.ratio = ratio_on(calculator, found->second.used, *leaf.partition);
  }
}

}  // namespace capsched::stock
