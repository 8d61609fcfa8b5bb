// The report: the page in report/, with its data written into it.
#pragma once

#include <string>

#include "cli/comparison.hpp"
#include "cli/playing.hpp"
#include "cli/usage_curves.hpp"

namespace capsched::cli {

struct Report {
  const Context& context;  ///< the queues to show, unless it is rejected
  const Diagnostics& diagnostics;
  std::string verdict;
  const DiffResult* change = nullptr;
  UsageCurves* usage = nullptr;
  const Played* played = nullptr;  ///< the run that `usage` is of
};

[[nodiscard]] std::string report_page(const Report& report, const Options& options);

}  // namespace capsched::cli
