#include "engine/limits/leaf_user_limit.hpp"

namespace capsched {

UserLimitSettings user_limit_settings(const SchedulerSettings& settings, const Queue& leaf) {
  return {.minimum_percent = leaf.user_limit_percent,
          .factor = leaf.user_limit_factor,
          .may_lift_factor = settings.has(Trait::kUnlimitedUserFactor)};
}

bool limits_users(const SchedulerSettings& settings, const Queue& leaf) {
  return !user_limit_settings(settings, leaf).is_unlimited();
}

bool factor_caps_users(const SchedulerSettings& settings, const Queue& leaf, const Resources& guarantee) {
  return !is_factor_lifted(user_limit_settings(settings, leaf), settings.calculator.amounts(guarantee));
}

UserCeiling user_ceiling(const SchedulerSettings& settings, const Queue& leaf, const Resources& min,
                         const Resources& max, const Resources& total, float weight) {
  const ResourceCalculator& calculator = settings.calculator;
  const UserLimitTerms terms =
      user_limit_terms(calculator, user_limit_settings(settings, leaf), calculator.amounts(min),
                       calculator.amounts(max), calculator.amounts(total));
  return {.base = terms.guarantee.resources(),
          .unrounded = factor_caps_users(settings, leaf, min) ? terms.ceiling.resources() : max,
          .limit = highest_user_limit(calculator, terms, weight).resources()};
}

}  // namespace capsched
