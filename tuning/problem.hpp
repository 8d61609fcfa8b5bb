// What tune is given, and what it may change.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "analysis/check.hpp"
#include "policy/policy.hpp"
#include "simulator/scheduler_choice.hpp"
#include "simulator/workload.hpp"

namespace capsched::tuning {

/// Full keys, with the values that take the place of the given configuration's.
using Settings = std::map<std::string, std::string>;

/// What it refers to must outlive the search.
struct Problem {
  const Checked& given;  ///< accepted, and with a cluster
  const policy::Policy& policy;
  const sim::Workload& workload;
  std::string site_file;  ///< yarn-site.xml; empty if there is none to edit
  sim::SchedulerKind scheduler = sim::SchedulerKind::kStock;
  std::optional<Millis> until;
  std::int64_t seed = 0;
  double effort = 1;  ///< multiplies the work that a search may do
  bool seeks_fewest_nodes = false;

  // None of these changes the result of a search that is not stopped.
  unsigned threads = 1;
  std::function<bool()> is_stopped;                     ///< asked often, and from any thread
  std::function<void(const std::string&)> on_progress;  ///< from the caller's thread

  /// The file in which the key would be changed. Empty if it is fixed, final, made of variables, or
  /// elsewhere.
  [[nodiscard]] std::string file_for(const std::string& key) const;
  /// What Hadoop makes of the given files with these settings, without lint.
  [[nodiscard]] StartUp start_with(const Settings& settings) const;
};

}  // namespace capsched::tuning
