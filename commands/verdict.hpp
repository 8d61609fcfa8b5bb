// The part that all results have in common.
#pragma once

#include "capsched/diagnostic.hpp"
#include "commands/options.hpp"

namespace capsched::commands {

struct Verdict {
  HadoopVersion hadoop = kDefaultHadoop;
  Diagnostics diagnostics;
  bool passed = true;  ///< Hadoop accepts it, and so does each gate that the request sets, such as --strict
};

/// Applies --ignore and sorts, as check() does. For a command that adds diagnostics of its own.
void settle(Diagnostics& diagnostics, const Options& options);

[[nodiscard]] Verdict verdict_on(Diagnostics diagnostics, const Options& options);

}  // namespace capsched::commands
