// Diagnostics for a terminal, as a compiler gives them: with their source lines, and in colour where that is
// wanted.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "capsched/diagnostic.hpp"
#include "cli/options.hpp"

namespace capsched::cli {

[[nodiscard]] std::string_view name_of(Severity severity);

/// Notes are left out unless the options ask for them; those that qualify the figures always show.
[[nodiscard]] bool is_shown(const Diagnostic& diagnostic, const Options& options);

void print_diagnostic(const Diagnostic& found, std::FILE* to = stdout);

/// Long runs of one capacity warning are folded, unless notes are asked for.
void print_diagnostics(const Diagnostics& diagnostics, const Options& options, std::FILE* to = stdout);

/// "1 error, 2 warnings, 3 notes (see --notes)", or "no problems".
[[nodiscard]] std::string count_diagnostics(const Diagnostics& diagnostics, const Options& options);

/// The last line of a run: whether Hadoop starts, and the counts.
[[nodiscard]] std::string verdict_line(const Diagnostics& diagnostics, const Options& options);

/// What goes in front of a verdict that holds only under a scheduler that the site does not run.
[[nodiscard]] std::string proviso(const Diagnostics& diagnostics);

}  // namespace capsched::cli
