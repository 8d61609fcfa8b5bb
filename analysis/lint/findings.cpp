#include "analysis/lint/findings.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace capsched::lint {

bool Findings::is_first(const Sighting& sighting) {
  if (ignored_.covers(sighting.code, sighting.queue)) return false;
  const auto [known, is_new] =
      positions_.try_emplace({sighting.code, sighting.severity, std::string(sighting.cause)}, groups_.size());
  if (is_new) return true;
  Group& group = groups_[known->second];
  group.diagnostic.covers.emplace_back(sighting.property != nullptr ? sighting.property->key
                                                                    : sighting.queue);
  if (const Property* property = sighting.property) {
    const SourceLocation& first = group.diagnostic.where;
    std::string line = property->file == first.file ? std::to_string(property->line)
                                                    : fmt::format("{} of {}", property->line, property->file);
    if (property->key != first.key && (group.lines.empty() || group.lines.back() != line))
      group.lines.push_back(std::move(line));
  } else if (sighting.queue != (group.queues.empty() ? group.diagnostic.queue : group.queues.back())) {
    group.queues.emplace_back(sighting.queue);
  }
  return false;
}

void Findings::word_last(const Sighting& sighting, Advice advice) {
  const bool at_property = advice.where.file.empty() && sighting.property != nullptr;
  groups_.push_back(
      {{sighting.severity, std::string(sighting.code), std::move(advice.message), std::move(advice.fix),
        at_property ? sighting.property->where() : std::move(advice.where), std::string(sighting.queue),
        advice.label.value_or(""), advice.label.has_value()}});
}

Diagnostics Findings::finish() && {
  Diagnostics diagnostics;
  for (Group& group : groups_) {
    std::string& message = group.diagnostic.message;
    if (!group.queues.empty()) message += fmt::format(" (likewise {})", list_of(group.queues, 4));
    if (!group.lines.empty())
      message +=
          fmt::format(" (likewise line{} {})", group.lines.size() > 1 ? "s" : "", list_of(group.lines, 12));
    diagnostics.push_back(std::move(group.diagnostic));
  }
  return diagnostics;
}

}  // namespace capsched::lint
