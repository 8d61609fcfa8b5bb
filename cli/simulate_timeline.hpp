// A file of each queue's usage over a run.
#pragma once

#include <fstream>
#include <string>

#include "core/resource_types.hpp"
#include "sim/simulation.hpp"

namespace capsched::cli {

/// JSON lines if the path ends in .jsonl, and CSV otherwise.
class Timeline {
 public:
  /// `types` must outlive this. Throws InputError.
  Timeline(std::string path, const ResourceTypes& types);

  void add(const sim::UsageChange& change);
  /// Throws InputError if any of it could not be written.
  void flush();

 private:
  std::string path_;
  const ResourceTypes& types_;
  bool json_;
  std::ofstream out_;
};

}  // namespace capsched::cli
