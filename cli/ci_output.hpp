// Diagnostics for code review tools. Both forms have those that text output shows.
#pragma once

#include "capsched/diagnostic.hpp"
#include "cli/options.hpp"

namespace capsched::cli {

/// SARIF 2.1.0.
void write_sarif(const Diagnostics& diagnostics, const std::string& scheduler_file, const Options& options);

/// Workflow commands, which GitHub Actions turns into annotations.
void print_annotations(const Diagnostics& diagnostics, const Options& options);

}  // namespace capsched::cli
