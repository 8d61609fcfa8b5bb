// The ranges of the settings that only stock preemption reads.
#pragma once

#include "capsched/preemption.hpp"
#include "capsched/result.hpp"

namespace capsched::stock {

inline Result<void> validate_stock(const PreemptionSettings& settings) {
  const StockPreemption& stock = settings.stock;
  if (stock.interval > 0 && stock.natural_termination >= 0 && stock.balance_wait.value_or(0) >= 0 &&
      (!stock.by_priority || stock.by_priority->delay >= 0))
    return {};
  return Diagnostic{.code = "INVALID_CALL",
                    .message =
                        "stock preemption's interval must be above 0, and its natural termination, "
                        "wait and delay must each be 0 or more"};
}

}  // namespace capsched::stock
