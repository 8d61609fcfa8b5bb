#include "render/json/json.hpp"

#include "config/used_keys.hpp"
#include "render/words.hpp"

namespace capsched::render {

void write_fields(JsonWriter& json, const commands::PlaceResult& result, const Style& /*style*/) {
  if (!result.answer) return;
  const commands::PlaceAnswer& answer = *result.answer;
  const Placement& placement = answer.placement;
  if (!placement.path.empty()) json.field("queue", placement.path);
  if (placement.rule) json.field("rule", *placement.rule + 1);
  if (!placement.refusal && answer.knows_priority) json.field("priority", placement.priority);
  write_array(json.key("created"), answer.created);
  write_objects(json, "trace", answer.steps, [&](const Step& step) {
    json.field("stage", stage_of(step));
    if (step.rule)
      json.field("rule", *step.rule + 1).field("text", result.checked.tree.placement.rules[*step.rule].text);
    json.field("outcome", step.outcome);
  });
  if (!answer.created.empty()) write_queues(json, result.checked);
}

void write_fields(JsonWriter& json, const commands::WhyResult& result, const Style& /*style*/) {
  const rest::Verdict& answer = result.answer;
  json.field("application", result.application_id).field("user", answer.user);
  json.field("queue", answer.queue).field("state", answer.state);
  if (!answer.unseen.empty()) json.field("unseen", answer.unseen);
  json.field("hadoopDiagnostics", answer.hadoop_says);
  write_objects(json, "waiting", answer.waiting, [&](const rest::PendingRequest& request) {
    json.field("code", request.reason.code).field("message", request.reason.message);
    if (!request.reason.key.empty()) json.field("key", request.reason.key);
    json.field("containers", request.containers).field("master", request.is_am).field("label", request.label);
    write_resources(json.key("resources"), result.types, request.size);
  });
}

void write_fields(JsonWriter& json, const commands::SetResult& result, const Style& /*style*/) {
  if (!result.edit) return;
  json.field("written", result.edit->written).key("edits").begin_object();
  for (const edit::Edit& edit : result.edit->edits)
    edit.value ? json.field(edit.key, shown_value(edit.key, *edit.value)) : json.key(edit.key).null();
  json.end_object();
}

void write_fields(JsonWriter& json, const commands::ReportResult&, const Style&, const std::string& file) {
  json.field("file", file);
}

std::string error_json(const Diagnostic& error, HadoopVersion hadoop, const Style& style) {
  std::string text;
  JsonWriter json(text);
  write_diagnostics(json.begin_object().field("hadoop", name_of(hadoop)), {error}, style);
  json.end_object();
  return text;
}

}  // namespace capsched::render
