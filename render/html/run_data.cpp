#include "render/html/run_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "render/waiting_words.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

using commands::UsageHistory;

constexpr std::size_t kMostApplications = 2000;
constexpr std::size_t kMostSpells = 64;
constexpr std::size_t kMostCausesInWords = 4;

bool lacks_at_end(const sim::AppOutcome& app) {
  return !app.waiting.empty() && app.state != sim::AppState::kUnsubmitted;
}

/// Their positions, in the workload's order. If there are too many: those that lack something at the end, and
/// then those that waited longest in either run.
std::vector<std::size_t> listed_applications(const commands::ReportResult& report) {
  const std::vector<sim::AppOutcome>& apps = report.run.value().run.outcome.apps;
  std::vector<std::pair<bool, Millis>> weights;
  weights.reserve(apps.size());
  for (const sim::AppOutcome& app : apps) weights.emplace_back(lacks_at_end(app), total_of(app.waited));
  if (report.run_before) {
    const std::vector<sim::AppOutcome>& before = report.run_before->run.outcome.apps;
    for (std::size_t at = 0; at < std::min(apps.size(), before.size()); ++at)
      weights[at] = std::max(weights[at], {lacks_at_end(before[at]), total_of(before[at].waited)});
  }
  std::vector<std::size_t> positions(apps.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::stable_sort(positions, std::greater(), [&](std::size_t at) { return weights[at]; });
  positions.resize(std::min(positions.size(), kMostApplications));
  std::ranges::sort(positions);
  return positions;
}

/// Of many, each equal part of the application's time is given to the cause that has most of it.
std::vector<sim::WaitSpell> drawn_spells(const std::vector<sim::WaitSpell>& spells) {
  if (spells.size() <= kMostSpells) return spells;
  const Millis part = (spells.back().to - spells.front().from) / static_cast<Millis>(kMostSpells) + 1;
  std::vector<sim::WaitSpell> drawn;
  for (auto first = spells.begin(); first != spells.end();) {
    const Millis from = first->from;
    std::map<sim::CauseId, Millis> times;
    Millis total = 0;
    for (; first != spells.end() && first->from - from < part; ++first) {
      times[first->cause] += first->to - first->from;
      total += first->to - first->from;
    }
    const auto longest = std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; });
    drawn.push_back({from, from + total, longest->first});
  }
  return drawn;
}

void write_application(PageWriter& out, const sim::Application& given, const sim::AppOutcome& app,
                       const sim::Outcome& outcome) {
  out.text("name", given.name);
  out.text("user", given.user);
  out.field("queue", app.queue.empty() ? given.queue : app.queue);
  out.field("state", state_of(app)).field("submitted", app.submitted);
  if (app.finished) out.field("finished", *app.finished);
  if (app.turnaround()) out.field("turnaround", describe_span(app.turnaround()));
  out.field("waited", total_of(app.waited));
  out.text("why", describe_waited(app.waited, outcome, kMostCausesInWords));
  out.key("spells").begin_array();
  for (const sim::WaitSpell& spell : drawn_spells(app.spells))
    out.begin_array().value(spell.from).value(spell.to).value(index_of(spell.cause)).end_array();
  out.end_array();
  out.list("reasons", lacks_at_end(app) ? app.waiting : std::vector<Reason>(), [&](const Reason& reason) {
    out.field("code", reason.code);
    out.text("message", reason.sentence());
  });
}

void write_series(PageWriter& out, std::string_view name, const UsageHistory::Series& series) {
  out.key(name).begin_array();
  for (const std::vector<Amount>& amounts : series) write_array(out, amounts);
  out.end_array();
}

void write_curves(PageWriter& out, const UsageHistory& usage) {
  out.field("interval", usage.interval).field("end", usage.end).field("until", usage.until);
  out.list("curves", usage.curves, [&](const UsageHistory::Curve& curve) {
    out.field("queue", curve.queue).field("label", curve.label);
    write_series(out, "used", curve.averages);
    write_series(out, "peaks", curve.peaks);
    write_series(out, "pending", curve.pending);
    out.list("limits", curve.limits, [&](const UsageHistory::Limits& limits) {
      out.field("at", limits.at);
      for (const Resources* limit : {&limits.min, &limits.max}) {
        out.key(limit == &limits.min ? "min" : "max").begin_array();
        for (std::size_t type = 0; type < curve.peaks.size(); ++type) out.value((*limit)[type]);
        out.end_array();
      }
    });
  });
}

void write_time(PageWriter& out, std::string_view name, const sim::Spread& spread, Millis time) {
  if (spread.count > 0) out.key(name).begin_array().value(time).value(describe_span(time)).end_array();
}

void write_queue_times(PageWriter& out, const commands::Run& run) {
  out.key("times").begin_array();
  for (std::size_t at = 0; at < run.outcome.queues.size(); ++at) {
    const sim::QueueOutcome& queue = run.outcome.queues[at];
    if (queue.apps == 0 || run.checked.tree.queues[at].shadowed) continue;
    out.begin_object().field("queue", run.checked.tree.queues[at].path).field("apps", queue.apps);
    write_time(out, "wait", queue.wait, queue.wait.mean);
    write_time(out, "p95Wait", queue.wait, queue.wait.p95);
    write_time(out, "turnaround", queue.turnaround, queue.turnaround.mean);
    out.end_object();
  }
  out.end_array();
}

void write_run(PageWriter& out, std::string_view name, const commands::RecordedRun& recorded,
               const std::vector<std::size_t>& listed) {
  const commands::Run& run = recorded.run;
  const sim::Outcome& outcome = run.outcome;
  out.key(name).begin_object();
  out.text("summary",
           fmt::format("{} placed and {} preempted in {}. Scheduler: {}.",
                       count_of(outcome.allocations, "container"), with_commas(outcome.preemptions),
                       describe_span(outcome.end), describe_scheduler(run)));
  out.texts("overdrafts", outcome.overdrafts);
  write_array(out.key("types"), run.checked.tree.settings.types.names());
  write_curves(out, recorded.usage);
  write_queue_times(out, run);
  out.list("costs", cause_rows(outcome, false), [&](const CauseRow& row) {
    out.field("share", row.share).field("time", row.time).field("code", row.code);
    out.text("text", row.text);
  });
  out.list("causes", outcome.causes, [&](const sim::WaitingCause& cause) {
    out.field("code", cause.code).field("kind", cause.kind);
    out.text("text", describe_cause(cause));
  });
  out.list("apps", listed, [&](std::size_t at) {
    write_application(out, run.workload.apps.at(at), outcome.apps.at(at), outcome);
  });
  out.end_object();
}

}  // namespace

void write_simulation(PageWriter& out, const commands::ReportResult& report) {
  const sim::Workload& workload = report.run.value().run.workload;
  std::vector<std::size_t> listed = listed_applications(report);
  out.begin_object().field("applications", workload.apps.size());
  if (workload.start) out.field("start", *workload.start);
  write_run(out, "after", report.run.value(), listed);
  if (report.run_before) {
    std::erase_if(listed, [&](std::size_t at) { return at >= report.run_before->run.outcome.apps.size(); });
    write_run(out, "before", *report.run_before, listed);
  }
  if (report.why_not_before) out.text("whyNotBefore", report.why_not_before->message);
  out.end_object();
}

}  // namespace capsched::render
