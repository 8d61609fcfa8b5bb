#include "analysis/edit/rebalance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/edit/apportion.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

constexpr double kPercentSlack = 5e-5;

struct Sibling {
  std::string key;
  double before;
  double after = 0;
};

std::vector<Sibling> scaled_children(const QueueTree& tree, const Queue& parent, const std::string& label,
                                     const std::set<std::string>& edited) {
  std::vector<Sibling> free;
  double pinned = 0;
  double theirs = 0;
  bool is_touched = edited.contains(parent.key("queues"));
  for (const QueueId id : parent.children) {
    const std::string key = tree[id].key("capacity", label);
    is_touched |= edited.contains(key);
    const LabelSettings* settings = tree[id].settings_for(label);
    if (settings == nullptr || settings->min.source == nullptr) continue;
    const CapacitySetting& capacity = settings->min;
    if (capacity.refused || capacity.weight >= 0 || trim(capacity.text).starts_with('[') ||
        !(capacity.typed >= 0 && capacity.typed <= 100))
      return {};
    (edited.contains(key) ? pinned : theirs) += capacity.typed;
    if (!edited.contains(key)) free.push_back({key, capacity.typed});
  }
  if (!is_touched || std::abs(pinned + theirs - 100) < kPercentSlack || pinned + theirs == 0) return {};
  if (pinned > 100 + kPercentSlack || theirs == 0) {
    throw InputError(
        code::kBadInput, {},
        fmt::format("--rebalance cannot bring the children of {}{} to 100: those that you set total {}{}",
                    parent.path, on_label(label), decimal(pinned, 4),
                    pinned > 100 + kPercentSlack ? "" : ", and no other has a share to scale"),
        "set their capacities so that they total 100");
  }
  std::vector<double> shares;
  std::ranges::transform(free, std::back_inserter(shares), &Sibling::before);
  shares = apportion(shares, std::max(100 - pinned, 0.0), 2);
  for (std::size_t at = 0; at < free.size(); ++at) free[at].after = shares[at];
  return free;
}

}  // namespace

std::vector<Edit> rebalance(const QueueTree& tree, const std::vector<Edit>& edits) {
  std::set<std::string> edited;
  for (const Edit& edit : edits) edited.insert(edit.key);
  std::vector<Edit> more;
  for (const Queue& parent : tree.queues) {
    if (parent.kind != QueueKind::kParent || parent.shadowed) continue;
    for (const LabelSettings& label : tree[kRootQueue].labels) {
      for (const Sibling& sibling : scaled_children(tree, parent, label.label, edited)) {
        if (std::abs(sibling.after - sibling.before) > kPercentSlack &&
            std::ranges::count(more, sibling.key, &Edit::key) == 0)
          more.push_back({sibling.key, decimal(sibling.after, 4)});
      }
    }
  }
  return more;
}

}  // namespace capsched::edit
