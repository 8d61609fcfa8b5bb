// Templates that Hadoop starts with, and that fail only once queues are made from them.
#include <fmt/core.h>

#include <cmath>

#include "analysis/lint/checks.hpp"
#include "core/text.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/creation.hpp"
#include "engine/placement/templates.hpp"

namespace capsched::lint {
namespace {

/// Every template runs out at last. With room for this many leaves, that is only a note.
constexpr int kEnoughLeaves = 10;

void check_room(const QueueTree& tree, const Queue& parent, const Queue& leaf, Diagnostics& found) {
  const LabelSettings& settings = leaf.labels.front();
  const double share = share_of_parent(parent, settings);
  if (!(share > 0)) return;
  Diagnostics ignored;
  Substitution substitution(tree.configuration->properties, tree.configuration->environment);
  const KeyReader keys(parent.keys, tree.settings.version, substitution, ignored);
  const double fit = std::floor(1.0001 / share);
  if (fit >= keys.integer(Key::kMaxManagedLeaves)) return;
  const auto leaves = static_cast<int>(fit);
  found.push_back(
      {leaves < kEnoughLeaves ? Severity::kWarning : Severity::kNote, std::string(code::kTemplateRunsOut),
       fmt::format(
           "the guarantee of {} covers {} from its template; any more {}", parent.path,
           count_of(leaves, "queue"),
           keys.boolean(Key::kFailPastParentCapacity) ? "are refused" : "get no guarantee until one is idle"),
       fmt::format("lower the template's capacity, or set {} to {} if that is enough",
                   parent.key(name_of(Key::kMaxManagedLeaves)), leaves),
       tree.locate(parent, fmt::format("{}.capacity", kLeafTemplate)), parent.path});
}

}  // namespace

Diagnostics check_templates(const QueueTree& tree) {
  Diagnostics found;
  for (const Queue& parent : tree.queues) {
    if (!parent.creates_queues || parent.shadowed) continue;
    const Result<std::vector<Queue>> plan = plan_queues(tree, parent.path + ".NAME");
    if (!plan) {
      found.push_back(plan.error());
      found.back().severity = Severity::kWarning;
      found.back().code = code::kCreationFails;
      found.back().queue = parent.path;
    } else if (parent.kind == QueueKind::kManagedParent) {
      check_room(tree, parent, plan->back(), found);
    }
  }
  return found;
}

}  // namespace capsched::lint
