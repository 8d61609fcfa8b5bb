// capsched check: will the ResourceManager start, and what is wrong or suspicious?
#pragma once

#include "cli/context.hpp"

namespace capsched::cli {

[[nodiscard]] int run_check(const Options& options);

/// Prints the diagnostics and verdict alone, as any command does for a rejected configuration.
[[nodiscard]] int report_verdict(const Context& context, const Options& options);

}  // namespace capsched::cli
