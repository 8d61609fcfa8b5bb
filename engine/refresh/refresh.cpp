// Hadoop parses the new files into a tree of their own, holds that against the running one, and then
// has each surviving queue read its keys again. What a queue does not read again carries over.
#include "engine/refresh/refresh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "config/keys.hpp"
#include "core/diagnostic_list.hpp"
#include "core/java_hash_order.hpp"
#include "core/text.hpp"
#include "engine/capacity/capacity_checks.hpp"
#include "engine/refresh/codes.hpp"
#include "engine/refresh/hierarchy.hpp"
#include "engine/refresh/reread.hpp"
#include "engine/refresh/stale.hpp"

namespace capsched {
namespace {

/// Stopping a parent stops all below it, but only the word RUNNING starts a queue again.
Diagnostics carry_states(const QueueTree& running, QueueTree& next) {
  Diagnostics found;
  std::vector<bool> being_stopped(next.queues.size());
  std::vector<bool> kept_stopped(next.queues.size());
  for (std::size_t index = 0; index < next.queues.size(); ++index) {
    Queue& now = next.queues[index];
    const Queue* was = survivor(running, now);
    if (was == nullptr) continue;
    const bool is_typed = now.typed(Key::kState) != nullptr;
    const QueueState on_paper = now.state;
    const bool was_running = was->state == QueueState::kRunning;
    being_stopped[index] =
        being_stopped[index_of(now.parent)] || (was_running && is_typed && on_paper == QueueState::kStopped);
    if (being_stopped[index]) continue;
    if (!is_typed) now.state = was->state;
    if (was_running || on_paper == QueueState::kStopped) continue;

    const Queue& parent = next[now.parent];
    if (is_typed && parent.state == QueueState::kStopped) {
      found.push_back({Severity::kError, std::string(code::kParentStaysStopped),
                       fmt::format("{} cannot start, because {} stays STOPPED", now.path, parent.path),
                       fmt::format("set {} to RUNNING too", parent.key(name_of(Key::kState))),
                       next.locate(now, name_of(Key::kState)), now.path});
    }
    kept_stopped[index] = !is_typed;
    if (is_typed || (!now.is_root() && kept_stopped[index_of(now.parent)])) continue;
    found.push_back({Severity::kWarning, std::string(code::kQueueStaysStopped),
                     fmt::format("{} stays STOPPED until the next restart: a refresh starts only a queue "
                                 "whose own key says RUNNING",
                                 now.path),
                     fmt::format("set {} to RUNNING{}", now.key(name_of(Key::kState)),
                                 now.children.empty() ? "" : ", and that of each queue below it"),
                     next.locate(now, name_of(Key::kState)), now.path});
  }
  return found;
}

void append_distinct(std::vector<std::string_view>& paths, const std::vector<std::string_view>& more) {
  std::unordered_set<std::string_view> seen(paths.begin(), paths.end());
  for (const std::string_view path : more) {
    if (seen.insert(path).second) paths.push_back(path);
  }
}

std::vector<std::string_view> child_paths(const QueueTree& tree, const Queue& parent) {
  std::vector<std::string_view> listed;
  listed.reserve(parent.children.size());
  for (const QueueId child : parent.children) listed.emplace_back(tree[child].path);
  std::vector<std::string_view> paths;
  append_distinct(paths, listed);
  return paths;
}

std::vector<std::string_view> in_hash_order(const std::vector<std::string_view>& paths) {
  std::vector<std::string_view> ordered;
  ordered.reserve(paths.size());
  for (const std::size_t position : java::hash_order(paths)) ordered.push_back(paths[position]);
  return ordered;
}

/// Hadoop's table takes the old children, then the new ones, and only then loses the removed ones.
std::vector<QueueId> merged_children(const QueueTree& running, const Queue& was, const QueueTree& next,
                                     const Queue& now) {
  std::vector<std::string_view> paths = child_paths(running, was);
  append_distinct(paths, in_hash_order(child_paths(next, now)));
  std::vector<QueueId> children;
  for (const std::string_view path : in_hash_order(paths)) {
    const auto found = next.by_path.find(std::string(path));
    if (found != next.by_path.end() && next[next[found->second].parent].path == now.path)
      children.push_back(found->second);
  }
  return children;
}

void carry_parents(const QueueTree& running, QueueTree& next) {
  for (Queue& now : next.queues) {
    const Queue* was = survivor(running, now);
    if (was == nullptr || was->kind != QueueKind::kParent) continue;
    now.children = merged_children(running, *was, next, now);
    now.allow_zero_sum = was->allow_zero_sum;
  }
}

/// From 3.4 each surviving parent checks its children once more. It still knows the labels that its
/// keys no longer name, with a capacity of 0.
Diagnostics check_merged(const QueueTree& running, QueueTree merged, const LabelTotals& cluster) {
  if (!merged.settings.has(Trait::kRefreshRechecksSiblings) || !merged.settings.legacy_mode) return {};
  for (Queue& now : merged.queues) {
    const Queue* was = survivor(running, now);
    if (was == nullptr || was->kind != QueueKind::kParent || now.is_absolute(true)) continue;
    for (const LabelSettings& label : was->labels) {
      const auto at = std::ranges::lower_bound(now.labels, label.label, {}, &LabelSettings::label);
      if (at == now.labels.end() || at->label != label.label) now.labels.insert(at, {label.label});
    }
  }
  Diagnostics errors = check_capacities(merged, cluster);
  for (Diagnostic& error : errors) {
    error.message +=
        "; a refresh checks siblings in another order, counts a repeated one once, and keeps "
        "each parent's old labels and allow-zero-capacity-sum";
    error.fix += "; or restart the ResourceManager instead";
  }
  return errors;
}

Diagnostics check_stale_figures(const QueueTree& running, const QueueTree& next) {
  const std::vector<std::string> stale = stale_queues(running, next);
  if (stale.empty()) return {};
  const Queue* first = &next[next.by_path.at(stale.front())];
  return {{Severity::kWarning, std::string(code::kStaleAfterRefresh),
           fmt::format("Hadoop can keep old guarantees for {} after a refresh that turns a weight into 0w "
                       "or a percentage, or drops a label's keys; the figures here are those after a restart",
                       list_of(stale)),
           std::string(kStaleFix), next.locate(*first, name_of(Key::kCapacity)), first->path}};
}

}  // namespace

StartUp refresh(const QueueTree& running, const Configuration& files, const LabelTotals& cluster) {
  StartUp next = start_up(reread(running, files), running.settings.version, cluster);
  // Without a tree, or with an empty one, every queue would look removed.
  if (next.tree.queues.empty()) return next;
  next.tree.settings.file_on_class_path = running.settings.file_on_class_path;
  next.tree.settings.legacy_mode_on_class_path = running.settings.legacy_mode_on_class_path;
  next.tree.settings.max_app_priority = running.settings.max_app_priority;
  const bool parsed = !has_errors(next.diagnostics);
  append(next.diagnostics, check_unread(running, files));
  if (next.tree.queues.size() > 1 || parsed) append(next.diagnostics, check_hierarchy(running, next.tree));
  if (!parsed) return next;

  append(next.diagnostics, carry_states(running, next.tree));
  carry_parents(running, next.tree);
  append(next.diagnostics, check_merged(running, next.tree, cluster));
  append(next.diagnostics, check_stale_figures(running, next.tree));
  return next;
}

}  // namespace capsched
