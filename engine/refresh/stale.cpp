// In legacy mode a queue's share is the larger of its percentage and of what its weight last came to. A
// refresh works out capacities from those before it weighs the queues again, and a share of 0 then replaces
// nothing. Nor does anything clear a queue's figures on a label that it no longer names.
#include "engine/refresh/stale.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "engine/refresh/hierarchy.hpp"

namespace capsched {
namespace {

/// What the weights of a tree's queues have come to.
class WeighedShares {
 public:
  explicit WeighedShares(const QueueTree& tree) : tree_(tree) {
    for (const Queue& parent : tree.queues) {
      for (const QueueId child : parent.children) {
        for (const LabelSettings& settings : tree[child].labels)
          sums_[{&parent, settings.label}] += std::max(0.0F, settings.min.weight);
      }
    }
  }

  [[nodiscard]] float of(const Queue& queue, const std::string& label) const {
    const LabelSettings* settings = queue.settings_for(label);
    if (settings == nullptr) return 0;
    const Queue& parent = tree_[queue.parent];
    const auto sum = sums_.find({&parent, label});
    return weighed_share(*settings,
                         sum == sums_.end() || parent.settings_for(label) == nullptr ? 0 : sum->second);
  }

 private:
  const QueueTree& tree_;
  std::map<std::pair<const Queue*, std::string>, float> sums_;
};

}  // namespace

std::vector<std::string> stale_queues(const QueueTree& running, const QueueTree& next) {
  std::vector<std::string> stale;
  for (const Queue& now : next.queues) {
    const Queue* was = survivor(running, now);
    if (was == nullptr || now.is_root()) continue;
    const auto is_stale = [&](const LabelSettings& before) {
      const LabelSettings* after = now.settings_for(before.label);
      if (after == nullptr) return before.min.source != nullptr;
      return next.settings.legacy_mode && before.min.weight > 0 && after->min.weight <= 0 &&
             !after->min.is_absolute;
    };
    if (std::ranges::any_of(was->labels, is_stale)) stale.push_back(now.path);
  }
  return stale;
}

void keep_stale_shares(const QueueTree& running, QueueTree& next) {
  if (!running.settings.legacy_mode || !next.settings.legacy_mode) return;
  const WeighedShares shares(running);
  for (Queue& now : next.queues) {
    const Queue* was = survivor(running, now);
    for (LabelSettings& settings : now.labels) {
      if (now.is_root()) {
        settings.kept_capacity = settings.min.weight > 0 ? 1 : settings.min.fraction;
      } else if (const LabelSettings* above = next[now.parent].settings_for(settings.label)) {
        settings.kept_share = was == nullptr ? 0 : shares.of(*was, settings.label);
        settings.kept_capacity = std::max(settings.min.fraction, settings.kept_share) * above->kept_capacity;
      }
    }
  }
}

}  // namespace capsched
