#include "cli/json_output.hpp"
#include "cli/simulate_output.hpp"

namespace capsched::cli {
namespace {

using sim::AppState;

void write_app(JsonWriter& json, const sim::Application& given, const sim::AppOutcome& app,
               const Context& context) {
  json.begin_object().field("name", given.name);
  json.field("verdict", !app.queue.empty()                 ? "accepted"
                        : app.state == AppState::kRejected ? "rejected"
                                                           : "pending");
  if (!app.queue.empty()) json.field("queue", app.queue);
  json.field("admitted", app.admitted);
  if (app.started) json.field("started_ms", *app.started);
  if (app.finished) json.field("finished_ms", *app.finished);
  json.field("containers", app.containers).key("nodes").begin_object();
  for (const auto& [node, count] : app.nodes) json.field(context.cluster->nodes[index_of(node)].name, count);
  json.end_object().key("waiting").begin_array();
  for (const Reason& reason : app.waiting) {
    json.begin_object().field("code", reason.code).field("message", reason.sentence());
    if (!reason.key.empty()) json.field("key", reason.key);
    json.end_object();
  }
  json.end_array().end_object();
}

void write_usage(JsonWriter& json, const Queue& queue, const sim::QueueOutcome& outcome,
                 const Context& context) {
  const ResourceTypes& types = context.tree.settings.types;
  json.begin_object().field("path", queue.path).key("partitions").begin_object();
  for (std::size_t label = 0; label < outcome.usage.size(); ++label) {
    const sim::Usage& usage = outcome.usage[label];
    json.key(context.cluster->labels[label].name).begin_object();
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

}  // namespace

void write_run(const Run& run, const Run* other, const Options& options) {
  const auto& [context, workload, outcome] = run;
  JsonWriter json(stdout);
  begin_result(json, options.version(), context.diagnostics);
  write_queues(json, context.tree, outcome.resolution);
  json.key("totals")
      .begin_object()
      .field("allocations", outcome.allocations)
      .field("preemptions", outcome.preemptions);
  json.field("lost", outcome.lost).field("end_ms", outcome.end).end_object();
  json.key("overdrafts").begin_array();
  for (const std::string& overdraft : outcome.overdrafts) json.value(overdraft);
  json.end_array();
  if (other != nullptr) write_comparison(json, run, *other);
  json.key("usage").begin_array();
  for (std::size_t at = 0; at < outcome.queues.size(); ++at) {
    if (!context.tree.queues[at].shadowed)
      write_usage(json, context.tree.queues[at], outcome.queues[at], context);
  }
  json.end_array().key("apps").begin_array();
  for (std::size_t at = 0; at < outcome.apps.size(); ++at)
    write_app(json, workload.apps[at], outcome.apps[at], context);
  json.end_array().end_object();
}

}  // namespace capsched::cli
