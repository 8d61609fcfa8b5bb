// capsched simulate: who runs where and when, and why the rest waits.
#pragma once

#include <string>

#include "cli/context.hpp"

namespace capsched::cli {

struct SimulateOptions {
  std::string workload;
  std::string until;  ///< such as "100s"; empty for no end
};

/// Throws InputError.
[[nodiscard]] int run_simulate(const Options& options, const SimulateOptions& simulate);

}  // namespace capsched::cli
