// Resources as Hadoop prints them.
#pragma once

#include <optional>
#include <string_view>

#include "simulator/logs/history.hpp"

namespace capsched::sim::logs {

/// The amounts in "<memory:1024, vCores:1, yarn.io/gpu: 2>".
[[nodiscard]] std::optional<LoggedSize> parse_size(std::string_view text);

/// a + b, or with `sign` -1, a - b. Nothing if the units of a custom resource differ, or an amount is out of
/// range.
[[nodiscard]] std::optional<LoggedSize> combine(const LoggedSize& a, const LoggedSize& b, int sign);

}  // namespace capsched::sim::logs
