// Rules that never apply, and submissions that no rule catches.
#include <fmt/core.h>

#include <map>

#include "analysis/lint/checks.hpp"
#include "config/gaps.hpp"
#include "config/key_reader.hpp"
#include "core/text.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/submission.hpp"
#include "engine/placement/targets.hpp"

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
  const bool separate_lists = tree.settings.version == HadoopVersion::k33;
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
    const Property* property = tree.typed(key);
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
  if (tree.settings.version == HadoopVersion::k33) {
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
  find_missing_default(tree, found);
  find_unread_rules(tree, found);
  return found;
}

}  // namespace capsched::lint
