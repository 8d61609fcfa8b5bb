#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "render/json/json.hpp"
#include "render/json/simulate_parts.hpp"
#include "render/story.hpp"
#include "render/waiting_words.hpp"
#include "simulator/clock_time.hpp"

namespace capsched::render {
namespace {

using commands::Run;
using sim::AppState;

void write_if_any(JsonWriter& json, std::string_view name, std::optional<Millis> time) {
  if (time) json.field(name, *time);
}

/// JSON has one entry for each code and key, however many causes have them.
class WaitedWriter {
 public:
  explicit WaitedWriter(const sim::Outcome& outcome) : outcome_(outcome), entry_of_(outcome.causes.size()) {
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> entries;
    for (const sim::WaitingCause& cause : outcome.causes)
      kinds_.push_back(entries.try_emplace({cause.code, cause.key}, entries.size()).first->second);
  }

  /// An entry's value and words are those of its longest cause.
  void write(JsonWriter& json, std::span<const sim::Waited> waited, bool with_values) {
    entries_.clear();
    for (const sim::Waited& one : waited) {
      const std::size_t kind = kinds_[index_of(one.cause)];
      std::size_t& at = entry_of_[kind];
      if (at < entries_.size() && kinds_[index_of(entries_[at].cause)] == kind) {
        entries_[at].time = std::min(entries_[at].time + one.time, kEndOfTime);
      } else {
        at = entries_.size();
        entries_.push_back(one);
      }
    }
    if (entries_.size() < waited.size())
      std::ranges::stable_sort(entries_, std::greater(), &sim::Waited::time);
    write_objects(json, "waited", entries_, [&](const sim::Waited& entry) {
      const sim::WaitingCause& cause = outcome_[entry.cause];
      json.field("code", cause.code).field("key", cause.key).field("ms", entry.time);
      if (!cause.remark.empty())
        json.field("preemption", cause.remark + (cause.besides.empty() ? "" : "; besides, " + cause.besides));
      if (with_values && !cause.value.empty()) json.field("value", cause.value);
    });
  }

 private:
  const sim::Outcome& outcome_;
  std::vector<std::size_t> kinds_;     ///< by CauseId; equal for the same code and key
  std::vector<std::size_t> entry_of_;  ///< by kind: its position in `entries_`, if it is there
  std::vector<sim::Waited> entries_;
};

void write_app_times(JsonWriter& json, const sim::AppOutcome& app, WaitedWriter& waited) {
  write_if_any(json, "finished_ms", app.finished);
  write_if_any(json, "wait_ms", app.wait());
  write_if_any(json, "turnaround_ms", app.turnaround());
  waited.write(json, app.waited, false);
}

void write_queue_times(JsonWriter& json, const sim::QueueOutcome& queue, WaitedWriter& waited) {
  write_spread(json, "wait", queue.wait);
  write_spread(json, "turnaround", queue.turnaround);
  waited.write(json, queue.waited, true);
}

void write_app(JsonWriter& json, const sim::Application& given, const sim::AppOutcome& app,
               const Checked& checked, WaitedWriter& waited) {
  json.begin_object().field("name", given.name);
  if (!given.id.empty()) json.field("id", given.id);
  json.field("verdict", !app.queue.empty()                 ? "accepted"
                        : app.state == AppState::kRejected ? "rejected"
                                                           : "pending");
  if (!app.queue.empty()) json.field("queue", app.queue);
  json.field("admitted", app.admitted);
  json.field("submitted_ms", app.submitted);
  write_if_any(json, "started_ms", app.started);
  write_app_times(json, app, waited);
  std::int64_t preempted = 0;
  for (const sim::Loss& loss : app.losses) preempted += loss.preempted ? loss.containers : 0;
  if (preempted > 0) json.field("preempted", preempted);
  write_objects(json, "requests", app.requests, [&](const sim::RequestOutcome& request) {
    write_if_any(json, "started_ms", request.started);
    write_if_any(json, "finished_ms", request.finished);
  });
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
                 const Checked& checked, WaitedWriter& waited) {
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
  json.field("longest_ms", outcome.waits.longest()).end_object();
  write_queue_times(json, outcome, waited);
  json.end_object();
}

void write_scheduler(JsonWriter& json, sim::SchedulerKind kind, std::string_view why) {
  json.field("scheduler", name_of(kind)).field("scheduler_reason", why);
}

void write_preempted_work(JsonWriter& json, const sim::LostWork& work) {
  json.field("preempted_work_ms", work_time(work.container_ms));
  json.field("preempted_mb_seconds", work_time(work.memory_mb_ms / 1000));
  json.field("preempted_vcore_seconds", work_time(work.vcore_ms / 1000));
}

void write_story(JsonWriter& json, const Run& run, std::size_t app) {
  write_objects(json, "story", story_of(run, app, true), [&](const StoryLine& line) {
    json.field("at_ms", line.at).field("message", trim(line.text));
  });
}

/// The times of a run's queues and applications.
void write_times(JsonWriter& json, const Run& run) {
  WaitedWriter waited(run.outcome);
  json.key("usage").begin_array();
  for (std::size_t at = 0; at < run.outcome.queues.size(); ++at) {
    if (run.checked.tree.queues[at].shadowed) continue;
    write_queue_times(json.begin_object().field("path", run.checked.tree.queues[at].path),
                      run.outcome.queues[at], waited);
    json.end_object();
  }
  json.end_array().key("apps").begin_array();
  for (std::size_t at = 0; at < run.outcome.apps.size(); ++at) {
    write_app_times(json.begin_object().field("name", run.workload.apps[at].name), run.outcome.apps[at],
                    waited);
    json.end_object();
  }
  json.end_array();
}

void write_comparison(JsonWriter& json, const Run& run, const Run& other, std::optional<std::size_t> app,
                      const Style& style) {
  write_objects(json, "comparison", std::array{&run, &other}, [&](const Run* each) {
    const auto& [checked, workload, outcome, why_scheduler] = *each;
    const sim::QueueOutcome& root = outcome.queues.front();
    json.field("file", checked.tree.configuration->scheduler_file);
    write_scheduler(json, outcome.scheduler, why_scheduler);
    write_preempted_work(json, outcome.preempted_work);
    json.field("end_ms", outcome.end).field("finished", each->apps_in(AppState::kFinished));
    json.field("rejected", each->apps_in(AppState::kRejected)).field("waiting", root.waiting);
    json.field("median_ms", root.waits.quantile(0.5)).field("p95_ms", root.waits.quantile(0.95));
    json.field("preemptions", outcome.preemptions).key("utilisation").begin_object();
    const ResourceTypes& types = checked.tree.settings.types;
    for (std::size_t type = 0; type < types.size(); ++type)
      json.field(types[type].name, each->utilisation(type));
    write_array(json.end_object().key("starved"), each->starved_queues());
    write_diagnostics(json, checked.diagnostics, style);
    write_times(json, *each);
    if (app) write_story(json, *each, *app);
  });
}

void write_saturation(JsonWriter& json, const commands::Saturation& saturation) {
  write_scheduler(json, saturation.scheduler.kind, saturation.scheduler.why);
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

void write_spread(JsonWriter& json, std::string_view name, const sim::Spread& spread) {
  json.key(name).begin_object().field("apps", spread.count).field("mean_ms", spread.mean);
  json.field("median_ms", spread.median).field("p95_ms", spread.p95).end_object();
}

void write_fields(JsonWriter& json, const commands::SimulateResult& result, const Style& style) {
  if (result.saturation) write_saturation(json, *result.saturation);
  if (result.saturation && result.other_saturation) {
    write_objects(json, "comparison", std::array{&*result.saturation, &*result.other_saturation},
                  [&](const commands::Saturation* each) { write_saturation(json, *each); });
  }
  if (!result.run) return;
  const auto& [checked, workload, outcome, why_scheduler] = *result.run;
  write_scheduler(json, outcome.scheduler, why_scheduler);
  if (workload.start) json.field("start", sim::format_clock_time(*workload.start));
  write_queues(json, checked.tree, outcome.resolution);
  json.key("totals").begin_object().field("allocations", outcome.allocations);
  json.field("preemptions", outcome.preemptions).field("lost", outcome.lost);
  write_preempted_work(json, outcome.preempted_work);
  json.field("end_ms", outcome.end).field("causes_exact", outcome.causes_are_exact).end_object();
  write_array(json.key("overdrafts"), outcome.overdrafts);
  if (result.log) write_log(json, *result.log);
  if (result.check) write_replay_check(json, *result.check);
  if (result.other) write_comparison(json, *result.run, *result.other, result.app, style);
  if (result.app) write_story(json, *result.run, *result.app);
  WaitedWriter waited(outcome);
  json.key("usage").begin_array();
  for (std::size_t at = 0; at < outcome.queues.size(); ++at) {
    if (!checked.tree.queues[at].shadowed)
      write_usage(json, checked.tree.queues[at], outcome.queues[at], checked, waited);
  }
  json.end_array().key("apps").begin_array();
  for (std::size_t at = 0; at < outcome.apps.size(); ++at)
    write_app(json, workload.apps[at], outcome.apps[at], checked, waited);
  json.end_array();
}

}  // namespace capsched::render
