// Configuration files for tests, one property a line.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/text.hpp"

namespace capsched::test {

using Keys = std::vector<std::pair<std::string, std::string>>;

inline const Keys::value_type kVectorMode{"legacy-queue-mode.enabled", "false"};
inline const Keys::value_type kDominant{"resource-calculator",
                                        "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"};

/// The first property is on line 2.
inline std::string site_xml(const Keys& keys, const std::string& prefix = "") {
  std::string xml = "<configuration>\n";
  for (const auto& [key, value] : keys) {
    xml.append("<property><name>").append(prefix).append(key).append("</name><value>");
    xml.append(replace_all(replace_all(value, "&", "&amp;"), "<", "&lt;")).append("</value></property>\n");
  }
  return xml + "</configuration>\n";
}

/// The keys are under yarn.scheduler.capacity.
inline std::string scheduler_xml(const Keys& keys) { return site_xml(keys, "yarn.scheduler.capacity."); }

/// Later keys override earlier ones.
inline Keys with(Keys keys, const Keys& more) {
  for (const auto& added : more)
    std::erase_if(keys, [&](const auto& old) { return old.first == added.first; });
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

}  // namespace capsched::test
