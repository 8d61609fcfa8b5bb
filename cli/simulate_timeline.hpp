// A file of each queue's usage over a run.
#pragma once

#include <string>

#include "cli/output.hpp"
#include "core/resource_types.hpp"
#include "simulator/simulation.hpp"

namespace capsched::cli {

/// JSON lines if the path ends in .jsonl, and CSV otherwise. Every call throws InputError.
class Timeline {
 public:
  /// As for any Output, make it before an input is read.
  Timeline(const std::string& path, const Options& options);

  void begin(const ResourceTypes& types);
  void add(const sim::UsageChange& change);
  /// If the timeline has gone to standard output, what is printed after this goes to standard error.
  void end();

 private:
  Output output_;
  bool json_;
  ResourceTypes types_;
};

}  // namespace capsched::cli
