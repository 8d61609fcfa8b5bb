#include "render/json/json.hpp"

namespace capsched::render {
namespace {

using commands::Run;
using sim::AppState;

void write_app(JsonWriter& json, const sim::Application& given, const sim::AppOutcome& app,
               const Checked& checked) {
  json.begin_object().field("name", given.name);
  json.field("verdict", !app.queue.empty()                 ? "accepted"
                        : app.state == AppState::kRejected ? "rejected"
                                                           : "pending");
  if (!app.queue.empty()) json.field("queue", app.queue);
  json.field("admitted", app.admitted);
  if (app.started) json.field("started_ms", *app.started);
  if (app.finished) json.field("finished_ms", *app.finished);
  json.field("containers", app.containers).key("nodes").begin_object();
  for (const auto& [node, count] : app.nodes) json.field(checked.cluster->nodes[index_of(node)].name, count);
  json.end_object();
  write_objects(json, "waiting", app.waiting, [&](const Reason& reason) {
    json.field("code", reason.code).field("message", reason.sentence());
    if (!reason.key.empty()) json.field("key", reason.key);
  });
  json.end_object();
}

void write_usage(JsonWriter& json, const Queue& queue, const sim::QueueOutcome& outcome,
                 const Checked& checked) {
  const ResourceTypes& types = checked.tree.settings.types;
  json.begin_object().field("path", queue.path).key("partitions").begin_object();
  for (std::size_t label = 0; label < outcome.usage.size(); ++label) {
    const sim::Usage& usage = outcome.usage[label];
    json.key(checked.cluster->labels[label].name).begin_object();
    write_resources(json.key("current"), types, usage.current);
    write_resources(json.key("average"), types, usage.average);
    write_resources(json.key("peak"), types, usage.peak);
    json.end_object();
  }
  json.end_object().key("waits").begin_object();
  json.field("started", outcome.waits.count()).field("waiting", outcome.waiting);
  json.field("median_ms", outcome.waits.quantile(0.5)).field("p95_ms", outcome.waits.quantile(0.95));
  json.field("longest_ms", outcome.waits.longest()).end_object().end_object();
}

void write_comparison(JsonWriter& json, const Run& run, const Run& other, const Style& style) {
  write_objects(json, "comparison", std::array{&run, &other}, [&](const Run* each) {
    const auto& [checked, workload, outcome, why_scheduler] = *each;
    const sim::QueueOutcome& root = outcome.queues.front();
    json.field("file", checked.tree.configuration->scheduler_file);
    json.field("end_ms", outcome.end).field("finished", each->apps_in(AppState::kFinished));
    json.field("rejected", each->apps_in(AppState::kRejected)).field("waiting", root.waiting);
    json.field("median_ms", root.waits.quantile(0.5)).field("p95_ms", root.waits.quantile(0.95));
    json.field("preemptions", outcome.preemptions).key("utilisation").begin_object();
    const ResourceTypes& types = checked.tree.settings.types;
    for (std::size_t type = 0; type < types.size(); ++type)
      json.field(types[type].name, each->utilisation(type));
    write_array(json.end_object().key("starved"), each->starved_queues());
    write_diagnostics(json, checked.diagnostics, style);
  });
}

void write_saturation(JsonWriter& json, const commands::Saturation& saturation) {
  const Checked& checked = saturation.checked;
  const ResourceTypes& types = checked.tree.settings.types;
  write_objects(json, "saturation", saturation.leaves, [&](const commands::SaturatedLeaf& held) {
    json.field("path", checked.tree[held.leaf].path);
    json.field("label", checked.figures().labels[index_of(held.label)].name);
    write_resources(json.key("alone"), types, held.alone);
    write_resources(json.key("userAlone"), types, held.user_alone);
    write_resources(json.key("busy"), types, held.busy);
    write_resources(json.key("userBusy"), types, held.user_busy);
  });
}

}  // namespace

void write_fields(JsonWriter& json, const commands::SimulateResult& result, const Style& style) {
  if (result.saturation) write_saturation(json, *result.saturation);
  if (!result.run) return;
  const auto& [checked, workload, outcome, why_scheduler] = *result.run;
  write_queues(json, checked.tree, outcome.resolution);
  json.key("totals").begin_object().field("allocations", outcome.allocations);
  json.field("preemptions", outcome.preemptions).field("lost", outcome.lost);
  json.field("end_ms", outcome.end).end_object();
  write_array(json.key("overdrafts"), outcome.overdrafts);
  if (result.other) write_comparison(json, *result.run, *result.other, style);
  json.key("usage").begin_array();
  for (std::size_t at = 0; at < outcome.queues.size(); ++at) {
    if (!checked.tree.queues[at].shadowed)
      write_usage(json, checked.tree.queues[at], outcome.queues[at], checked);
  }
  json.end_array().key("apps").begin_array();
  for (std::size_t at = 0; at < outcome.apps.size(); ++at)
    write_app(json, workload.apps[at], outcome.apps[at], checked);
  json.end_array();
}

}  // namespace capsched::render
