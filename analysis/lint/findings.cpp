#include "analysis/lint/findings.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"

namespace capsched::lint {

bool Findings::is_first(const Sighting& sighting) {
  if (ignored_.covers(sighting.code, sighting.queue)) return false;
  const auto [known, is_new] =
      positions_.try_emplace({sighting.code, sighting.severity, std::string(sighting.cause)}, groups_.size());
  if (is_new) return true;
  Group& group = groups_[known->second];
  if (sighting.repair) group.diagnostic.repairs.push_back(*sighting.repair);
  group.diagnostic.covers.emplace_back(sighting.property != nullptr ? sighting.property->key
                                                                    : sighting.queue);
  if (const Property* property = sighting.property) {
    const SourceLocation& first = group.diagnostic.where;
    std::string line = property->file == first.file ? std::to_string(property->line)
                                                    : fmt::format("{} of {}", property->line, property->file);
    if (property->key != first.key && (group.lines.empty() || group.lines.back() != line))
      group.lines.push_back(std::move(line));
  } else if (std::exchange(group.last_queue, sighting.queue) != sighting.queue) {
    group.queues.push_back(group.last_queue + on_label(sighting.label));
  }
  return false;
}

void Findings::word_last(const Sighting& sighting, Advice advice) {
  const bool at_property = advice.where.file.empty() && sighting.property != nullptr;
  groups_.push_back(
      {{sighting.severity, std::string(sighting.code), std::move(advice.message), std::move(advice.fix),
        at_property ? sighting.property->where() : std::move(advice.where), std::string(sighting.queue),
        advice.label.value_or(""), advice.label.has_value()}});
  Group& group = groups_.back();
  group.last_queue = sighting.queue;
  group.has_figures = advice.has_figures;
  if (sighting.repair) group.diagnostic.repairs.push_back(*sighting.repair);
}

Diagnostics Findings::finish() && {
  Diagnostics diagnostics;
  for (Group& group : groups_) {
    std::string& message = group.diagnostic.message;
    const bool is_one = group.queues.size() + group.lines.size() == 1;
    const std::string_view figures = !group.has_figures ? ""
                                     : is_one           ? ", with its own figures"
                                                        : ", each with its own figures";
    if (!group.queues.empty()) message += fmt::format(" (likewise {}{})", list_of(group.queues, 4), figures);
    if (!group.lines.empty())
      message += fmt::format(" (likewise line{} {}{})", group.lines.size() > 1 ? "s" : "",
                             list_of(group.lines, 12), figures);
    diagnostics.push_back(std::move(group.diagnostic));
  }
  return diagnostics;
}

}  // namespace capsched::lint
