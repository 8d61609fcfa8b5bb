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

}  // namespace capsched::commands
