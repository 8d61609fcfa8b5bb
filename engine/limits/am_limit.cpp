#include "engine/limits/am_limit.hpp"

#include <algorithm>

#include "engine/limits/leaf_user_limit.hpp"

namespace capsched {

AmLimit::AmLimit(const SchedulerSettings& settings, const Queue& leaf, std::string_view label,
                 const Resources& guarantee)
    : settings_(settings), leaf_(leaf), guarantee_(guarantee), on_default_partition_(label.empty()) {
  if (const LabelSettings* keys = leaf.settings_for(label)) share_ = keys->am_share;
}

Resources AmLimit::base(const Resources& headroom, const Resources& cluster) const {
  if (on_default_partition_ && settings_.has(Trait::kAmLimitByDominantShare))
    return settings_.calculator.greater(headroom, guarantee_, cluster);
  return on_default_partition_ && settings_.calculator.fits_in(guarantee_, headroom) ? headroom : guarantee_;
}

Resources AmLimit::of_queue(const Resources& headroom, const Resources& cluster) const {
  return settings_.calculator.multiply_and_round_up(base(headroom, cluster), share_);
}

float AmLimit::user_factor() const { return limits_users(settings_, leaf_) ? leaf_.user_limit_factor : 1; }

float AmLimit::user_part(float weight, int users) const {
  if (!limits_users(settings_, leaf_)) return 1;
  const float even = 1 / static_cast<float>(std::max(users, 1));
  return std::min(std::max(leaf_.user_limit_percent / 100, even) * weight, 1.0F);
}

Resources AmLimit::of_user(float weight, int users, const Resources& queue_limit,
                           const Resources& cluster) const {
  const ResourceCalculator& calculator = settings_.calculator;
  const float share = share_ * user_part(weight, users) * user_factor();
  return calculator.lesser(calculator.multiply_and_round_up(guarantee_, share), queue_limit, cluster);
}

Resources headroom_under(const SchedulerSettings& settings, const Resources& cluster,
                         const Resources& parent_headroom, const Resources& parent_max,
                         const Resources& siblings_hold, const Resources& max) {
  const ResourceCalculator& calculator = settings.calculator;
  return calculator.round_down(
      settings.has(Trait::kHeadroomCutOnEntry)
          ? calculator.lesser(parent_headroom - siblings_hold, calculator.round_down(max), cluster)
          : calculator.lesser(parent_headroom, parent_max, cluster) - siblings_hold);
}

Resources leaf_headroom(const SchedulerSettings& settings, const Resources& cluster, const Resources& told,
                        const Resources& max) {
  return settings.calculator.lesser(settings.calculator.round_down(max), told, cluster);
}

std::optional<std::size_t> am_excess(const ResourceCalculator& calculator, const Resources& held,
                                     const Resources& am, const Resources& limit) {
  return held.is_zero() ? std::nullopt : calculator.excess_type(held + am, limit);
}

}  // namespace capsched
