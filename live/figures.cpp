#include "live/figures.hpp"

#include "core/text.hpp"
#include "engine/resolution.hpp"
#include "live/corrections.hpp"

namespace capsched::live {

LabelTotals live_totals(const std::vector<LiveQueue>& queues, const ResourceTypes& types) {
  LabelTotals totals{{"", resources_in(queues.front().partition(""), "effectiveMaxResource", types)}};
  for (const JsonValue& partition : queues.front().partitions()) {
    if (!label_of(partition).empty())
      totals.push_back(
          {std::string(label_of(partition)), resources_in(partition, "effectiveMaxResource", types)});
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
    if (live.is_leaf && tree[id->second].is_leaf())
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
  for (int decimals = 0; decimals <= 3 && whole[kMemory] > 0; ++decimals)
    texts.push_back(
        decimal(100 * static_cast<double>(difference.theirs[kMemory]) / static_cast<double>(whole[kMemory]),
                decimals));
  texts.push_back(absolute_text(difference.theirs, types));
  return texts;
}

}  // namespace capsched::live
