#include "engine/capacity/resolvers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

void clear(const QueueTree& tree, Partition& figures) {
  figures.max = figures.min = Resources::filled(tree.settings.types.size());
  figures.absolute_max_capacity = figures.absolute_capacity = 0;
}

}  // namespace

void add_configured_labels(const QueueTree& tree, std::span<const Queue> queues, LabelTotals& labels) {
  std::set<std::string_view> named;
  for (const Queue& queue : queues) {
    if (!queue.is_root() && tree.settings.has(Trait::kRootHasEveryLabel)) break;
    for (const LabelSettings& label : queue.labels) named.insert(label.label);
  }
  for (const LabelTotal& known : labels) named.erase(known.name);
  for (const std::string_view label : named)
    labels.push_back({std::string(label), Resources::filled(tree.settings.types.size())});
}

void check_table_size(const QueueTree& tree, std::size_t labels) {
  const std::size_t types = tree.settings.types.size();
  if (tree.queues.size() * labels * types <= limits::kCapacityCells) return;
  throw InputError(
      code::kLimitExceeded, {tree.configuration->scheduler_file},
      fmt::format("{} times {} times {} passes the limit of {}", count_of(std::ssize(tree.queues), "queue"),
                  count_of(static_cast<std::int64_t>(labels), "label"),
                  count_of(static_cast<std::int64_t>(types), "resource type"),
                  with_commas(limits::kCapacityCells)));
}

/// A label that the root does not have is nobody's.
Partition root_figures(const QueueTree& tree, const LabelTotal& nodes) {
  Partition figures;
  clear(tree, figures);
  if (const LabelSettings* root = tree[kRootQueue].settings_for(nodes.name)) {
    figures = {.min = nodes.total,
               .max = nodes.total,
               .absolute_capacity = tree.settings.has(Trait::kRootHasWholeLabel) ? 1 : root->min.fraction,
               .absolute_max_capacity = root->max.fraction > 0 ? root->max.fraction : 0};
  }
  return figures;
}

void resolve_children(const Family& family, std::vector<Siblings>& children) {
  for (Siblings& each : children) {
    each.settings = family.tree[each.id].settings_for(family.nodes.name);
    clear(family.tree, each.figures);
  }
  family.tree.settings.legacy_mode ? resolve_legacy_children(family, children)
                                   : resolve_vector_children(family, children);
}

bool amend_created(const QueueTree& tree, const Queue& queue, const LabelSettings* settings,
                   Partition& figures) {
  if (settings == nullptr) return true;
  // In legacy mode it has a weight on each label of its parent. Where no key gives it that label, the
  // weight takes from its siblings, and it gets nothing itself.
  if (settings->min.source == nullptr) {
    clear(tree, figures);
    return false;
  }
  const Queue& parent = tree[queue.parent];
  if (parent.kind != QueueKind::kManagedParent) return true;
  // Under an absolute parent, Hadoop takes the template's share from its amounts alone. That stands only
  // where the shares are still worked out as in legacy mode.
  if (!tree.settings.legacy_mode && tree.settings.legacy_mode_on_class_path && parent.is_absolute(false) &&
      !settings->min.any_absolute)
    figures.absolute_capacity = 0;
  if (!tree.settings.has(Trait::kAbsoluteTemplates) && settings->min.is_absolute)
    figures.absolute_capacity = 0;
  return true;
}

}  // namespace capsched
