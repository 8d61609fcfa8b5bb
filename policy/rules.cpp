#include "policy/rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/gaps.hpp"
#include "core/text.hpp"
#include "policy/judges.hpp"

namespace capsched::policy {
namespace {

/// A key that is not set counts too, if Hadoop would read it.
bool matches_a_key(const std::string& pattern, const QueueTree& tree) {
  const auto is_match = [&](std::string_view key) { return matches_key(pattern, key); };
  if (std::ranges::any_of(tree.configuration->properties.history(), is_match, &Property::key)) return true;
  return std::ranges::any_of(all_keys(), [&](const KeySpec& spec) {
    if (spec.scope == KeyScope::kSite) return is_match(spec.name);
    if (spec.scope == KeyScope::kScheduler)
      return is_match(fmt::format("{}.{}", kSchedulerPrefix, spec.name));
    return std::ranges::any_of(tree.queues, [&](const Queue& queue) {
      return std::ranges::any_of(queue.labels, [&](const LabelSettings& on) {
        return is_match(queue.key(spec.name, spec.scope == KeyScope::kPerLabel ? on.label : ""));
      });
    });
  });
}

void require_matches(const Policy& policy, const QueueTree& tree) {
  for (const Goal& goal : policy.goals) {
    if (!goal.queue.empty()) std::ignore = QueueScope(tree, goal.queue, policy, goal.line);
  }
  for (const auto& [line, pattern] : policy.fixed) {
    if (matches_a_key(pattern, tree)) continue;
    const std::optional<QueueId> queue = tree.find(pattern);
    policy.refuse(line, quote(pattern) + " matches no key",
                  queue ? fmt::format("for all its keys, write {}.*", tree[*queue].path)
                        : "write it like root.prod.* or root.prod.capacity");
  }
}

}  // namespace

void Case::require_site() const {
  if (const Diagnostic* gap = find_gap(*tree().configuration, code::kLiveSiteUnknown))
    policy.refuse(rule.line, "this rule depends on yarn-site.xml, which the ResourceManager does not publish",
                  gap->fix);
}

SourceLocation locate_key(const QueueTree& tree, const std::string& key) {
  const Property* typed = tree.configuration->properties.find(key);
  return typed != nullptr ? typed->where() : SourceLocation{tree.configuration->scheduler_file, 0, key};
}

std::vector<Violation> judge_rules(const Policy& policy, const Checked& checked) {
  require_matches(policy, checked.tree);
  std::vector<Violation> violations;
  std::optional<Shares> shares = checked.shares;
  for (std::size_t at = 0; at < policy.rules.size(); ++at) {
    const Rule& rule = policy.rules[at];
    std::vector<Breach> breaches = std::visit(
        [&](const auto& form) {
          return judge(form, {policy, rule, checked, shares});
        },
        rule.form);
    if (!breaches.empty()) violations.push_back({at, std::move(breaches)});
  }
  return violations;
}

Diagnostic describe(const Violation& violation, const Policy& policy) {
  const Rule& rule = policy.rules[violation.rule];
  const Breach& first = violation.breaches.front();
  Diagnostic made{.code = std::string(code::kPolicyViolated),
                  .message = first.message,
                  .fix = first.fix,
                  .where = {policy.file, rule.line},
                  .queue = first.queue,
                  .cause = first.cause};
  if (const auto* capacity = std::get_if<CapacityRule>(&rule.form)) {
    made.label = capacity->label;
    made.per_label = true;
  }
  if (violation.breaches.size() == 1) return made;
  for (const Breach& breach : violation.breaches) made.covers.push_back(breach.queue);
  made.message += "; the rule is also broken for " + list_of(std::span(made.covers).subspan(1), 4);
  return made;
}

}  // namespace capsched::policy
