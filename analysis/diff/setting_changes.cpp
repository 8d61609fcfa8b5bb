// Queues that come and go, and changes of what a queue sets or inherits.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include "analysis/diff/changes.hpp"
#include "config/java_values.hpp"
#include "core/text.hpp"
#include "engine/refresh/reread.hpp"

namespace capsched::diff {
namespace {

/// The queues on which a setting is told.
enum class Holders : std::uint8_t {
  kAll,
  kLeaves,
  kHeirs,  ///< the leaves, and the parents that hand it down to auto-created ones
};

/// A setting as it is in force, whether the queue's key, an ancestor's or a default gives it.
struct Setting {
  ChangeKind kind;
  Key key;
  Holders holders;
  std::string (*words)(const QueueTree&, const Queue&);
};

std::string seconds(std::int64_t lifetime) {
  return lifetime > 0 ? with_commas(lifetime) + " s" : "unlimited";
}

std::string own_text(const QueueTree& tree, const Queue& queue, Key key) {
  const Property* property = queue.typed(key);
  return property != nullptr ? std::string(trim(expanded(*tree.configuration, *property))) : "";
}

template <Key kKey>
std::string inherited_switch(const QueueTree& tree, const Queue& queue) {
  for (const Queue* at = &queue;; at = &tree[at->parent]) {
    const std::optional<bool> on = java::parse_boolean(own_text(tree, *at, kKey));
    if (on || at->is_root()) return on.value_or(false) ? "true" : "false";
  }
}

/// The tree takes every policy for one of Hadoop's four plain ones.
std::string ordering_words(const QueueTree& tree, const Queue& queue) {
  std::string typed = own_text(tree, queue, Key::kOrderingPolicy);
  if (typed.empty() || typed.ends_with(".policy.FifoOrderingPolicy") ||
      typed.ends_with(".policy.FairOrderingPolicy"))
    return std::string(name_of(queue.ordering));
  return typed;
}

constexpr std::array<Setting, 16> kSettings{{
    {ChangeKind::kState, Key::kState, Holders::kAll,
     [](const QueueTree&, const Queue& queue) -> std::string {
       return queue.state == QueueState::kRunning ? "RUNNING" : "STOPPED";
     }},
    {ChangeKind::kLabelAccess, Key::kAccessibleLabels, Holders::kAll,
     [](const QueueTree&, const Queue& queue) -> std::string {
       if (queue.accessible_labels.empty()) return "none";
       return queue.can_access("*") ? "all" : fmt::format("{}", fmt::join(queue.accessible_labels, ","));
     }},
    {ChangeKind::kLabelAccess, Key::kDefaultLabel, Holders::kHeirs,
     [](const QueueTree&, const Queue& queue) -> std::string {
       return queue.default_label.value_or("").empty() ? "none" : queue.default_label.value_or("");
     }},
    {ChangeKind::kSetting, Key::kQueueMaxAllocation, Holders::kHeirs,
     [](const QueueTree& tree, const Queue& queue) {
       std::vector<std::string> parts;
       const ResourceTypes& types = tree.settings.types;
       for (std::size_t type = 0; type < types.size(); ++type) {
         const Amount most = queue.max_allocation[type];
         if (most == kUnlimited) continue;
         parts.push_back(most % 1024 == 0 ? types.describe(type, most) : types.describe_exactly(type, most));
       }
       return fmt::format("{}", fmt::join(parts, ", "));
     }},
    {ChangeKind::kSetting, Key::kUserLimitPercent, Holders::kLeaves,
     [](const QueueTree&, const Queue& queue) { return decimal(queue.user_limit_percent, 4); }},
    {ChangeKind::kSetting, Key::kUserLimitFactor, Holders::kLeaves,
     [](const QueueTree&, const Queue& queue) { return decimal(queue.user_limit_factor, 4); }},
    {ChangeKind::kSetting, Key::kOrderingPolicy, Holders::kAll, ordering_words},
    {ChangeKind::kSetting, Key::kSizeBasedWeight, Holders::kLeaves,
     [](const QueueTree&, const Queue& queue) { return fmt::format("{}", queue.size_based_weight); }},
    {ChangeKind::kSetting, Key::kPriority, Holders::kAll,
     [](const QueueTree&, const Queue& queue) { return std::to_string(queue.priority); }},
    {ChangeKind::kSetting, Key::kDefaultAppPriority, Holders::kLeaves,
     [](const QueueTree&, const Queue& queue) { return std::to_string(queue.default_app_priority); }},
    {ChangeKind::kSetting, Key::kPriorityAcl, Holders::kLeaves,
     [](const QueueTree& tree, const Queue& queue) -> std::string {
       const std::string typed = own_text(tree, queue, Key::kPriorityAcl);
       return typed.empty() ? "*" : typed;
     }},
    {ChangeKind::kSetting, Key::kMaxParallelApps, Holders::kAll,
     [](const QueueTree&, const Queue& queue) -> std::string {
       return queue.max_parallel_apps == std::numeric_limits<int>::max()
                  ? "unlimited"
                  : with_commas(queue.max_parallel_apps);
     }},
    {ChangeKind::kSetting, Key::kMaxLifetime, Holders::kHeirs,
     [](const QueueTree&, const Queue& queue) { return seconds(queue.max_lifetime_s); }},
    {ChangeKind::kSetting, Key::kDefaultLifetime, Holders::kHeirs,
     [](const QueueTree&, const Queue& queue) { return seconds(queue.default_lifetime_s); }},
    {ChangeKind::kSetting, Key::kDisablePreemption, Holders::kHeirs,
     inherited_switch<Key::kDisablePreemption>},
    {ChangeKind::kSetting, Key::kDisableInnerPreemption, Holders::kHeirs,
     inherited_switch<Key::kDisableInnerPreemption>},
}};

bool holds(const Queue& queue, Holders holders) {
  return holders == Holders::kAll || queue.is_leaf() || queue.kind == QueueKind::kPlan ||
         (holders == Holders::kHeirs && queue.creates_queues);
}

std::string kind_of(const Queue* queue) {
  constexpr std::array<std::string_view, 5> kKinds{"leaf", "parent", "managed parent", "reservable queue",
                                                   "reservation"};
  return std::string(queue != nullptr ? kKinds.at(static_cast<std::size_t>(queue->kind)) : kNoQueue);
}

/// `was` is null for a new queue. One that is new, or new as a leaf, has each of its settings told.
void compare_settings(const QueueTree& before, const Queue* was, const QueueTree& after, const Queue& now,
                      std::vector<Change>& changes) {
  for (const Setting& setting : kSettings) {
    if (!holds(now, setting.holders)) continue;
    const bool had_it = was != nullptr && holds(*was, setting.holders) &&
                        (setting.key != Key::kOrderingPolicy || was->is_leaf() == now.is_leaf());
    std::string from = had_it ? setting.words(before, *was) : kind_of(was);
    std::string to = setting.words(after, now);
    if (from == to) continue;
    changes.push_back({.kind = setting.kind,
                       .queue = now.path,
                       .subject = std::string(setting.kind == ChangeKind::kState ? "" : name_of(setting.key)),
                       .before = std::move(from),
                       .after = std::move(to),
                       .size = had_it ? kOfOneQueue : 0});
  }
}

void add_weighed_users(const Queue& queue, std::set<std::string_view>& users) {
  for (const UserWeights* level = queue.user_weights.get(); level != nullptr;
       level = level->inherited.get()) {
    for (const auto& [user, weight] : level->own) users.insert(user);
  }
}

void compare_user_weights(const Queue* was, const Queue& now, std::vector<Change>& changes) {
  if (!holds(now, Holders::kHeirs)) return;
  const bool had_them = was != nullptr && holds(*was, Holders::kHeirs);
  std::set<std::string_view> users;
  add_weighed_users(now, users);
  if (had_them) add_weighed_users(*was, users);
  for (const std::string_view user : users) {
    if (had_them && was->weight_of(user) == now.weight_of(user)) continue;
    changes.push_back({.kind = ChangeKind::kSetting,
                       .queue = now.path,
                       .subject = replace_all(name_of(Key::kUserWeight), "NAME", user),
                       .before = had_them ? fmt::format("{}", was->weight_of(user)) : kind_of(was),
                       .after = fmt::format("{}", now.weight_of(user)),
                       .size = had_them ? kOfOneQueue : 0});
  }
}

}  // namespace

bool is_compared_in_force(Key key) {
  return key == Key::kUserWeight || key == Key::kQueueMaxAllocationMb ||
         key == Key::kQueueMaxAllocationVcores || std::ranges::count(kSettings, key, &Setting::key) > 0;
}

std::vector<Change> inherited_changes(const QueueTree& tree, const Queue& queue, const Queue& new_parent) {
  std::vector<Change> changes;
  for (const Setting& setting : kSettings) {
    const bool is_inherited = setting.holders == Holders::kHeirs || setting.kind != ChangeKind::kSetting;
    std::string from = setting.words(tree, tree[queue.parent]);
    std::string to = setting.words(tree, new_parent);
    if (is_inherited && from != to && queue.typed(setting.key) == nullptr &&
        setting.words(tree, queue) == from)
      changes.push_back(
          {setting.kind, queue.path, std::string(name_of(setting.key)), std::move(from), std::move(to)});
  }
  return changes;
}

std::vector<Change> setting_changes(const QueueTree& before, const QueueTree& after) {
  std::vector<Change> changes;
  for (const Queue& was : before.queues) {
    if (!was.shadowed && after.at_path(was.path) == nullptr)
      changes.push_back({ChangeKind::kQueue, was.path, "", kind_of(&was), kind_of(nullptr)});
  }
  for (const Queue& now : after.queues) {
    if (now.shadowed) continue;
    const Queue* was = before.at_path(now.path);
    if (was == nullptr || was->kind != now.kind)
      changes.push_back({ChangeKind::kQueue, now.path, "", kind_of(was), kind_of(&now)});
    compare_settings(before, was, after, now, changes);
    compare_user_weights(was, now, changes);
  }
  return changes;
}

}  // namespace capsched::diff
