// One workload under two configurations, side by side.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "cli/diagnostic_text.hpp"
#include "cli/json_output.hpp"
#include "cli/simulate_output.hpp"
#include "cli/text_output.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"

namespace capsched::cli {
namespace {

using Pair = std::array<const Run*, 2>;

/// The average over the run, as a share of what the cluster had on average.
double utilisation(const Run& run, std::size_t type) {
  double used = 0;
  for (const sim::Usage& usage : run.outcome.queues.front().usage)
    used += static_cast<double>(usage.average[type]);
  const auto total = static_cast<double>(run.outcome.average_total[type]);
  return total > 0 ? used / total : 0;
}

/// The leaves whose containers wait at the end, while they hold nothing or are below their guarantee.
std::vector<std::string> starved_queues(const Run& run) {
  const QueueTree& tree = run.context.tree;
  const std::size_t counted = tree.settings.calculator.counted();
  std::vector<std::string> paths;
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    const sim::QueueOutcome& queue = run.outcome.queues[at];
    if (!tree.queues[at].is_leaf() || queue.waiting == 0) continue;
    bool served = false;
    for (std::size_t label = 0; label < queue.usage.size(); ++label) {
      const Resources& used = queue.usage[label].current;
      const Resources& min = run.outcome.resolution.at(id_at<QueueId>(at), id_at<LabelId>(label)).min;
      for (std::size_t type = 0; type < counted; ++type)
        served = served || (used[type] > 0 && used[type] >= min[type]);
    }
    if (!served) paths.push_back(tree.queues[at].path);
  }
  return paths;
}

std::int64_t apps_in(const Run& run, sim::AppState state) {
  return std::ranges::count(run.outcome.apps, state, &sim::AppOutcome::state);
}

std::string describe_waits(const sim::QueueOutcome& queue) {
  const std::string rest =
      queue.waiting > 0 ? fmt::format(" ({} still waiting)", with_commas(queue.waiting)) : "";
  if (queue.waits.count() == 0) return "-" + rest;
  return fmt::format("{} / {}{}", describe_duration(queue.waits.quantile(0.5)),
                     describe_duration(queue.waits.quantile(0.95)), rest);
}

Table side_by_side(std::string_view heading) {
  Table table;
  table.add_column(heading, Table::Align::kLeft);
  table.add_column("THIS", Table::Align::kLeft);
  table.add_column("OTHER", Table::Align::kLeft);
  return table;
}

void print_totals(const Pair& runs) {
  Table table = side_by_side("");
  const auto row = [&](const std::string& name, const auto& cell) {
    table.add_row({name, cell(*runs[0]), cell(*runs[1])});
  };
  row("length of the run", [](const Run& run) { return describe_duration(run.outcome.end); });
  row("applications finished",
      [](const Run& run) { return with_commas(apps_in(run, sim::AppState::kFinished)); });
  row("applications rejected",
      [](const Run& run) { return with_commas(apps_in(run, sim::AppState::kRejected)); });
  row("memory in use", [](const Run& run) { return decimal(100 * utilisation(run, kMemory), 1) + "%"; });
  row("vcores in use", [](const Run& run) { return decimal(100 * utilisation(run, kVcores), 1) + "%"; });
  row("preemptions", [](const Run& run) { return with_commas(run.outcome.preemptions); });
  row("starved queues", [](const Run& run) {
    const std::vector<std::string> starved = starved_queues(run);
    return starved.empty() ? "none" : list_of(starved, 3);
  });
  table.print();
  print_line();
}

void print_waits_by_queue(const Pair& runs) {
  std::map<std::string, std::array<std::string, 2>> rows;
  for (std::size_t side = 0; side < runs.size(); ++side) {
    const Run& run = *runs.at(side);
    for (std::size_t at = 0; at < run.outcome.queues.size(); ++at) {
      const sim::QueueOutcome& queue = run.outcome.queues[at];
      if (queue.waits.count() > 0 || queue.waiting > 0)
        rows[run.context.tree.queues[at].path].at(side) = describe_waits(queue);
    }
  }
  Table table = side_by_side("WAITS: MEDIAN / 95%");
  for (const auto& [path, cells] : rows) table.add_row({path, cells[0], cells[1]});
  table.print();
  print_line();
}

}  // namespace

void print_comparison(const Run& run, const Run& other, const Options& options) {
  const Pair runs{&run, &other};
  print_totals(runs);
  print_waits_by_queue(runs);
  for (const Run* each : runs) {
    print_line(fmt::format("{} is {}.", each == &run ? "THIS" : "OTHER",
                           each->context.tree.configuration->scheduler_file));
    for (const std::string& overdraft : each->outcome.overdrafts) print_line(overdraft);
    print_diagnostics(each->context.diagnostics, options);
  }
}

void write_comparison(JsonWriter& json, const Run& run, const Run& other) {
  json.key("comparison").begin_array();
  for (const Run* each : {&run, &other}) {
    const auto& [context, workload, outcome] = *each;
    const sim::QueueOutcome& root = outcome.queues.front();
    json.begin_object()
        .field("file", context.tree.configuration->scheduler_file)
        .field("end_ms", outcome.end);
    json.field("finished", apps_in(*each, sim::AppState::kFinished));
    json.field("rejected", apps_in(*each, sim::AppState::kRejected)).field("waiting", root.waiting);
    json.field("median_ms", root.waits.quantile(0.5)).field("p95_ms", root.waits.quantile(0.95));
    json.field("preemptions", outcome.preemptions).key("utilisation").begin_object();
    const ResourceTypes& types = context.tree.settings.types;
    for (std::size_t type = 0; type < types.size(); ++type)
      json.field(types[type].name, utilisation(*each, type));
    json.end_object().key("starved").begin_array();
    for (const std::string& path : starved_queues(*each)) json.value(path);
    json.end_array();
    write_diagnostics(json, context.diagnostics);
    json.end_object();
  }
  json.end_array();
}

}  // namespace capsched::cli
