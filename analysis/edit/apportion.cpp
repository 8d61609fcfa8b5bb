#include "analysis/edit/apportion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace capsched::edit {
namespace {

/// Of one step: what arithmetic in binary makes of a decimal.
constexpr long double kNoise = 1e-6L;

}  // namespace

std::vector<double> apportion(const std::vector<double>& weights, double total, int decimals) {
  const long double sum = std::accumulate(weights.begin(), weights.end(), 0.0L);
  const long double scale = std::pow(10.0L, decimals);
  std::vector<long double> steps;
  std::vector<std::pair<long double, std::size_t>> losses;
  long double left = total * scale;
  for (const double weight : weights) {
    const long double exact = total * scale * (sum > 0 ? weight / sum : 1.0L / weights.size());
    left -= steps.emplace_back(std::floor(exact + kNoise));
    losses.emplace_back(std::round((steps.back() - exact) / kNoise), losses.size());
  }
  std::ranges::sort(losses);
  for (const auto& [loss, at] : losses) {
    const long double part = left > kNoise ? std::min(left, 1.0L) : 0;
    steps[at] += part;
    left -= part;
  }
  std::vector<double> parts;
  parts.reserve(steps.size());
  for (const long double count : steps) parts.push_back(static_cast<double>(count / scale));
  return parts;
}

int decimals_in(double number) {
  int decimals = 0;
  for (; decimals < kMostDecimals && std::abs(number - std::round(number)) > kNoise; number *= 10) ++decimals;
  return decimals;
}

}  // namespace capsched::edit
