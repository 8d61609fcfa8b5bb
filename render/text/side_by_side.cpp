// One workload under two configurations, or two schedulers.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"
#include "render/text/simulate_parts.hpp"
#include "render/waiting_words.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

using commands::Run;
using RunPair = std::array<const Run*, 2>;
using TimePair = std::array<std::optional<Millis>, 2>;

std::optional<Millis> if_any(const sim::Spread& spread, Millis sim::Spread::*figure) {
  return spread.count > 0 ? std::optional(spread.*figure) : std::nullopt;
}

std::string change_of(const TimePair& times) {
  return times[0] && times[1] ? describe_change(*times[0], *times[1]) : "";
}

void print_totals(Printer& out, const RunPair& runs, const Table::Cells& headings) {
  Table table({""}, headings);
  const auto row = [&](const std::string& name, const auto& cell) {
    table.add_row({name, cell(*runs[0]), cell(*runs[1])});
  };
  const auto time_row = [&](const std::string& name, const auto& time_of) {
    const TimePair times{time_of(runs[0]->outcome), time_of(runs[1]->outcome)};
    table.add_row({name, describe_span(times[0]), describe_span(times[1]), change_of(times)});
  };
  for (const auto figure : {&sim::Spread::mean, &sim::Spread::p95}) {
    const std::string which = figure == &sim::Spread::mean ? "mean " : "95% ";
    time_row(which + "wait", [&](const sim::Outcome& of) { return if_any(of.queues.front().wait, figure); });
    time_row(which + "turnaround",
             [&](const sim::Outcome& of) { return if_any(of.queues.front().turnaround, figure); });
  }
  time_row("length of the run", [](const sim::Outcome& of) { return of.end; });
  row("applications finished",
      [](const Run& run) { return with_commas(run.apps_in(sim::AppState::kFinished)); });
  const auto unserved = [](const Run& run) {
    return std::ranges::count_if(run.outcome.apps, [](const sim::AppOutcome& app) {
      return !app.queue.empty() && !app.finished && !app.waiting.empty();
    });
  };
  if (unserved(*runs[0]) + unserved(*runs[1]) > 0)
    row("applications that still wait", [&](const Run& run) { return with_commas(unserved(run)); });
  row("applications rejected",
      [](const Run& run) { return with_commas(run.apps_in(sim::AppState::kRejected)); });
  row("memory in use", [](const Run& run) { return decimal(100 * run.utilisation(kMemory), 1) + "%"; });
  row("vcores in use", [](const Run& run) { return decimal(100 * run.utilisation(kVcores), 1) + "%"; });
  row("preemptions", [](const Run& run) { return with_commas(run.outcome.preemptions); });
  if (runs[0]->outcome.preemptions + runs[1]->outcome.preemptions > 0)
    time_row("work lost to them",
             [](const sim::Outcome& of) { return work_time(of.preempted_work.container_ms); });
  row("starved queues", [](const Run& run) {
    const std::vector<std::string> starved = run.starved_queues();
    return starved.empty() ? "none" : list_of(starved, 3);
  });
  out.table(table);
}

void print_causes_of_both(Printer& out, const RunPair& runs, const Table::Cells& headings) {
  struct Row {
    std::string_view kind;
    TimePair times{0, 0};
    const sim::WaitingCause* costliest = nullptr;  ///< on the side where the code costs more
  };
  std::map<std::string_view, Row> by_code;
  for (std::size_t side = 0; side < runs.size(); ++side) {
    const sim::Outcome& outcome = runs.at(side)->outcome;
    for (const CauseGroup& group : group_by_code(outcome.queues.front().waited, outcome)) {
      Row& row = by_code[group.code];
      row.kind = group.kind;
      if (group.time > row.times[0]) row.costliest = &outcome[group.causes.front().cause];
      row.times.at(side) = group.time;
    }
  }
  std::vector<Row> rows;
  rows.reserve(by_code.size());
  for (const auto& [code, row] : by_code) rows.push_back(row);
  if (rows.empty()) return;
  std::ranges::stable_sort(rows, std::greater(),
                           [](const Row& row) { return std::max(row.times[0], row.times[1]); });
  if (!out.style.lists_all) rows.resize(std::min(rows.size(), kFewListed));
  Table table({"LACKED CONTAINERS FOR"}, headings, {"MOST OF IT"});
  for (const auto& [kind, times, costliest] : rows) {
    const std::string most = describe_cause(*costliest);
    table.add_row({std::string(kind), describe_span(times[0]), describe_span(times[1]), change_of(times),
                   most == kind ? describe_remark(*costliest) : most});
  }
  out.table(table);
}

/// Of an application, or the means and the last finish of a queue's.
struct Fate {
  Table::Cells names;
  TimePair wait;
  TimePair turnaround;
  TimePair finish;

  /// How much later it is on the second side. Not to finish at all is later than anything.
  [[nodiscard]] Millis delay() const {
    if (turnaround[0] || turnaround[1])
      return turnaround[1].value_or(kEndOfTime) - turnaround[0].value_or(kEndOfTime);
    return wait[1].value_or(kEndOfTime) - wait[0].value_or(kEndOfTime);
  }
};

std::vector<Fate> fates_of_apps(const RunPair& runs) {
  std::vector<Fate> fates(runs[0]->outcome.apps.size());
  for (std::size_t at = 0; at < fates.size(); ++at) {
    const std::string& queue = runs[0]->outcome.apps[at].queue;
    fates[at].names = {runs[0]->workload.apps[at].name,
                       queue.empty() ? runs[1]->outcome.apps[at].queue : queue};
    for (std::size_t side = 0; side < runs.size(); ++side) {
      const sim::AppOutcome& app = runs.at(side)->outcome.apps[at];
      fates[at].wait.at(side) = app.wait();
      fates[at].turnaround.at(side) = app.turnaround();
      if (app.turnaround()) fates[at].finish.at(side) = app.finished;
    }
  }
  return fates;
}

std::vector<Fate> fates_of_leaves(const RunPair& runs) {
  std::map<std::string, Fate> by_path;
  for (std::size_t side = 0; side < runs.size(); ++side) {
    const Run& run = *runs.at(side);
    for (std::size_t at = 0; at < run.outcome.queues.size(); ++at) {
      const sim::QueueOutcome& queue = run.outcome.queues[at];
      if (queue.apps == 0 || !run.checked.tree.queues[at].children.empty()) continue;
      Fate& fate = by_path[run.checked.tree.queues[at].path];
      fate.wait.at(side) = if_any(queue.wait, &sim::Spread::mean);
      fate.turnaround.at(side) = if_any(queue.turnaround, &sim::Spread::mean);
    }
    for (const sim::AppOutcome& app : run.outcome.apps) {
      const auto found = by_path.find(app.queue);
      if (found != by_path.end() && app.turnaround())
        found->second.finish.at(side) = std::max(found->second.finish.at(side), app.finished);
    }
  }
  std::vector<Fate> fates;
  fates.reserve(by_path.size());
  for (auto& [path, fate] : by_path) {
    fate.names = {path};
    fates.push_back(std::move(fate));
  }
  return fates;
}

/// Keeps the few that gain most, and then the few that lose most.
void keep_extremes(std::vector<Fate>& fates) {
  std::erase_if(fates, [](const Fate& fate) { return fate.delay() == 0; });
  const auto losers = std::ranges::partition_point(fates, [](const Fate& fate) { return fate.delay() < 0; });
  constexpr auto kFew = static_cast<std::ptrdiff_t>(kFewListed);
  fates.erase(std::min(losers - fates.begin(), kFew) + fates.begin(),
              fates.end() - std::min(fates.end() - losers, kFew));
}

void print_fates(Printer& out, std::vector<Fate> fates, std::size_t most, const std::string& title,
                 Table table, const RunClock& clock) {
  if (fates.empty()) return;
  std::ranges::stable_sort(fates, {}, &Fate::delay);
  const auto gain = std::ranges::count_if(fates, [](const Fate& fate) { return fate.delay() < 0; });
  const auto lose = std::ranges::count_if(fates, [](const Fate& fate) { return fate.delay() > 0; });
  const bool is_cut = fates.size() > most && !out.style.lists_all;
  out.line("{}: {} better and {} worse, of {}{}", title, with_commas(gain), with_commas(lose),
           with_commas(std::ssize(fates)), is_cut && gain + lose > 0 ? "; those that change most" : "");
  if (is_cut) keep_extremes(fates);
  if (fates.empty()) return out.line();
  for (Fate& fate : fates) {
    Table::Cells cells = std::move(fate.names);
    for (const TimePair* times : {&fate.wait, &fate.turnaround})
      cells.insert(cells.end(), {describe_span((*times)[0]), "->", describe_span((*times)[1])});
    cells.insert(cells.end(),
                 {change_of(fate.turnaround), clock(fate.finish[0]), "->", clock(fate.finish[1])});
    table.add_row(std::move(cells));
  }
  out.table(table);
}

}  // namespace

void print_side_by_side(Printer& out, const Run& run, const Run& other, const std::string& name,
                        const std::string& other_name) {
  const RunPair runs{&run, &other};
  print_causes_of_both(out, runs, {name, other_name, ""});
  print_totals(out, runs, {name, other_name, ""});
  const RunClock clock(run.workload, std::max(run.outcome.end, other.outcome.end));
  const std::string sides = fmt::format(", {} -> {}", name, other_name);
  print_fates(out, fates_of_leaves(runs), kMostQueuesListed, "Leaves" + sides,
              Table({"QUEUE"}, {"MEAN WAIT", "", "", "MEAN TURNAROUND", "", "", "", "LAST FINISH", "", ""}),
              clock);
  print_fates(out, fates_of_apps(runs), kMostAppsListed, "Applications" + sides,
              Table({"NAME", "QUEUE"}, {"WAIT", "", "", "TURNAROUND", "", "", "", "FINISHED", "", ""}),
              clock);
  if (run.apps_in(sim::AppState::kFinished) != other.apps_in(sim::AppState::kFinished))
    out.paragraph(
        "Each side's turnarounds are of the applications that finished there, which are not the same ones.");
}

}  // namespace capsched::render
