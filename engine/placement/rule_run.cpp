#include "engine/placement/rule_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/java_values.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

constexpr std::string_view kSecondaryGroup = "%secondary_group";

std::string as_queue_name(std::string_view name) { return replace_all(name, ".", "_dot_"); }

/// One that has no value stays in a text as typed.
class Variables {
 public:
  Variables(const QueueTree& tree, const Submission& submission) : tree_(tree) {
    const std::vector<std::string>& groups = submission.groups;
    for (const std::string& group : groups) {
      if (group != groups.front()) secondary_groups_.push_back(as_queue_name(group));
    }
    if (!groups.empty() && secondary_groups_.empty()) values_.emplace_back(kSecondaryGroup, "");
    if (!groups.empty()) values_.emplace_back("%primary_group", as_queue_name(groups.front()));
    values_.emplace_back("%application", submission.name);
    values_.emplace_back("%specified", submission.queue == kDefaultQueue ? "" : submission.queue);
    values_.emplace_back("%default", "root.default");
    values_.emplace_back("%user", as_queue_name(submission.user));
  }

  [[nodiscard]] const std::string& default_queue() const { return values_[values_.size() - 2].second; }
  void set_default_queue(std::string_view text) { values_[values_.size() - 2].second = in_text(text); }

  /// Replaces them wherever they stand. A text that grows past any queue's path is cut.
  [[nodiscard]] std::string in_text(std::string_view text) const {
    std::string made(text);
    for (const auto& [name, value] : values_) {
      if (made.find(name) != std::string::npos)
        made = replace_all(std::string_view(made).substr(0, limits::kKeyBytes), name, value);
    }
    return made;
  }

  /// Replaces only those that are a whole part.
  [[nodiscard]] std::string in_path(std::string_view path) const {
    std::string made;
    for (const std::string_view part : java::split(path, '.')) {
      const auto known = std::ranges::find(values_, part, &Entry::first);
      if (known != values_.end()) {
        made += known->second;
      } else {
        made += part == kSecondaryGroup && !secondary_groups_.empty() ? secondary_group_under(made) : part;
      }
      made += '.';
      if (made.size() > limits::kKeyBytes) break;
    }
    if (!made.empty()) made.pop_back();
    return made;
  }

 private:
  using Entry = std::pair<std::string_view, std::string>;

  /// The first that has a queue there.
  [[nodiscard]] std::string_view secondary_group_under(const std::string& prefix) const {
    for (const std::string& group : secondary_groups_) {
      if (tree_.find(prefix + group)) return group;
    }
    return "";
  }

  const QueueTree& tree_;
  std::vector<Entry> values_;  ///< the longest name first, as Hadoop replaces them
  std::vector<std::string> secondary_groups_;
};

bool matches(const Rule& rule, const Submission& submission, const Variables& variables) {
  if (rule.subject == Rule::Subject::kAnyone) return true;
  const bool varies = rule.matches.find('%') != std::string::npos;
  const std::string replaced = varies ? variables.in_text(rule.matches) : "";
  const std::string& wanted = varies ? replaced : rule.matches;
  if (rule.subject == Rule::Subject::kGroup)
    return std::ranges::find(submission.groups, wanted) != submission.groups.end();
  return wanted == (rule.subject == Rule::Subject::kUser ? submission.user : submission.name);
}

/// An empty variable is the usual reason for a rule to pass, so it gets words of its own.
Target try_path(const QueueTree& tree, const Rule& rule, const Variables& variables) {
  const std::string path = variables.in_path(rule.target);
  if (SplitPath(path).has_empty_part()) {
    if (rule.target.find(kSecondaryGroup) != std::string::npos)
      return {.obstacle = Obstacle{"no secondary group of the user has a queue there", "declare one"}};
    if (rule.target.find("%specified") != std::string::npos)
      return {.obstacle = Obstacle{"the submission names no queue", "name one"}};
  }
  return find_target(tree, path, rule.create);
}

/// Nothing if the next rule is to be tried.
std::optional<Target> apply_placement(const QueueTree& tree, std::size_t position, const Variables& variables,
                                      Trace trace) {
  const Rule& rule = tree.placement.rules[position];
  Target target = try_path(tree, rule, variables);
  if (!target.obstacle) {
    trace.add_rule(position, [&] { return "matches, and chooses " + target.path; });
    return target;
  }
  const std::string& cause = target.obstacle->cause;
  if (rule.fallback != Rule::Fallback::kDefault) {
    const bool skips = rule.fallback == Rule::Fallback::kSkip;
    trace.add_rule(position,
                   [&] { return fmt::format("matches, but {}: {}", cause, skips ? "skipped" : "rejects"); });
    return skips ? std::nullopt : std::optional(std::move(target));
  }
  trace.add_rule(position, [&] {
    return fmt::format("matches, but {}: falls back on {}", cause, variables.default_queue());
  });
  Target fallback = find_target(tree, variables.default_queue(), false);
  if (fallback.obstacle)
    fallback.obstacle->cause =
        fmt::format("{}; and as for its fallback, {}", cause, fallback.obstacle->cause);
  return fallback;
}

}  // namespace

std::optional<Ruling> run_rules(const QueueTree& tree, const Submission& submission, Trace trace) {
  const std::vector<Rule>& rules = tree.placement.rules;
  if (submission.queue != kDefaultQueue && !tree.placement.override_queue) {
    trace.add(Step::Stage::kRules, [] {
      return "not tried: the submission names a queue, and queue-mappings-override.enable is off";
    });
    return std::nullopt;
  }
  Variables variables(tree, submission);
  for (std::size_t position = 0; position < rules.size(); ++position) {
    const Rule& rule = rules[position];
    if (!matches(rule, submission, variables)) {
      trace.add_rule(position, [] { return "does not match"; });
    } else if (rule.action == Rule::Action::kReject) {
      trace.add_rule(position, [] { return "matches, and rejects"; });
      return Ruling{position,
                    {.obstacle = Obstacle{"that is its policy", "put a rule for it before this one"}}};
    } else if (rule.action == Rule::Action::kSetDefault) {
      variables.set_default_queue(rule.target);
      trace.add_rule(position, [&] { return "matches, and sets %default to " + variables.default_queue(); });
    } else if (std::optional<Target> target = apply_placement(tree, position, variables, trace)) {
      return Ruling{position, std::move(*target)};
    }
  }
  return std::nullopt;
}

}  // namespace capsched
