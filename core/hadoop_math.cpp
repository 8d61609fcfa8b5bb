#include "core/hadoop_math.hpp"

#include <algorithm>
#include <limits>

namespace capsched::hadoop {
namespace {

double remaining_ratio(const ShareBase& base) { return base.remaining / base.parent_min; }

double parent_share(const ShareBase& base) { return base.parent_min / base.label_total; }

}  // namespace

int to_int(double value) {
  using Int = std::numeric_limits<int>;
  return static_cast<int>(std::clamp<Amount>(to_long(value), Int::min(), Int::max()));
}

double round_half_up(double value) {
  const double whole = std::floor(value);
  return static_cast<double>(to_long(value - whole >= 0.5 ? whole + 1 : whole));
}

double min_or_nan(double a, double b) { return std::isnan(b) ? b : std::min(a, b); }

Resources scale(const Resources& resources, float by) {
  Resources scaled = resources;
  for (std::size_t type = 0; type < resources.size(); ++type) {
    scaled.set(type, to_long(static_cast<double>(resources[type]) * by));
  }
  return scaled;
}

Amount shrink(Amount amount, float ratio) { return to_long(static_cast<float>(amount) * ratio); }

float ratio_of(Amount part, Amount whole) { return static_cast<float>(part) / static_cast<float>(whole); }

double absolute_minimum(const ShareBase& base, double amount, float ratio) {
  return std::floor(ratio * remaining_ratio(base) * amount);
}

double percent_minimum(const ShareBase& base, double percent) {
  return std::floor(base.label_total * (parent_share(base) * remaining_ratio(base) * percent / 100));
}

double weight_minimum(const ShareBase& base, double weight, double weight_sum) {
  const double share = weight / weight_sum;
  return round_half_up(share == 1 ? base.remaining
                                  : base.label_total * (parent_share(base) * remaining_ratio(base) * share));
}

double percent_maximum(const ShareBase& base, double percent) {
  return std::floor(base.label_total * (base.parent_max / base.label_total * percent / 100));
}

}  // namespace capsched::hadoop
