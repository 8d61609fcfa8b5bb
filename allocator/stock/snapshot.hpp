// All that the host has told the stock model.
#pragma once

#include "allocator/stock/state/state.hpp"

namespace capsched::stock {

[[nodiscard]] AllocatorSnapshot snapshot_of(const State& state);

}  // namespace capsched::stock
