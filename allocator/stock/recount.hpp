// Checks the stock model's sums and orders against its containers, reservations and asks.
#pragma once

#include <string>
#include <vector>

#include "allocator/stock/state/state.hpp"

namespace capsched::stock {

/// One line per fault.
[[nodiscard]] std::vector<std::string> recount(const State& state);

}  // namespace capsched::stock
