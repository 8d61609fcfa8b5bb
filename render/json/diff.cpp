#include <array>

#include "render/json/json.hpp"
#include "render/json/parts.hpp"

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
  json.begin_object().field("kind", kKindNames.at(static_cast<std::size_t>(change.kind)));
  if (!change.queue.empty()) json.field("queue", change.queue).field("indirect", change.indirect);
  if (change.label) json.field("label", *change.label);
  if (!change.subject.empty()) json.field("subject", change.subject);
  json.field("before", change.before).field("after", change.after);
  if (!change.remark.empty()) json.field("remark", change.remark);
  if (!change.movements.empty()) {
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
  json.end_object();
}

void write_step(JsonWriter& json, const diff::Step& step) {
  json.begin_object().field("action", kActionNames.at(static_cast<std::size_t>(step.action)));
  json.field("text", step.text);
  if (!step.queues.empty()) {
    write_array(json.key("queues"), step.queues);
  }
  if (!step.settings.empty()) {
    json.key("set").begin_object();
    for (const auto& [key, value] : step.settings) json.field(key, value);
    json.end_object();
  }
  json.end_object();
}

}  // namespace

std::string to_json(const commands::DiffResult& result, const Style& style) {
  ResultWriter out(result.verdict, style);
  JsonWriter& json = out.json();
  json.key("steps").begin_array();
  for (const diff::Step& step : result.comparison.rollout.steps) write_step(json, step);
  json.end_array().key("changes").begin_array();
  for (const diff::Change& change : result.comparison.changes) write_change(json, change);
  write_array(json.end_array().key("notCompared"), result.comparison.not_compared);
  write_queues(json, result.standing());
  return out.finish();
}

}  // namespace capsched::render
