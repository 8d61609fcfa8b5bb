// Rounds shares so that they still make their total.
#pragma once

#include <vector>

namespace capsched::edit {

/// Splits `total` in proportion to `weights`, or evenly if they are all 0. What rounding to that many
/// decimals leaves over goes to those that lost most by it.
[[nodiscard]] std::vector<double> apportion(const std::vector<double>& weights, double total, int decimals);

/// How many a number needs, up to kMostDecimals.
[[nodiscard]] int decimals_in(double number);

/// Hadoop reads a percentage as a float, which holds no more.
inline constexpr int kMostDecimals = 5;

}  // namespace capsched::edit
