#include "render/json/json.hpp"

#include "config/used_keys.hpp"
#include "render/json/parts.hpp"
#include "render/words.hpp"

namespace capsched::render {

std::string to_json(const commands::CheckResult& result, const Style& style) {
  return ResultWriter(result.verdict, style).finish();
}

std::string to_json(const commands::PlaceResult& result, const Style& style) {
  ResultWriter out(result.verdict, style);
  JsonWriter& json = out.json();
  if (!result.answer) return out.finish();
  const commands::PlaceAnswer& answer = *result.answer;
  const Placement& placement = answer.placement;
  if (!placement.path.empty()) json.field("queue", placement.path);
  if (placement.rule) json.field("rule", *placement.rule + 1);
  if (!placement.refusal && answer.knows_priority) json.field("priority", placement.priority);
  write_array(json.key("created"), answer.created);
  json.key("trace").begin_array();
  for (const Step& step : answer.steps) {
    json.begin_object().field("stage", stage_of(step));
    if (step.rule)
      json.field("rule", *step.rule + 1).field("text", result.checked.tree.placement.rules[*step.rule].text);
    json.field("outcome", step.outcome).end_object();
  }
  json.end_array();
  if (!answer.created.empty()) write_queues(json, result.checked);
  return out.finish();
}

std::string to_json(const commands::WhyResult& result, const Style& style) {
  ResultWriter out(result.verdict, style);
  JsonWriter& json = out.json();
  const rest::Verdict& answer = result.answer;
  json.field("application", result.application_id)
      .field("user", answer.user)
      .field("queue", answer.queue)
      .field("state", answer.state);
  if (!answer.unseen.empty()) json.field("unseen", answer.unseen);
  json.field("hadoopDiagnostics", answer.hadoop_says).key("waiting").begin_array();
  for (const rest::PendingRequest& request : answer.waiting) {
    json.begin_object().field("code", request.reason.code).field("message", request.reason.message);
    if (!request.reason.key.empty()) json.field("key", request.reason.key);
    json.field("containers", request.containers).field("master", request.is_am).field("label", request.label);
    write_resources(json.key("resources"), result.types, request.size);
    json.end_object();
  }
  json.end_array();
  return out.finish();
}

std::string to_json(const commands::SetResult& result, const Style& style) {
  ResultWriter out(result.verdict, style);
  JsonWriter& json = out.json();
  if (!result.edit) return out.finish();
  json.field("written", result.edit->written).key("edits").begin_object();
  for (const edit::Edit& edit : result.edit->edits)
    edit.value ? json.field(edit.key, shown_value(edit.key, *edit.value)) : json.key(edit.key).null();
  json.end_object();
  return out.finish();
}

std::string to_json(const commands::ReportResult& result, const std::string& file, const Style& style) {
  ResultWriter out(result.verdict, style);
  out.json().field("file", file);
  return out.finish();
}

std::string to_json(const Diagnostic& error, HadoopVersion hadoop, const Style& style) {
  std::string text;
  JsonWriter json(text);
  write_diagnostics(json.begin_object().field("hadoop", name_of(hadoop)), {error}, style);
  json.end_object();
  return text;
}

}  // namespace capsched::render
