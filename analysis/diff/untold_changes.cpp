// Changed keys, as typed. A key is left out only where its effect is shown in its place, or it has none.
#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/diff/changes.hpp"
#include "config/gaps.hpp"
#include "core/text.hpp"

namespace capsched::diff {
namespace {

bool has_amounts(const CapacitySetting& setting) {
  return setting.is_absolute || std::ranges::any_of(setting.vector, [](const Capacity& entry) {
           return entry.kind == CapacityKind::kAbsolute && entry.value != 0;
         });
}

bool read_alike(const CapacitySetting& a, const CapacitySetting& b) {
  const auto same = [](const Capacity& x, const Capacity& y) {
    return x.kind == y.kind && x.value == y.value;
  };
  const bool in_brackets = trim(a.text).starts_with('[') || trim(b.text).starts_with('[');
  return a.fraction == b.fraction && a.weight == b.weight && a.amounts == b.amounts &&
         (!in_brackets || std::ranges::equal(a.vector, b.vector, same));
}

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '"'; });
  return text;
}

class Telling {
 public:
  Telling(const Side& before, const Side& after, const std::vector<Change>& told)
      : before_(before),
        after_(after),
        rebuilt_(lacks_scheduler_keys(*before.tree.configuration) ||
                 lacks_scheduler_keys(*after.tree.configuration)) {
    for (const Change& change : told) {
      std::string_view path = change.queue;
      rows_.emplace(change.kind, path, change.label.value_or(""));
      // A parent's lists are told on the leaves that they reach.
      while (change.kind == ChangeKind::kAcl && path.find('.') != std::string_view::npos) {
        path = path.substr(0, path.rfind('.'));
        rows_.emplace(change.kind, path, "");
      }
    }
  }

  [[nodiscard]] bool covers(const KeyChange& key) const {
    if (key.queue.empty()) return key.spec != nullptr && covers_rules(key);
    const Queue* now = after_.tree.at_path(key.queue);
    if (now == nullptr) return true;
    if (key.spec == nullptr) return false;
    const Queue* was = before_.tree.at_path(key.queue);
    switch (key.spec->id) {
      case Key::kQueues:
        return true;
      case Key::kCapacity:
        return has_row(ChangeKind::kGuarantee, key) || same_capacity(was, *now, key, &LabelSettings::min);
      case Key::kMaximumCapacity:
        return has_row(ChangeKind::kMaximum, key) || same_capacity(was, *now, key, &LabelSettings::max);
      case Key::kAmShare:
        return has_row(ChangeKind::kAmLimit, key) || same_am_share(was, *now, key.label);
      case Key::kMaxApplications:
        return now->kind != QueueKind::kPlan;
      case Key::kSubmitAcl:
        return has_row(ChangeKind::kAcl, key) || same_list(was, *now, &QueueAcls::submit);
      case Key::kAdministerAcl:
        return has_row(ChangeKind::kAcl, key) || same_list(was, *now, &QueueAcls::administer);
      default:
        return is_compared_in_force(key.spec->id);
    }
  }

 private:
  [[nodiscard]] bool has_row(ChangeKind kind, const KeyChange& key) const {
    return rows_.contains({kind, key.queue, key.label});
  }

  [[nodiscard]] bool covers_rules(const KeyChange& key) const {
    const Key id = key.spec->id;
    if (id != Key::kQueueMappings && id != Key::kMappingRuleJson && id != Key::kAppNameMappings) return false;
    return has_row(ChangeKind::kPlacement, key) || without_spaces(key.before) == without_spaces(key.after);
  }

  /// Shares that give the same figures on some nodes give the same on any. Amounts need not, nor need
  /// weights beside queues that are still to be made.
  [[nodiscard]] bool same_capacity(const Queue* was, const Queue& now, const KeyChange& key,
                                   CapacitySetting LabelSettings::*side) const {
    if (rebuilt_) return true;
    const LabelSettings* from = was != nullptr ? was->settings_for(key.label) : nullptr;
    const LabelSettings* to = now.settings_for(key.label);
    if (from != nullptr && to != nullptr && read_alike(from->*side, to->*side)) return true;
    const auto nodes = std::ranges::find(after_.figures.labels, key.label, &LabelTotal::name);
    return nodes != after_.figures.labels.end() && nodes->total[kMemory] > 0 &&
           !after_.tree[now.parent].creates_queues && (from == nullptr || !has_amounts(from->*side)) &&
           (to == nullptr || !has_amounts(to->*side));
  }

  [[nodiscard]] bool same_am_share(const Queue* was, const Queue& now, const std::string& label) const {
    const LabelSettings* from = was != nullptr ? was->settings_for(label) : nullptr;
    const LabelSettings* to = now.settings_for(label);
    return rebuilt_ || (from != nullptr && to != nullptr && from->am_share == to->am_share);
  }

  [[nodiscard]] bool same_list(const Queue* was, const Queue& now, Acl QueueAcls::*list) const {
    return rebuilt_ || (was != nullptr && same_people(was->acls.*list, now.acls.*list));
  }

  const Side& before_;
  const Side& after_;
  bool rebuilt_;  ///< one side's keys were worked out from its figures, so only the figures can be compared
  std::set<std::tuple<ChangeKind, std::string_view, std::string>> rows_;
};

}  // namespace

std::vector<Change> untold_changes(const Side& before, const Side& after, const std::vector<KeyChange>& keys,
                                   const std::vector<Change>& told) {
  const Telling telling(before, after, told);
  std::vector<Change> changes;
  for (const KeyChange& key : keys) {
    if (telling.covers(key)) continue;
    const bool waits = key.spec != nullptr && key.spec->read == KeyRead::kAtStart;
    changes.push_back({.kind = ChangeKind::kSetting,
                       .queue = key.queue,
                       .subject = key.setting,
                       .before = key.before,
                       .after = key.after,
                       .size = key.queue.empty() ? kOfAllQueues : kOfOneQueue,
                       .remark = key.is_default ? "the default"
                                 : waits        ? "after a restart"
                                                : ""});
  }
  return changes;
}

}  // namespace capsched::diff
