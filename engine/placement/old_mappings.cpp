// The mappings of releases before 3.4, which know each variable only in a few fixed places.
#include <fmt/core.h>

#include <algorithm>

#include "engine/placement/rule_run.hpp"

namespace capsched {
namespace {

bool is_by_name(const Rule& rule) { return rule.subject == Rule::Subject::kApplication; }

bool old_mapping_matches(const Rule& rule, const Submission& submission) {
  if (rule.subject == Rule::Subject::kGroup)
    return std::ranges::find(submission.groups, rule.matches) != submission.groups.end();
  if (is_by_name(rule)) return rule.matches == "%application" || rule.matches == submission.name;
  return rule.subject == Rule::Subject::kAnyone || rule.matches == submission.user;
}

/// Each step gives a queue, a rejection, or nothing, which leaves the submission to its own queue.
class OldMapping {
 public:
  OldMapping(const QueueTree& tree, const Rule& rule, const Submission& submission)
      : tree_(tree), rule_(rule), submission_(submission), path_(rule.target) {}

  std::optional<Target> apply() const {
    if (!tree_.settings.has(Trait::kMappingsLookUpQueues)) return unchecked();
    if (is_by_name(rule_)) return by_name();
    const bool anyone = rule_.subject == Rule::Subject::kAnyone;
    const bool group_parent = anyone && path_.leaf == "%user" && path_.parent && is_group(*path_.parent);
    const bool group_leaf = rule_.subject != Rule::Subject::kGroup && is_group(path_.leaf);
    if (!group_parent && !group_leaf)
      return at_leaf(path_.leaf == "%user" && rule_.subject != Rule::Subject::kUser ? submission_.user
                                                                                    : path_.leaf);
    const bool primary = (group_parent ? *path_.parent : path_.leaf) == "%primary_group";
    if (primary && submission_.groups.empty()) return Target{.obstacle = Obstacle{"the user has no group"}};
    const std::optional<std::string> group = primary ? submission_.groups.front() : secondary_group();
    if (group) return group_parent ? under_group(*group) : at_leaf(*group);
    return std::nullopt;
  }

 private:
  static bool is_group(std::string_view part) {
    return part == "%primary_group" || part == "%secondary_group";
  }

  [[nodiscard]] std::optional<std::string> secondary_group() const {
    for (std::size_t index = 1; index < submission_.groups.size(); ++index) {
      if (tree_.find(submission_.groups[index])) return submission_.groups[index];
    }
    return std::nullopt;
  }

  /// The name that the mapping gives, whether or not there is such a queue.
  [[nodiscard]] Target unchecked() const {
    const bool is_managed = names_managed_leaf(tree_, rule_.target);
    std::string name = is_managed ? path_.leaf : rule_.target;
    const bool anyone = rule_.subject == Rule::Subject::kAnyone;
    if (name == "%user" && (anyone || rule_.subject == Rule::Subject::kGroup)) {
      name = submission_.user;
    } else if (name == "%primary_group" && anyone) {
      if (submission_.groups.empty()) return {.obstacle = Obstacle{"the user has no group"}};
      name = submission_.groups.front();
    } else if (name == "%application" && is_by_name(rule_) && rule_.matches == name) {
      name = submission_.name;
    }
    const std::optional<QueueId> parent =
        is_managed ? tree_.look_up(path_.parent.value_or("")) : std::nullopt;
    return {.path = parent ? tree_[*parent].path + "." + name : name, .name = name};
  }

  [[nodiscard]] Target by_name() const {
    SplitPath path = path_;
    if (rule_.matches == "%application" && path.leaf == "%application") path.leaf = submission_.name;
    if (!path.parent && tree_.is_ambiguous(path.leaf)) return {.obstacle = not_found(tree_, path.leaf)};
    return {path.whole()};
  }

  [[nodiscard]] std::optional<Target> under_group(const std::string& group) const {
    const std::optional<QueueId> parent = tree_.find(group);
    if (!parent) return std::nullopt;
    const std::string path = tree_[*parent].path + "." + submission_.user;
    const std::optional<QueueId> leaf = tree_.find(path);
    if (tree_[*parent].kind == QueueKind::kManagedParent || (leaf && tree_[*leaf].takes_applications()))
      return Target{path};
    return Target{.obstacle = leaf ? not_a_leaf(tree_, tree_[*leaf]) : not_creatable(tree_, path)};
  }

  [[nodiscard]] std::optional<Target> at_leaf(const std::string& leaf) const {
    if (!path_.parent && tree_.is_ambiguous(leaf)) return Target{.obstacle = not_found(tree_, leaf)};
    const std::optional<QueueId> found = tree_.find(path_.parent.value_or(leaf));
    if (!found) return std::nullopt;
    if (!path_.parent) return Target{tree_[*found].path};
    const std::string path = tree_[*found].path + "." + leaf;
    if (tree_[*found].kind == QueueKind::kManagedParent || tree_.find(path)) return Target{path};
    return std::nullopt;
  }

  const QueueTree& tree_;
  const Rule& rule_;
  const Submission& submission_;
  SplitPath path_;
};

}  // namespace

std::optional<Ruling> run_old_mappings(const QueueTree& tree, const Submission& submission, Trace trace) {
  const std::vector<Rule>& rules = tree.placement.rules;
  const Rule* spent = nullptr;
  for (std::size_t position = 0; position < rules.size(); ++position) {
    const Rule& rule = rules[position];
    if (spent != nullptr && is_by_name(*spent) == is_by_name(rule)) continue;
    if (!old_mapping_matches(rule, submission)) {
      trace.add_rule(position, [] { return "does not match"; });
      continue;
    }
    spent = &rule;
    std::optional<Target> target = OldMapping(tree, rule, submission).apply();
    if (!target) {
      trace.add_rule(position,
                     [] { return "matches, but has no queue for it: the rest of this list is skipped"; });
    } else if (target->obstacle) {
      trace.add_rule(position,
                     [&] { return fmt::format("matches, but {}: rejects", target->obstacle->cause); });
      return Ruling{position, std::move(*target)};
    } else if (tree.placement.override_queue || submission.queue == kDefaultQueue ||
               submission.queue == (target->name.empty() ? SplitPath(target->path).leaf : target->name)) {
      trace.add_rule(position, [&] { return "matches, and chooses " + target->path; });
      return Ruling{position, std::move(*target)};
    } else {
      trace.add_rule(position, [] {
        return "matches, but the submission names another queue, and queue-mappings-override.enable is off";
      });
    }
  }
  return std::nullopt;
}

}  // namespace capsched
