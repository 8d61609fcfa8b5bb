#include <array>
#include <cmath>

#include "cli/diff_output.hpp"
#include "cli/json_output.hpp"

namespace capsched::cli {
namespace {

/// By ChangeKind and by Action.
constexpr std::array kKindNames{"guarantee", "maximum",     "userLimit", "amLimit",   "applications", "queue",
                                "state",     "labelAccess", "acl",       "placement", "setting"};
constexpr std::array kActionNames{"stop", "drain", "refresh", "restart", "restartStandby"};

double rounded(double percent) { return std::round(percent * 1e4) / 1e4; }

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
    json.key("queues").begin_array();
    for (const std::string& queue : step.queues) json.value(queue);
    json.end_array();
  }
  if (!step.settings.empty()) {
    json.key("set").begin_object();
    for (const auto& [key, value] : step.settings) json.field(key, value);
    json.end_object();
  }
  json.end_object();
}

}  // namespace

void write_diff_json(const DiffResult& result, const Options& options) {
  JsonWriter json(stdout);
  begin_result(json, options.version(), result.diagnostics);
  json.key("steps").begin_array();
  for (const diff::Step& step : result.rollout.steps) write_step(json, step);
  json.end_array().key("changes").begin_array();
  for (const diff::Change& change : result.changes) write_change(json, change);
  json.end_array().key("notCompared").begin_array();
  for (const std::string& key : result.not_compared) json.value(key);
  json.end_array();
  const Context& standing = result.after && !has_errors(result.diagnostics) ? *result.after : result.before;
  if (standing.resolution) write_queues(json, standing.tree, *standing.resolution);
  if (standing.shares) write_queues(json, standing.tree, *standing.shares);
  json.end_object();
}

}  // namespace capsched::cli
