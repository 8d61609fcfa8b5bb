// What was read from a ResourceManager's logs, and how near its replay comes.
#include "render/json/json.hpp"
#include "render/json/simulate_parts.hpp"
#include "simulator/clock_time.hpp"

namespace capsched::render {
namespace {

void write_queue_check(JsonWriter& json, const sim::QueueCheck& queue) {
  json.field("path", queue.path).field("apps", queue.apps).field("unfinished", queue.unfinished);
  json.key("log").begin_object();
  write_spread(json, "wait", queue.logged_wait);
  write_spread(json, "turnaround", queue.logged_turnaround);
  json.end_object().key("replay").begin_object();
  write_spread(json, "wait", queue.replayed_wait);
  write_spread(json, "turnaround", queue.replayed_turnaround);
  json.end_object();
}

}  // namespace

void write_log(JsonWriter& json, const commands::LogSummary& log) {
  write_array(json.key("log").begin_object().key("files"), log.files);
  json.field("start", sim::format_clock_time(log.start)).field("end", sim::format_clock_time(log.end));
  json.field("applications", log.applications).field("containers", log.containers).field("nodes", log.nodes);
  const auto write_note = [&](const sim::LogNote& note) {
    json.field("kind", note.kind).field("count", note.count).field("message", note.text);
  };
  write_objects(json, "set_aside", log.set_aside, write_note);
  write_objects(json, "assumptions", log.assumptions, write_note);
  json.end_object();
}

void write_replay_check(JsonWriter& json, const sim::ReplayCheck& check) {
  write_queue_check(json.key("replay_check").begin_object(), check.all);
  json.field("logged_preemptions", check.logged_preemptions)
      .field("replayed_preemptions", check.replayed_preemptions);
  write_objects(json, "queues", check.queues,
                [&](const sim::QueueCheck& queue) { write_queue_check(json, queue); });
  json.end_object();
}

void write_fields(JsonWriter& json, const commands::WorkloadResult& result, const Style& /*style*/,
                  const commands::WorkloadFiles& files) {
  write_log(json, result.log);
  json.field("file", files.workload).field("applications", result.apps).field("requests", result.requests);
  if (!files.cluster.empty()) json.field("cluster_file", files.cluster);
}

}  // namespace capsched::render
