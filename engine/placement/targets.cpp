#include "engine/placement/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "config/java_values.hpp"
#include "config/keys.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

constexpr std::array<std::string_view, 6> kVariables{"%user",        "%primary_group", "%secondary_group",
                                                     "%application", "%specified",     "%default"};

bool is_variable(std::string_view part) { return std::ranges::find(kVariables, part) != kVariables.end(); }

Obstacle empty_part(std::string_view path) {
  return {fmt::format("the path {} has an empty part", quote(path)), "write names with one dot between them"};
}

std::string allow_creation(const QueueTree& tree, const Queue& parent) {
  const Key key = knows(tree.settings.version, Key::kAutoCreateFlexible) ? Key::kAutoCreateFlexible
                                                                         : Key::kAutoCreateLeaves;
  return fmt::format("set {} to true", parent.key(name_of(key)));
}

/// Only the first part of a path may be a short name.
Target in_full(const QueueTree& tree, std::string_view path) {
  while (path.ends_with('.')) path.remove_suffix(1);
  const std::string first(path.substr(0, path.find('.')));
  const std::optional<QueueId> start = tree.find(first);
  if (!start) return {.obstacle = not_found(tree, first)};
  return {tree[*start].path + std::string(path.substr(first.size()))};
}

const Queue* parent_named_in(const QueueTree& tree, std::string_view path) {
  const std::size_t dot = path.rfind('.');
  const std::optional<QueueId> found =
      dot == std::string_view::npos ? std::nullopt : tree.find(std::string(path.substr(0, dot)));
  return found ? &tree[*found] : nullptr;
}

/// Rules look two levels up for a creating parent, whatever depth that parent allows.
bool looks_creatable(const QueueTree& tree, std::string_view path) {
  if (const Queue* parent = parent_named_in(tree, path)) return parent->creates_queues;
  const Queue* grandparent = parent_named_in(tree, path.substr(0, path.rfind('.')));
  return grandparent != nullptr && grandparent->is_flexible_parent();
}

Target find_fixed_target(const QueueTree& tree, std::string_view path, bool may_create) {
  Target target = in_full(tree, path);
  if (target.obstacle) return target;
  if (const std::optional<QueueId> found = tree.find(target.path)) {
    if (!tree[*found].takes_applications()) target.obstacle = not_a_leaf(tree, tree[*found]);
  } else if (!looks_creatable(tree, target.path)) {
    target.obstacle = not_creatable(tree, target.path);
  } else if (!may_create) {
    target.obstacle = {fmt::format("{} does not exist, and is not to be created here", target.path),
                       "declare the queue, or let the rule create it"};
  }
  return target;
}

/// `fixed` is what comes before the first variable.
std::optional<Obstacle> check_fixed_start(const QueueTree& tree, std::string_view fixed) {
  const Target start = in_full(tree, fixed);
  if (start.obstacle) return start.obstacle;
  if (const std::optional<QueueId> found = tree.find(start.path)) {
    const Queue& queue = tree[*found];
    if (!queue.takes_applications()) return std::nullopt;
    return Obstacle{fmt::format("{} is a leaf, so nothing can be under it", queue.path),
                    "name a parent, or " + allow_creation(tree, queue)};
  }
  const Queue* parent = parent_named_in(tree, start.path);
  if (parent != nullptr && parent->creates_queues) return std::nullopt;
  return not_creatable(tree, start.path);
}

bool has_oldest_variable(std::string_view target) {
  return target.find(kVariables[0]) != std::string_view::npos ||
         target.find(kVariables[1]) != std::string_view::npos;
}

/// The queue by which a release without full paths lets a fixed target pass: it also tries the last part.
std::optional<QueueId> queue_behind(const QueueTree& tree, std::string_view target) {
  if (has_oldest_variable(target)) return std::nullopt;
  const std::optional<QueueId> found = tree.look_up(std::string(target));
  return found ? found : tree.look_up(SplitPath(target).leaf);
}

std::optional<Obstacle> check_named_target(const QueueTree& tree, const Rule& rule) {
  if (const std::optional<QueueId> found = queue_behind(tree, rule.target))
    return tree[*found].takes_applications() ? std::nullopt : std::optional(not_a_leaf(tree, tree[*found]));
  const SplitPath path(rule.target);
  if (!path.parent && has_oldest_variable(path.leaf)) return std::nullopt;
  const std::string& name = path.parent.value_or(path.leaf);
  const std::optional<QueueId> parent = tree.look_up(name);
  if (!parent && std::ranges::any_of(split(name, '.'), is_variable)) {
    return Obstacle{fmt::format("Hadoop {} knows only %user and %primary_group, and only as the leaf",
                                name_of(tree.settings.version)),
                    "name the queue, or upgrade"};
  }
  if (!parent) return not_found(tree, name);
  if (tree[*parent].kind == QueueKind::kManagedParent) return std::nullopt;
  return not_creatable(tree, tree[*parent].path + "." + path.leaf);
}

/// Hadoop 3.3 knows variables only in the last part, and a parent before one must be a managed parent.
std::optional<Obstacle> check_old_target(const QueueTree& tree, const Rule& rule) {
  const SplitPath path(rule.target);
  const bool varies = std::ranges::any_of(std::span(kVariables).first(3), [&](std::string_view variable) {
    return path.leaf.find(variable) != std::string::npos;
  });
  if (const std::optional<QueueId> found = varies ? std::nullopt : tree.find(path.whole())) {
    if (tree[*found].takes_applications()) return std::nullopt;
    return not_a_leaf(tree, tree[*found]);
  }
  if (!path.parent) return varies ? std::nullopt : std::optional(not_found(tree, path.leaf));
  if (rule.subject != Rule::Subject::kApplication &&
      (path.parent == "%primary_group" || path.parent == "%secondary_group"))
    return std::nullopt;
  const std::optional<QueueId> parent = tree.find(*path.parent);
  if (!parent) return not_found(tree, *path.parent);
  if (tree[*parent].kind == QueueKind::kManagedParent) return std::nullopt;
  return Obstacle{
      fmt::format("Hadoop 3.3 takes only a leaf's name, its full path, or a path under a parent that "
                  "creates leaves, which {} does not",
                  tree[*parent].path),
      fmt::format("write {} alone, or {}", path.leaf, allow_creation(tree, tree[*parent]))};
}

}  // namespace

SplitPath::SplitPath(std::string_view path) : leaf(path) {
  const std::size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return;
  parent = trim(path.substr(0, dot));
  leaf = trim(path.substr(dot + 1));
}

bool SplitPath::has_empty_part() const { return ("." + whole() + ".").find("..") != std::string::npos; }

Obstacle not_found(const QueueTree& tree, const std::string& name) {
  if (const Queue* meant = tree.at_path(name); meant != nullptr && !tree.look_up(name)) {
    return {fmt::format("Hadoop {} knows a queue by its name alone, and not as {}",
                        name_of(tree.settings.version), quote(name)),
            "write " + meant->name, true};
  }
  if (tree.is_ambiguous(name)) {
    std::vector<std::string> paths;
    for (const QueueId id : tree.by_name.at(name)) paths.push_back(tree[id].path);
    return {fmt::format("{} is ambiguous: there are {}", quote(name), list_of(paths)), "give the full path",
            true};
  }
  std::vector<std::string_view> known;
  for (const Queue& queue : tree.queues)
    known.emplace_back(name.starts_with("root") ? tree.address_of(queue) : queue.name);
  if (name.starts_with('%')) known.assign(kVariables.begin(), kVariables.end());
  const std::optional<std::string_view> meant = likely_meant(name, known);
  return {fmt::format("there is no queue {}", quote(name)),
          meant && *meant != name ? fmt::format("write {}", *meant) : "name a queue that is declared", true};
}

Obstacle not_creatable(const QueueTree& tree, const std::string& path) {
  Obstacle missing = not_found(tree, path);
  if (const Queue* parent = parent_named_in(tree, path)) {
    missing.cause += fmt::format(", and {} does not create queues", parent->path);
    if (!missing.fix.starts_with("write ")) missing.fix += ", or " + allow_creation(tree, *parent);
  }
  return missing;
}

Obstacle not_a_leaf(const QueueTree& tree, const Queue& parent) {
  const Queue* below = &parent;
  while (!below->children.empty()) below = &tree[below->children.front()];
  return {fmt::format("{} is a parent, and only leaves take applications", parent.path),
          fmt::format("name a leaf, such as {}{}", tree.address_of(*below),
                      below->creates_queues ? ".NAME" : "")};
}

Target find_target(const QueueTree& tree, std::string_view path, bool may_create) {
  const SplitPath parts(path);
  if (parts.has_empty_part()) return {.obstacle = empty_part(path)};
  return find_fixed_target(tree, parts.whole(), may_create);
}

bool names_managed_leaf(const QueueTree& tree, std::string_view target) {
  const std::optional<QueueId> found = queue_behind(tree, target);
  return SplitPath(target).parent && (!found || tree[*found].created_from);
}

bool has_variable(std::string_view path) { return std::ranges::any_of(split(path, '.'), is_variable); }

std::optional<Obstacle> check_target(const QueueTree& tree, const Rule& rule) {
  if (rule.action != Rule::Action::kPlace) return std::nullopt;
  if (!tree.settings.has(Trait::kMappingsLookUpQueues)) return check_named_target(tree, rule);
  if (!tree.settings.has(Trait::kMappingRules)) return check_old_target(tree, rule);
  const std::string path = SplitPath(rule.target).whole();
  const std::vector<std::string_view> parts = java::split(path, '.');
  const auto variable = std::ranges::find_if(parts, is_variable);
  if (parts.empty() || std::find(parts.begin(), variable, "") != variable) return empty_part(path);
  if (variable == parts.end()) return find_fixed_target(tree, path, true).obstacle;
  if (variable == parts.begin()) return std::nullopt;
  return check_fixed_start(tree, fmt::format("{}", fmt::join(parts.begin(), variable, ".")));
}

}  // namespace capsched
