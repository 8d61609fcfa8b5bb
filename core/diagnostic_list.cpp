#include "core/diagnostic_list.hpp"

#include <fmt/core.h>

#include <map>

#include "core/text.hpp"

namespace capsched {
namespace {

/// What is the first one's alone goes, or is marked as its own.
void word_group(Diagnostic& group, const std::vector<std::string>& queues, bool has_one_fix) {
  group.message = fmt::format("each of {} {}", list_of(queues), group.gist);
  if (!has_one_fix && !group.fix.empty()) group.fix = fmt::format("for {}: {}", queues.front(), group.fix);
  group.covers = queues;
  group.gist.clear();
}

}  // namespace

Diagnostics grouped_by_cause(Diagnostics diagnostics, Severity severity) {
  struct Group {
    std::size_t position;
    std::vector<std::string> queues;
    bool has_one_fix = true;
  };
  std::map<std::pair<std::string, std::string>, Group> groups;
  Diagnostics kept;
  for (Diagnostic& found : diagnostics) {
    if (found.severity == severity && !found.gist.empty() && !found.queue.empty()) {
      const auto [entry, is_first] = groups.try_emplace({found.code, found.gist}, Group{kept.size()});
      Group& group = entry->second;
      std::string queue = found.queue + on_label(found.label);
      if (group.queues.empty() || group.queues.back() != queue) group.queues.push_back(std::move(queue));
      if (!is_first) {
        group.has_one_fix &= found.fix == kept[group.position].fix;
        std::ranges::move(found.repairs, std::back_inserter(kept[group.position].repairs));
        continue;
      }
    }
    kept.push_back(std::move(found));
  }
  for (const auto& [cause, group] : groups) {
    if (group.queues.size() > 1) word_group(kept[group.position], group.queues, group.has_one_fix);
  }
  return kept;
}

}  // namespace capsched
