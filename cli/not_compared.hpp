// What a diff with a running ResourceManager cannot tell.
#pragma once

#include "cli/comparison.hpp"

namespace capsched::cli {

/// Names the keys that a side read from a ResourceManager lacks, and drops the changes that rest on them.
/// Each of the options is one side's.
void add_not_compared(DiffResult& result, const Options& old_options, const Options& new_options);

}  // namespace capsched::cli
