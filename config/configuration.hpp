// A Hadoop configuration folder, read and merged.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capsched/diagnostic.hpp"
#include "config/environment.hpp"
#include "config/properties.hpp"

namespace capsched {

/// The file that mapping-rule-json-file names, or else one of that name beside the scheduler file.
struct RuleFile {
  std::string path;
  std::optional<std::string> bytes;  ///< none if the rules are not JSON, or neither file is here
};

struct Configuration {
  /// What the scheduler sees: capacity-scheduler.xml over the site files.
  Properties properties;
  /// The site files alone. Resource types and minimum allocations are fixed from these, earlier.
  Properties site;
  Environment environment;
  /// The file that holds the queues: the place of a problem that has no line of its own.
  std::string scheduler_file;
  RuleFile rule_file;
  /// With an error among them, Hadoop could not read the files and `properties` is incomplete.
  Diagnostics diagnostics;
};

/// Whether one of `configuration.properties` comes from a site file, not from the scheduler's.
[[nodiscard]] inline bool is_from_site(const Configuration& configuration, const Property& property) {
  const Property* in_site = configuration.site.find(property.key);
  // A form that is one file has the site's settings and the scheduler's.
  const bool by_line = property.file == configuration.scheduler_file;
  while (in_site != nullptr &&
         (in_site->file != property.file || (by_line && in_site->line != property.line)))
    in_site = in_site->replaced;
  return in_site != nullptr;
}

/// Takes properties that a host has already loaded, as if they were all in yarn-site.xml.
[[nodiscard]] std::shared_ptr<const Configuration> adopt_properties(const std::vector<Property>& properties);

}  // namespace capsched
