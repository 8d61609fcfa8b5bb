// Reads a Hadoop configuration folder into a CapacityPlan. Any thread may call these.
#pragma once

#include <map>
#include <string>

#include "capsched/capacity_plan.hpp"
#include "capsched/result.hpp"

namespace capsched {

struct LoadOptions {
  /// The Hadoop release to follow, such as "3.4" or "3.3.6". Left empty it is 3.5, and CapacityPlan::check()
  /// also says where another release would judge differently.
  std::string release;
  /// The ResourceManager's variables, for ${env.NAME}, and under names with a dot its Java system properties.
  /// The environment of this process is never read.
  std::map<std::string, std::string> environment;
};

/// Reads capacity-scheduler.xml and, if they are there, core-site.xml, yarn-site.xml and resource-types.xml.
/// Fails if a file cannot be read or passes a limit, or the release is unknown. Files that Hadoop would
/// refuse are no failure: they give a plan that is not accepted(), and its check() says why.
Result<CapacityPlan> load_folder(const std::string& folder, const LoadOptions& options = {});

/// The same for files in memory: their bytes by their names in the folder, such as "yarn-site.xml". Nothing
/// is read from disk, so a file that one of them includes must be among them.
Result<CapacityPlan> load_files(const std::map<std::string, std::string>& files,
                                const LoadOptions& options = {});

}  // namespace capsched
