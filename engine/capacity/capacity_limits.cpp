#include "engine/capacity/capacity_limits.hpp"

#include <fmt/core.h>

#include "config/key_reader.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

/// What one maximum-capacity key does to the resources that are short.
struct Shortfall {
  std::vector<std::string> omitted;
  bool too_low = false;
};

Shortfall shortfall_of(const QueueTree& tree, const Resolution& resolution, QueueId id, LabelId label,
                       const CapacitySetting& key, const Resources& needed) {
  if (tree[id].is_root()) return {.too_low = tree.settings.legacy_mode && key.fraction < 1};
  Shortfall found;
  for (std::size_t type = 0; type < resolution.resource_types; ++type) {
    const Derivation& why = resolution.why(id, label, type);
    if (resolution.at(id, label).max[type] >= needed[type] || why.maximum == Derivation::Maximum::kInherited)
      continue;
    const bool is_percent = why.maximum == Derivation::Maximum::kPercent;
    if (why.max_asked >= (is_percent ? 100 : static_cast<double>(needed[type]))) continue;
    const std::string& name = tree.settings.types[type].name;
    if (!is_percent && type != kMemory &&
        replace_all(key.text, " ", "").find(name + "=") == std::string::npos) {
      found.omitted.push_back(name);
    } else {
      found.too_low = true;
    }
  }
  return found;
}

}  // namespace

std::optional<LowMaximums> low_maximums(const QueueTree& tree, const Resolution& resolution, QueueId queue,
                                        LabelId label, const Resources& needed) {
  const LabelTotal& nodes = resolution.labels[index_of(label)];
  if (!fits_in(needed, nodes.total) || fits_in(needed, resolution.at(queue, label).max)) return std::nullopt;
  LowMaximums found;
  std::vector<std::string> steps;
  for (QueueId id = queue;; id = tree[id].parent) {
    const LabelSettings* settings = tree[id].settings_for(nodes.name);
    if (settings != nullptr && settings->max.source != nullptr) {
      const Property& key = *settings->max.source;
      const Shortfall shortfall = shortfall_of(tree, resolution, id, label, settings->max, needed);
      const bool omits = !shortfall.omitted.empty();
      if (steps.empty() && (omits || shortfall.too_low)) {
        found = {.cause = omits
                              ? fmt::format("{} names no {}, so that maximum is 0", short_key(key.key),
                                            list_of(shortfall.omitted))
                              : fmt::format("{} is {}", short_key(key.key), quote(trim(settings->max.text))),
                 .where = key.where(),
                 .omits = omits};
      }
      if (omits) steps.push_back(fmt::format("add {} to {}", list_of(shortfall.omitted), key.key));
      if (shortfall.too_low) steps.push_back("raise " + key.key);
    }
    if (tree[id].is_root()) break;
  }
  if (steps.empty()) return std::nullopt;
  found.remedy = list_of(steps, steps.size());
  return found;
}

QueueId lowest_maximum(const QueueTree& tree, const Resolution& resolution, QueueId queue, LabelId label,
                       std::size_t type) {
  if (queue == kRootQueue) return queue;
  const QueueId above = lowest_maximum(tree, resolution, tree[queue].parent, label, type);
  return resolution.at(above, label).max[type] < resolution.at(queue, label).max[type] ? above : queue;
}

Resources smallest_container(const QueueTree& tree) {
  return tree.settings.calculator.counted_part(tree.settings.min_allocation);
}

}  // namespace capsched
