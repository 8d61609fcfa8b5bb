#include <array>

#include "render/json/json.hpp"

namespace capsched::render {
namespace {

/// By ChangeKind and by Action.
constexpr std::array kKindNames{"guarantee", "maximum",     "userLimit", "amLimit",   "applications", "queue",
                                "state",     "labelAccess", "acl",       "placement", "setting"};
constexpr std::array kActionNames{"stop", "drain", "refresh", "restart", "restartStandby"};

void write_figure(JsonWriter& json, const std::string& side, const diff::Figure& figure) {
  if (figure.basis == Basis::kAmount) json.field(side, figure.value);
  if (figure.basis == Basis::kShare)
    json.field(side + "Percent", rounded(Shares::percent(static_cast<double>(figure.value))));
}

void write_change(JsonWriter& json, const diff::Change& change) {
  json.field("kind", kKindNames.at(static_cast<std::size_t>(change.kind)));
  if (!change.queue.empty()) json.field("queue", change.queue).field("indirect", change.indirect);
  if (change.label) json.field("label", *change.label);
  if (!change.subject.empty()) json.field("subject", change.subject);
  json.field("before", change.before).field("after", change.after);
  if (!change.remark.empty()) json.field("remark", change.remark);
  if (change.movements.empty()) return;
  json.key("resources").begin_object();
  for (const diff::Movement& movement : change.movements) {
    json.key(movement.resource).begin_object();
    write_figure(json, "before", movement.before);
    write_figure(json, "after", movement.after);
    if (const std::optional<double> relative = movement.relative())
      json.field("changePercent", rounded(*relative * 100));
    json.end_object();
  }
  json.end_object();
}

void write_step(JsonWriter& json, const diff::Step& step) {
  json.field("action", kActionNames.at(static_cast<std::size_t>(step.action)));
  json.field("text", step.text);
  if (!step.queues.empty()) write_array(json.key("queues"), step.queues);
  if (step.settings.empty()) return;
  json.key("set").begin_object();
  for (const auto& [key, value] : step.settings) json.field(key, value);
  json.end_object();
}

}  // namespace

void write_change_and_steps(JsonWriter& json, const std::vector<diff::Change>& changes,
                            const std::vector<diff::Step>& steps) {
  write_objects(json, "steps", steps, [&](const diff::Step& step) { write_step(json, step); });
  write_objects(json, "changes", changes, [&](const diff::Change& one) { write_change(json, one); });
}

void write_fields(JsonWriter& json, const commands::DiffResult& result, const Style& /*style*/) {
  const commands::Comparison& comparison = result.comparison;
  if (comparison.upgraded_from) json.field("oldHadoop", name_of(*comparison.upgraded_from));
  write_change_and_steps(json, comparison.changes, comparison.rollout.steps);
  write_array(json.key("notCompared"), comparison.not_compared);
  write_queues(json, result.standing());
}

}  // namespace capsched::render
