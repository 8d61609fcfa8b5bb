#include "rest/figures.hpp"

#include <cmath>

#include "core/text.hpp"
#include "engine/capacity/resolution.hpp"
#include "engine/capacity/resolve.hpp"
#include "rest/corrections.hpp"

namespace capsched::rest {
namespace {

/// The one with the fewest decimals that gives `part` once it is rounded down.
std::string shortest_percent(Amount part, Amount whole) {
  if (part >= whole) return "100";
  const double exact = 100 * static_cast<double>(part) / static_cast<double>(whole);
  const double next = 100 * static_cast<double>(part + 1) / static_cast<double>(whole);
  int decimals = 0;
  const auto rounded_up = [&] {
    return std::ceil(exact * std::pow(10, decimals) - 1e-9) / std::pow(10, decimals);
  };
  while (decimals < 4 && rounded_up() >= next) ++decimals;
  return decimal(rounded_up(), decimals);
}

}  // namespace

LabelTotals live_totals(const std::vector<LiveQueue>& queues, const ResourceTypes& types) {
  LabelTotals totals{{"", resources_in(queues.front().partition(""), "effectiveMaxResource", types)}};
  for (const JsonValue& partition : queues.front().partitions()) {
    const std::string label(text_in(partition, "partitionName"));
    if (!label.empty()) totals.push_back({label, resources_in(partition, "effectiveMaxResource", types)});
  }
  return totals;
}

std::vector<Difference> differences(const QueueTree& tree, const std::vector<LiveQueue>& queues) {
  const ResourceTypes& types = tree.settings.types;
  const LabelTotals totals = live_totals(queues, types);
  const Resolution resolution = resolve(tree, totals);
  std::vector<Difference> found;
  for (const LiveQueue& live : queues) {
    const auto id = tree.by_path.find(live.path);
    if (id == tree.by_path.end()) continue;
    const auto compare = [&](Figure figure, const std::string& label, const Resources& theirs,
                             const Resources& ours) {
      if (theirs != ours) found.push_back({&live, figure, label, theirs, ours});
    };
    for (std::size_t label = 0; label < totals.size(); ++label) {
      const std::optional<JsonValue> theirs = live.partition(totals[label].name);
      if (!theirs || !theirs->optional("effectiveMinResource")) continue;
      const Partition& ours = resolution.at(id->second, id_at<LabelId>(label));
      compare(Figure::kMinimum, totals[label].name, resources_in(theirs, "effectiveMinResource", types),
              ours.min);
      compare(Figure::kMaximum, totals[label].name, resources_in(theirs, "effectiveMaxResource", types),
              ours.max);
    }
    if (live.text("maxApplications") && tree[id->second].is_leaf())
      compare(Figure::kApplications, "", {live.count("maxApplications")},
              {resolution.max_applications[index_of(id->second)].per_queue});
  }
  return found;
}

std::vector<std::string> likely_maximums(const Difference& difference, const LiveQueue& parent,
                                         const ResourceTypes& types) {
  const Resources typed =
      resources_in(difference.queue->partition(difference.label), "configuredMaxResource", types);
  const Resources whole = resources_in(parent.partition(difference.label), "effectiveMaxResource", types);
  std::vector<std::string> texts;
  if (typed[kMemory] > 0) texts.push_back(absolute_text(typed, types));
  const auto percent = [&](std::size_t type) {
    return shortest_percent(difference.theirs[type], whole[type]);
  };
  texts.push_back(percent(kMemory));
  texts.push_back(vector_text(types, [&](std::size_t type) { return percent(type) + "%"; }));
  texts.push_back(absolute_text(difference.theirs, types));
  return texts;
}

}  // namespace capsched::rest
