// What every command starts from: the inputs that the common options name.
#pragma once

#include "analysis/check.hpp"
#include "cli/options.hpp"

namespace capsched::cli {

/// A configuration, judged, on the cluster that the options describe.
using Context = Checked;

// These throw InputError.
/// Adds the cluster, the figures and the warnings.
[[nodiscard]] Context make_context(StartUp started, const Options& options);
/// The same for the configuration that the options name.
[[nodiscard]] Context load_context(const Options& options);

/// Applies --ignore and sorts. A command that adds diagnostics of its own calls it again.
void settle(Diagnostics& diagnostics, const Options& options);

[[nodiscard]] int exit_status(const Diagnostics& diagnostics, const Options& options);

}  // namespace capsched::cli
