// Rules that never apply or only lead to a rejection, and submissions that no rule catches.
#include <fmt/core.h>

#include <map>

#include "analysis/lint/checks.hpp"
#include "config/gaps.hpp"
#include "config/key_reader.hpp"
#include "core/text.hpp"
#include "engine/placement/access.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/submission.hpp"
#include "engine/placement/targets.hpp"
#include "engine/placement/templates.hpp"

namespace capsched::lint {
namespace {

Diagnostic warning(std::string_view code, SourceLocation where, std::string message, std::string fix) {
  return {Severity::kWarning, std::string(code), std::move(message), std::move(fix), std::move(where)};
}

bool matches_all(const Rule& rule) {
  return rule.subject == Rule::Subject::kAnyone ||
         (rule.subject == Rule::Subject::kApplication && rule.matches == "%application");
}

/// Whether no later rule is tried once this one matches.
bool is_final(const QueueTree& tree, const Rule& rule) {
  if (rule.action != Rule::Action::kPlace) return rule.action == Rule::Action::kReject;
  return rule.fallback != Rule::Fallback::kSkip ||
         (!has_variable(rule.target) && !find_target(tree, rule.target, rule.create).obstacle);
}

void find_shadowed(const QueueTree& tree, Diagnostics& found) {
  const bool separate_lists = !tree.settings.has(Trait::kMappingRules);
  std::map<std::pair<Rule::Subject, std::string_view>, const Rule*> finals;
  std::map<const Rule*, std::vector<std::string>> hidden_by;
  const Rule* catch_all = nullptr;
  for (const Rule& rule : tree.placement.rules) {
    if (separate_lists && catch_all != nullptr && catch_all->where.key != rule.where.key) catch_all = nullptr;
    const auto same = finals.find({rule.subject, rule.matches});
    if (const Rule* hider = catch_all != nullptr   ? catch_all
                            : same != finals.end() ? same->second
                                                   : nullptr) {
      hidden_by[hider].push_back(quote(rule.text));
    } else if (is_final(tree, rule)) {
      (matches_all(rule) ? catch_all : finals[{rule.subject, rule.matches}]) = &rule;
    }
  }
  for (const auto& [hider, hidden] : hidden_by) {
    found.push_back(warning(
        code::kRuleShadowed, hider->where,
        fmt::format("{} can never apply: {} comes first, and decides for {}", list_of(hidden, 3),
                    quote(hider->text), matches_all(*hider) ? "every submission" : "the same submissions"),
        matches_all(*hider) ? "move the general rule to the end" : "remove one of them"));
    found.back().covers = hidden;
  }
}

void find_literal_stars(const QueueTree& tree, Diagnostics& found) {
  for (const Rule& rule : tree.placement.rules) {
    if (rule.subject == Rule::Subject::kAnyone || rule.matches.find('*') == std::string::npos) continue;
    found.push_back(
        warning(code::kRuleSlip, rule.where,
                fmt::format("the rule {} matches only the very name {}: * is no wildcard here",
                            quote(rule.text), quote(rule.matches)),
                R"(to match everyone, write u:%user:QUEUE, or in JSON the type "user" with "*")"));
    return;
  }
}

/// A release without full paths checks only a path's last part at start, and then looks up all of it.
void find_lost_paths(const QueueTree& tree, Diagnostics& found) {
  if (tree.settings.has(Trait::kFullPaths)) return;
  std::vector<std::string> lost;
  const Rule* first = nullptr;
  for (const Rule& rule : tree.placement.rules) {
    if (!SplitPath(rule.target).parent || names_managed_leaf(tree, rule.target) || tree.look_up(rule.target))
      continue;
    if (first == nullptr) first = &rule;
    lost.push_back(quote(rule.text));
  }
  if (first == nullptr) return;
  found.push_back(
      warning(code::kRuleSlip, first->where,
              fmt::format("Hadoop {} knows a queue by its name alone, so it rejects whatever {} matches",
                          name_of(tree.settings.version), list_of(lost, 3)),
              "write only the leaf's name, such as " + SplitPath(first->target).leaf));
  found.back().covers = lost;
}

/// The leaf that a rule sends its submissions to, or the parent under which it creates one from no template
/// that has an ACL.
std::optional<QueueId> guarded_target(const QueueTree& tree, const Rule& rule) {
  if (rule.action != Rule::Action::kPlace) return std::nullopt;
  const Target whole = has_variable(rule.target) ? Target() : find_target(tree, rule.target, false);
  if (const std::optional<QueueId> leaf = whole.obstacle ? std::nullopt : tree.find(whole.path)) return leaf;
  const std::optional<QueueId> parent = tree.find(SplitPath(rule.target).parent.value_or(""));
  if (!parent || tree[*parent].kind != QueueKind::kManagedParent) return std::nullopt;
  const KeyNode made = tree[*parent].keys.at(kLeafTemplate);
  const bool has_acl =
      made.find(name_of(Key::kSubmitAcl)) != nullptr || made.find(name_of(Key::kAdministerAcl)) != nullptr;
  return has_acl ? std::nullopt : parent;
}

/// Users' groups are not known here, so it is only a note where one of those may let them in.
void find_denied(const QueueTree& tree, Diagnostics& found) {
  const Configuration& files = *tree.configuration;
  if (!tree.placement.acls_enabled && !files.site.history().empty() && !lacks_site(files)) return;
  for (const Rule& rule : tree.placement.rules) {
    const std::optional<QueueId> target = guarded_target(tree, rule);
    if (!target) continue;
    const Acl acl = effective_acl(tree, *target, Right::kSubmit);
    const bool of_user = rule.subject == Rule::Subject::kUser;
    const bool of_group = rule.subject == Rule::Subject::kGroup;
    if (of_user || of_group
            ? acl.everyone || std::ranges::count(of_user ? acl.users : acl.groups, rule.matches) > 0
            : !acl.is_empty())
      continue;
    const Queue& queue = tree[*target];
    const std::string who = of_user ? rule.matches : of_group ? "the group " + rule.matches : "submissions";
    const std::string_view doubt = of_user && !acl.groups.empty()
                                       ? ", unless the user is in one of those groups"
                                   : of_group && !acl.is_empty() ? ", but for members who are among those"
                                                                 : "";
    found.push_back(warning(
        code::kRuleDenied, rule.where,
        fmt::format("the rule {} sends {} to {}, which admits {}: they are rejected{}{}", quote(rule.text),
                    who, queue.path, acl.describe(),
                    tree.placement.acls_enabled ? "" : " once yarn.acl.enable is on", doubt),
        of_user || of_group
            ? fmt::format("capsched set CONF --add {}={}:{}", short_key(queue.key(name_of(Key::kSubmitAcl))),
                          of_user ? 'u' : 'g', rule.matches)
            : "set " + queue.key(name_of(Key::kSubmitAcl))));
    found.back().queue = queue.path;
    found.back().covers = {rule.text};
    if (of_user && !doubt.empty()) {
      found.back().severity = Severity::kNote;
      found.back().gist = "admits a user who is mapped to it only if that user is in one of its groups";
    }
  }
}

void find_missing_default(const QueueTree& tree, Diagnostics& found) {
  if (!tree.placement.rules_complete || lacks_scheduler_keys(*tree.configuration)) return;
  for (const Rule& rule : tree.placement.rules) {
    if (matches_all(rule) && rule.action != Rule::Action::kSetDefault && rule.target != "%specified") return;
  }
  const std::optional<QueueId> named = tree.find(kDefaultQueue);
  if (named && (tree[*named].is_leaf() || tree[*named].kind == QueueKind::kPlan)) return;
  const Obstacle why = named ? not_a_leaf(tree, tree[*named]) : not_found(tree, kDefaultQueue);
  found.push_back(
      warning(code::kNoDefaultQueue, tree.locate(tree[kRootQueue], name_of(Key::kQueues)),
              fmt::format("a submission that names no queue is rejected{}: {}",
                          tree.placement.rules.empty() ? "" : " unless a rule matches it", why.cause),
              "have one leaf named default, or end the mappings with u:%user:QUEUE"));
  // Without a queue of that name the rejection is plain to see, and often meant.
  if (!named && !tree.is_ambiguous(kDefaultQueue) && !tree.placement.rules.empty())
    found.back().severity = Severity::kNote;
}

void find_unread_rules(const QueueTree& tree, Diagnostics& found) {
  const auto typed = [&](Key key) -> const Property* {
    const Property* property = knows(tree.settings.version, key) ? tree.typed(key) : nullptr;
    return property != nullptr && !trim(property->value).empty() ? property : nullptr;
  };
  const auto unread = [&](Key key, std::string_view why, std::string fix) {
    const Property* property = typed(key);
    if (property == nullptr) return;
    for (const Rule& rule : tree.placement.rules) {
      if (rule.where.key == property->key) return;
    }
    found.push_back(warning(code::kRulesIgnored, property->where(),
                            fmt::format("{} is not read, because {}", short_key(property->key), why),
                            std::move(fix)));
  };
  const Property* format = typed(Key::kMappingRuleFormat);
  if (!tree.settings.has(Trait::kMappingRules)) {
    unread(Key::kAppNameMappings, "yarn.scheduler.queue-placement-rules lacks app-name", "add it there");
  } else if (format != nullptr && format->value == "json") {
    for (const Key key : {Key::kQueueMappings, Key::kAppNameMappings})
      unread(key, "mapping-rule-format is json", "move these mappings into the JSON rules");
    if (typed(Key::kMappingRuleJson) != nullptr)
      unread(Key::kMappingRuleJsonFile, "mapping-rule-json is set too", "remove one of them");
  } else if (format == nullptr || format->value == "legacy") {
    for (const Key key : {Key::kMappingRuleJson, Key::kMappingRuleJsonFile})
      unread(key, "mapping-rule-format is not json",
             "set yarn.scheduler.capacity.mapping-rule-format to json");
  }
  if (const Property* on = typed(Key::kWorkflowPrioritiesOverride);
      on == nullptr || to_lower(trim(on->value)) == "false")
    unread(Key::kWorkflowPriorities, "workflow-priority-mappings-override.enable is off", "set that to true");
}

}  // namespace

Diagnostics check_rules(const QueueTree& tree) {
  Diagnostics found;
  find_shadowed(tree, found);
  find_literal_stars(tree, found);
  find_lost_paths(tree, found);
  find_denied(tree, found);
  find_missing_default(tree, found);
  find_unread_rules(tree, found);
  return found;
}

}  // namespace capsched::lint
