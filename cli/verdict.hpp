// The result that has nothing but a verdict.
#pragma once

#include "cli/context.hpp"

namespace capsched::cli {

/// Prints the diagnostics and verdict alone, as any command does for a rejected configuration.
[[nodiscard]] int report_verdict(const Context& context, const Options& options);

}  // namespace capsched::cli
