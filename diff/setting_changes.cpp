// Queues that come and go, and changes of what a queue sets or inherits.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "config/keys.hpp"
#include "core/text.hpp"
#include "diff/changes.hpp"
#include "diff/keys.hpp"
#include "engine/refresh/hierarchy.hpp"

namespace capsched::diff {
namespace {

/// A setting as it is in force, whether the queue's key, an ancestor's or a default gives it.
struct Setting {
  ChangeKind kind;
  Key key;
  bool of_leaves;
  std::string (*words)(const Queue&, const ResourceTypes&);
};

std::string seconds(std::int64_t lifetime) {
  return lifetime > 0 ? with_commas(lifetime) + " s" : "unlimited";
}

constexpr std::array<Setting, 11> kSettings{{
    {ChangeKind::kState, Key::kState, false,
     [](const Queue& queue, const ResourceTypes&) -> std::string {
       return queue.state == QueueState::kRunning ? "RUNNING" : "STOPPED";
     }},
    {ChangeKind::kLabelAccess, Key::kAccessibleLabels, false,
     [](const Queue& queue, const ResourceTypes&) -> std::string {
       if (queue.accessible_labels.empty()) return "none";
       return queue.can_access("*") ? "all" : fmt::format("{}", fmt::join(queue.accessible_labels, ","));
     }},
    {ChangeKind::kLabelAccess, Key::kDefaultLabel, true,
     [](const Queue& queue, const ResourceTypes&) -> std::string {
       return queue.default_label.value_or("").empty() ? "none" : queue.default_label.value_or("");
     }},
    {ChangeKind::kSetting, Key::kQueueMaxAllocation, true,
     [](const Queue& queue, const ResourceTypes& types) { return types.describe(queue.max_allocation); }},
    {ChangeKind::kSetting, Key::kUserLimitPercent, true,
     [](const Queue& queue, const ResourceTypes&) { return decimal(queue.user_limit_percent, 4); }},
    {ChangeKind::kSetting, Key::kUserLimitFactor, true,
     [](const Queue& queue, const ResourceTypes&) { return decimal(queue.user_limit_factor, 4); }},
    {ChangeKind::kSetting, Key::kOrderingPolicy, false,
     [](const Queue& queue, const ResourceTypes&) { return std::string(name_of(queue.ordering)); }},
    {ChangeKind::kSetting, Key::kPriority, false,
     [](const Queue& queue, const ResourceTypes&) { return std::to_string(queue.priority); }},
    {ChangeKind::kSetting, Key::kMaxParallelApps, false,
     [](const Queue& queue, const ResourceTypes&) -> std::string {
       return queue.max_parallel_apps == std::numeric_limits<int>::max()
                  ? "unlimited"
                  : with_commas(queue.max_parallel_apps);
     }},
    {ChangeKind::kSetting, Key::kMaxLifetime, true,
     [](const Queue& queue, const ResourceTypes&) { return seconds(queue.max_lifetime_s); }},
    {ChangeKind::kSetting, Key::kDefaultLifetime, true,
     [](const Queue& queue, const ResourceTypes&) { return seconds(queue.default_lifetime_s); }},
}};

/// The keys whose effect is told in their place, besides those of kSettings.
constexpr std::array kToldOtherwise{
    Key::kQueues,        Key::kCapacity,        Key::kMaximumCapacity,         Key::kSubmitAcl,
    Key::kAdministerAcl, Key::kQueueMappings,   Key::kMappingRuleJson,         Key::kQueueMaxAllocationMb,
    Key::kMasterShare,   Key::kMaxApplications, Key::kQueueMaxAllocationVcores};

bool is_told_otherwise(const KeyChange& change) {
  std::string_view setting = change.setting;
  if (setting.starts_with(name_of(Key::kAccessibleLabels))) setting.remove_prefix(setting.rfind('.') + 1);
  const auto is_it = [setting](Key key) { return name_of(key) == setting; };
  return std::ranges::any_of(kToldOtherwise, is_it) || std::ranges::any_of(kSettings, is_it, &Setting::key);
}

std::string kind_of(const Queue* queue) {
  constexpr std::array<std::string_view, 5> kKinds{"leaf", "parent", "managed parent", "reservable queue",
                                                   "reservation"};
  return std::string(queue != nullptr ? kKinds.at(static_cast<std::size_t>(queue->kind)) : "no queue");
}

void compare_settings(const QueueTree& before, const Queue& was, const QueueTree& after, const Queue& now,
                      std::vector<Change>& changes) {
  for (const Setting& setting : kSettings) {
    if (setting.of_leaves && !(was.is_leaf() && now.is_leaf())) continue;
    if (setting.key == Key::kOrderingPolicy && was.is_leaf() != now.is_leaf()) continue;
    std::string from = setting.words(was, before.settings.types);
    std::string to = setting.words(now, after.settings.types);
    if (from == to) continue;
    changes.push_back({setting.kind, now.path,
                       std::string(setting.kind == ChangeKind::kState ? "" : name_of(setting.key)),
                       std::move(from), std::move(to)});
  }
}

}  // namespace

std::vector<Change> setting_changes(const QueueTree& before, const QueueTree& after) {
  std::vector<Change> changes;
  for (const Queue& was : before.queues) {
    if (was.shadowed) continue;
    const Queue* now = counterpart(after, was);
    if (now == nullptr || now->kind != was.kind)
      changes.push_back({ChangeKind::kQueue, was.path, "", kind_of(&was), kind_of(now)});
    if (now != nullptr) compare_settings(before, was, after, *now, changes);
  }
  for (const Queue& now : after.queues) {
    if (!now.shadowed && counterpart(before, now) == nullptr)
      changes.push_back({ChangeKind::kQueue, now.path, "", kind_of(nullptr), kind_of(&now)});
  }
  for (const KeyChange& key : changed_keys(before, after)) {
    const bool in_both = before.by_path.contains(key.queue) && after.by_path.contains(key.queue);
    if (is_told_otherwise(key) || !(in_both || key.queue.empty())) continue;
    changes.push_back({ChangeKind::kSetting, key.queue, key.setting, key.before.value_or("unset"),
                       key.after.value_or("unset")});
  }
  return changes;
}

}  // namespace capsched::diff
