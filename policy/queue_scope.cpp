#include "policy/queue_scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "engine/placement/creation.hpp"
#include "engine/placement/targets.hpp"

namespace capsched::policy {
namespace {

/// Hadoop's default is 2, and templates reach no deeper than a parent allows.
constexpr int kMostCreatedLevels = 8;

/// Whether the keys at or below the node are a queue's, and not parts of a longer setting's name.
bool has_queue_keys(KeyNode node) {
  return std::ranges::any_of(all_keys(), [&](const KeySpec& spec) {
    return spec.scope != KeyScope::kSite && spec.scope != KeyScope::kScheduler &&
           !node.at(spec.name.substr(0, spec.name.find('.'))).empty();
  });
}

}  // namespace

QueueScope::QueueScope(const QueueTree& tree, const std::string& pattern, const Policy& policy, int line)
    : tree_(tree), pattern_(pattern) {
  if (const std::optional<QueueId> found = tree.find(pattern)) {
    pattern_ = tree[*found].path;
    is_path_ = true;
  }
  const std::string_view start = std::string_view(pattern_).substr(0, pattern_.find('*'));
  for (const Queue& queue : tree.queues) {
    if (queue.shadowed || !(queue.path.starts_with(start) || start.starts_with(queue.path))) continue;
    if (covers(queue.path)) covered_.push_back({queue.path, true, queue.takes_applications()});
    if (queue.creates_queues) add_creatable(queue.path, kMostCreatedLevels);
  }
  if (!covered_.empty()) return;
  if (pattern.find('*') == std::string::npos) {
    const Obstacle why = not_found(tree, pattern);
    policy.refuse(line, why.cause, why.fix);
  }
  const std::string above(start.substr(0, start.rfind('.')));
  const Queue* parent = tree.at_path(above);
  policy.refuse(line, quote(pattern) + " matches no queue",
                parent == nullptr          ? not_found(tree, above).fix
                : parent->children.empty() ? "write " + above + ", which has no queues below it"
                                           : "capsched show lists the queues");
}

/// Created queues differ only where keys or the pattern name them, so one other name stands for the rest.
void QueueScope::add_creatable(const std::string& parent, int levels_left) {
  std::set<std::string> names{std::string(kAnyOtherName)};
  for (const auto& [name, keys] : tree_.scheduler_keys().at(parent).children()) {
    const bool is_setting = name == "*" || name.ends_with("-template") || name.starts_with("auto-");
    if (!is_setting && has_queue_keys(keys)) names.emplace(name);
  }
  const std::vector<std::string_view> parts = split(pattern_, '.');
  if (const auto depth = static_cast<std::size_t>(std::ranges::count(parent, '.')) + 1; depth < parts.size())
    names.insert(replace_all(parts[depth], "*", kAnyOtherName));
  for (const std::string& name : names) {
    const std::string path = fmt::format("{}.{}", parent, name);
    if (tree_.by_path.contains(path)) continue;
    // Hadoop may fail to make it as a leaf, and still make it as a parent.
    const bool can_be_leaf = static_cast<bool>(plan_queues(tree_, path));
    if (!can_be_leaf && !plan_queues(tree_, fmt::format("{}.{}", path, kAnyOtherName))) continue;
    if (can_be_leaf && covers(path)) covered_.push_back({path, false});
    const bool is_managed =
        tree_.settings.has(Trait::kDotsInCreatedNames);  // it would take the dots for a name's
    if (levels_left > 1 && !is_managed) add_creatable(path, levels_left - 1);
  }
}

bool QueueScope::names(std::string_view path) const {
  return is_path_ ? path == pattern_ : matches(pattern_, path);
}

bool QueueScope::covers(std::string_view path) const {
  while (!names(path)) {
    const std::size_t dot = path.rfind('.');
    if (dot == std::string_view::npos) return false;
    path = path.substr(0, dot);
  }
  return true;
}

std::vector<ScopedQueue> QueueScope::matched() const {
  std::vector<ScopedQueue> queues = covered_;
  std::erase_if(queues, [&](const ScopedQueue& queue) { return !names(queue.path); });
  // One that could only be made as a parent is known by its leaves.
  return queues.empty() ? covered_ : queues;
}

std::vector<ScopedQueue> QueueScope::leaves() const {
  std::vector<ScopedQueue> queues = covered_;
  std::erase_if(queues, [](const ScopedQueue& queue) { return !queue.is_leaf; });
  return queues;
}

std::optional<QueueTree> with_leaf(const QueueTree& tree, const std::string& path) {
  Result<std::vector<Queue>> plan = plan_queues(tree, path);
  return plan ? std::optional(with_queues(tree, std::move(*plan))) : std::nullopt;
}

}  // namespace capsched::policy
