#include "analysis/diff/upgrade.hpp"

#include <fmt/core.h>

#include <map>

#include "core/diagnostic_list.hpp"

namespace capsched::diff {

Diagnostics with_one_error_a_cause(Diagnostics diagnostics, const Configuration& before,
                                   const Configuration& after) {
  std::map<std::pair<std::string, std::string>, std::string> gists;
  for (Diagnostic& found : diagnostics) {
    const std::string& key = found.where.key;
    if (found.severity != Severity::kError || !found.gist.empty() || found.queue.empty() || key.empty())
      continue;
    const Property* was = before.properties.find(key);
    const Property* now = after.properties.find(key);
    if (was != nullptr && now != nullptr ? was->value != now->value : was != now) continue;
    const std::string setting = key.substr(key.rfind('.') + 1);
    found.gist = gists
                     .try_emplace({found.code, setting},
                                  fmt::format("is refused for its {}. The first: {}", setting, found.message))
                     .first->second;
  }
  return grouped_by_cause(std::move(diagnostics), Severity::kError);
}

}  // namespace capsched::diff
