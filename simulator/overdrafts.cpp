#include "simulator/overdrafts.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "engine/capacity/capacity_checks.hpp"

namespace capsched::sim {

void Overdrafts::review(const scheduling::HostedCluster& host, const UsageMeter& usage) {
  const QueueTree& tree = host.tree();
  const std::size_t counted = tree.settings.calculator.counted();
  for (const auto& [leaf, label] : loans_) {
    for (QueueId queue = leaf; queue != kRootQueue; queue = tree[queue].parent) {
      const Resources used = usage.current(queue, label);
      const Resources& max = host.resolution().at(queue, label).max;
      for (std::size_t type = 0; type < counted; ++type) {
        if (used[type] <= max[type]) continue;
        Worst& worst = worst_.try_emplace({label, tree[queue].path}, Worst{type}).first->second;
        if (worst.resource == type && used[type] > worst.used) worst = {type, used[type], max[type]};
      }
    }
  }
  loans_.clear();
}

std::vector<std::string> Overdrafts::describe(const scheduling::HostedCluster& host) const {
  const ResourceTypes& types = host.tree().settings.types;
  std::vector<std::string> sentences;
  sentences.reserve(worst_.size());
  for (const auto& [place, worst] : worst_) {
    sentences.push_back(fmt::format(
        "{} held {}{}, where its maximum is {}: borrowing a non-exclusive label ignores its maximum.",
        place.second, types.describe(worst.resource, worst.used), on_label(host.name_of(place.first)),
        types.describe(worst.resource, worst.max)));
  }
  return sentences;
}

}  // namespace capsched::sim
