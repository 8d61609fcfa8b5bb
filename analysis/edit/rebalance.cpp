#include "analysis/edit/rebalance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

/// Percentages are counted in millionths of the whole, and new ones are hundredths of a percent.
constexpr std::int64_t kWhole = 1'000'000;
constexpr std::int64_t kStep = 100;

std::string percent_text(std::int64_t parts) {
  return decimal(100.0 * static_cast<double>(parts) / kWhole, 4);
}

struct Sibling {
  std::string key;
  std::int64_t before;
  std::int64_t after = 0;
  std::int64_t lost = 0;  ///< to rounding down
};

/// What rounding leaves over goes to those that lost most by it.
void share_out(std::vector<Sibling>& siblings, std::int64_t theirs, std::int64_t room) {
  std::int64_t left = room;
  for (Sibling& sibling : siblings) {
    sibling.after = sibling.before * room / theirs / kStep * kStep;
    sibling.lost = sibling.before * room - sibling.after * theirs;
    left -= sibling.after;
  }
  std::ranges::stable_sort(siblings, std::greater(), &Sibling::lost);
  for (Sibling& sibling : siblings) {
    sibling.after += std::min(left, kStep);
    left -= std::min(left, kStep);
  }
}

std::vector<Sibling> scaled_children(const QueueTree& tree, const Queue& parent, const std::string& label,
                                     const std::set<std::string>& edited) {
  std::vector<Sibling> free;
  std::int64_t pinned = 0;
  std::int64_t theirs = 0;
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
    const std::int64_t parts = std::llround(capacity.typed / 100 * kWhole);
    (edited.contains(key) ? pinned : theirs) += parts;
    if (!edited.contains(key)) free.push_back({key, parts});
  }
  if (!is_touched || pinned + theirs == kWhole || pinned + theirs == 0) return {};
  if (pinned > kWhole || theirs == 0) {
    throw InputError(
        code::kBadInput, {},
        fmt::format("--rebalance cannot bring the children of {}{} to 100: those that you set total {}{}",
                    parent.path, on_label(label), percent_text(pinned),
                    pinned > kWhole ? "" : ", and no other has a share to scale"),
        "set their capacities so that they total 100");
  }
  share_out(free, theirs, kWhole - pinned);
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
        if (sibling.after != sibling.before && std::ranges::count(more, sibling.key, &Edit::key) == 0)
          more.push_back({sibling.key, percent_text(sibling.after)});
      }
    }
  }
  return more;
}

}  // namespace capsched::edit
