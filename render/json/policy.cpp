// What a policy makes of a result, and the result of tune.
#include <algorithm>

#include "config/used_keys.hpp"
#include "render/goal_words.hpp"
#include "render/json/json.hpp"

namespace capsched::render {
namespace {

void write_goal(JsonWriter& json, const policy::Target& target) {
  const policy::Goal& goal = target.goal;
  json.field("goal", target.subject()).field("line", goal.line).field("applications", target.apps.size());
  if (!target.queue.empty()) json.field("queue", target.queue);
  if (!goal.apps.empty()) json.field("apps", goal.apps);
  if (goal.measure == policy::Measure::kFinish) json.field("finish_by", goal.describe_limit());
  json.field("limit_ms", goal.measure == policy::Measure::kFinish ? 0 : goal.limit);
}

void write_figure(JsonWriter& json, const policy::Figure& figure) {
  json.field("ms", figure.value).field("unfinished", figure.unfinished).field("met", figure.is_met());
}

/// `write` gets a function that picks one side of any BeforeAndAfter.
void write_both(JsonWriter& json, const auto& write) {
  json.key("before").begin_object();
  write([](const auto& both) { return both.before; });
  json.end_object().key("after").begin_object();
  write([](const auto& both) { return both.after; });
  json.end_object();
}

void write_tuned_goal(JsonWriter& json, const tuning::GoalReport& goal, bool has_unseen_days) {
  write_goal(json, goal.target);
  json.field("met", goal.holds);
  write_both(json, [&](const auto& side) {
    write_figure(json, side(goal.on_workload));
    if (has_unseen_days)
      json.field("unseen_ms", side(goal.mean)).field("unseen_days_met", side(goal.days_met));
  });
  if (goal.holds) return;
  write_array(json.key("conflicts"), goal.conflicts);
  if (goal.nearest) json.field("nearest_ms", *goal.nearest);
}

}  // namespace

void write_policy(JsonWriter& json, const commands::Verdict& verdict) {
  if (!verdict.policy) return;
  const commands::PolicyReport& report = *verdict.policy;
  json.key("policy").begin_object().field("file", report.file);
  json.field("holds", std::ranges::count(verdict.diagnostics, code::kPolicyViolated, &Diagnostic::code) == 0);
  json.field("rules", report.rules)
      .field("broken_rules", report.broken_rules)
      .field("unjudged_goals", report.unjudged_goals);
  write_objects(json, "goals", report.goals, [&](const commands::JudgedGoal& goal) {
    write_goal(json, goal.target);
    write_figure(json, goal.figure);
    if (!goal.compared) return;
    write_figure(json.key("compared").begin_object(), *goal.compared);
    json.end_object();
  });
  json.end_object();
}

void write_fields(JsonWriter& json, const commands::TuneResult& result, const Style& /*style*/,
                  const std::string& folder) {
  if (!result.tuned) return;
  const commands::Tuned& tuned = *result.tuned;
  const tuning::Tuning& tuning = tuned.tuning;
  json.field("folder", folder)
      .field("scheduler", name_of(tuned.scheduler.kind))
      .field("stopped", tuning.was_stopped);
  json.field("candidates", tuning.candidates)
      .field("search_days", tuning.search_days)
      .field("unseen_days", tuning.unseen_days);
  json.key("edits").begin_object();
  for (const auto& [key, value] : tuning.settings) json.field(key, value);
  json.end_object();
  write_objects(json, "changes", tuning.changes, [&](const tuning::Change& change) {
    write_objects(json, "keys", change.keys, [&](const std::string& key) {
      const Property* old = tuned.before->properties.find(key);
      json.field("key", key).field("after", tuning.settings.at(key)).key("before");
      old != nullptr ? json.value(shown_value(key, old->value)) : json.null();
    });
    json.field("buys", describe_benefit(change.benefit, tuned));
  });
  write_objects(json, "goals", tuning.goals, [&](const tuning::GoalReport& goal) {
    write_tuned_goal(json, goal, tuning.unseen_days > 0);
  });
  write_objects(json, "leaves", tuning.leaves, [&](const tuning::LeafReport& report) {
    json.field("queue", report.leaf.path)
        .field("applications", report.leaf.apps.size())
        .field("pays", report.pays);
    write_both(json, [&](const auto& side) { json.field("turnaround_ms", side(report.turnaround)); });
  });
  json.key("totals").begin_object();
  write_both(json, [&](const auto& side) {
    json.field("waited_ms", side(tuning.waited)).field("preemptions", side(tuning.preemptions));
    if (!side(tuning.sought_nodes)) return;
    const std::optional<std::size_t> fewest = side(tuning.fewest_nodes);
    fewest ? json.field("fewest_nodes", *fewest) : json.key("fewest_nodes").null();
  });
  json.field("nodes", tuning.nodes).end_object();
}

}  // namespace capsched::render
