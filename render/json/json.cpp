#include "render/json/json.hpp"

#include "config/used_keys.hpp"
#include "engine/placement/codes.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

std::string_view refusal_of(const Placement& placement) {
  const std::string& cause = placement.refusal.value().code;
  if (placement.is_unknown_queue) return "unknownQueue";
  if (cause == code::kAccessDenied) return "denied";
  if (cause == code::kNoSuchLeaf) return "notALeaf";
  if (cause == code::kRejectedByRule) return "rule";
  return cause == code::kCannotCreateQueue ? "cannotCreate" : "closed";
}

}  // namespace

void write_fields(JsonWriter& json, const commands::PlaceResult& result, const Style& /*style*/) {
  if (!result.answer) return;
  const commands::PlaceAnswer& answer = *result.answer;
  const Placement& placement = answer.placement;
  if (!placement.path.empty()) json.field("queue", placement.path);
  if (placement.refusal) json.field("refusal", refusal_of(placement));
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

void write_fields(JsonWriter& json, const commands::EditResult& result, const Style& /*style*/) {
  if (!result.edit) return;
  const commands::FileEdit& made = *result.edit;
  json.field("changed", made.changes_file).field("written", made.written).key("edits").begin_object();
  for (const edit::Edit& edit : made.edits) {
    if (!edit.old_key.empty()) json.key(edit.old_key).null();
    edit.value ? json.field(edit.key, shown_value(edit.key, *edit.value)) : json.key(edit.key).null();
  }
  json.end_object();
  write_change_and_steps(json, made.changes, made.steps);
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
