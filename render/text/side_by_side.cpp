#include "render/text/side_by_side.hpp"

#include <array>
#include <map>

#include "core/text.hpp"
#include "plan/durations.hpp"
#include "render/text/text.hpp"

namespace capsched::render {
namespace {

using commands::Run;
using Pair = std::array<const Run*, 2>;

std::string describe_waits(const sim::QueueOutcome& queue) {
  const std::string rest =
      queue.waiting > 0 ? fmt::format(" ({} still waiting)", with_commas(queue.waiting)) : "";
  if (queue.waits.count() == 0) return "-" + rest;
  return fmt::format("{} / {}{}", describe_duration(queue.waits.quantile(0.5)),
                     describe_duration(queue.waits.quantile(0.95)), rest);
}

void print_totals(Printer& out, const Pair& runs) {
  Table table({"", "THIS", "OTHER"});
  const auto row = [&](const std::string& name, const auto& cell) {
    table.add_row({name, cell(*runs[0]), cell(*runs[1])});
  };
  row("length of the run", [](const Run& run) { return describe_duration(run.outcome.end); });
  row("applications finished",
      [](const Run& run) { return with_commas(run.apps_in(sim::AppState::kFinished)); });
  row("applications rejected",
      [](const Run& run) { return with_commas(run.apps_in(sim::AppState::kRejected)); });
  row("memory in use", [](const Run& run) { return decimal(100 * run.utilisation(kMemory), 1) + "%"; });
  row("vcores in use", [](const Run& run) { return decimal(100 * run.utilisation(kVcores), 1) + "%"; });
  row("preemptions", [](const Run& run) { return with_commas(run.outcome.preemptions); });
  row("starved queues", [](const Run& run) {
    const std::vector<std::string> starved = run.starved_queues();
    return starved.empty() ? "none" : list_of(starved, 3);
  });
  out.table(table);
  out.line();
}

void print_waits_by_queue(Printer& out, const Pair& runs) {
  std::map<std::string, std::array<std::string, 2>> rows;
  for (std::size_t side = 0; side < runs.size(); ++side) {
    const Run& run = *runs.at(side);
    for (std::size_t at = 0; at < run.outcome.queues.size(); ++at) {
      const sim::QueueOutcome& queue = run.outcome.queues[at];
      if (queue.waits.count() > 0 || queue.waiting > 0)
        rows[run.checked.tree.queues[at].path].at(side) = describe_waits(queue);
    }
  }
  Table table({"WAITS: MEDIAN / 95%", "THIS", "OTHER"});
  for (const auto& [path, cells] : rows) table.add_row({path, cells[0], cells[1]});
  out.table(table);
  out.line();
}

}  // namespace

void print_side_by_side(Printer& out, const Run& run, const Run& other) {
  const Pair runs{&run, &other};
  print_totals(out, runs);
  print_waits_by_queue(out, runs);
  for (const Run* each : runs) {
    out.line("{} is {}.", each == &run ? "THIS" : "OTHER", each->checked.tree.configuration->scheduler_file);
    for (const std::string& overdraft : each->outcome.overdrafts) out.line(overdraft);
    print(out, each->checked.diagnostics);
  }
}

}  // namespace capsched::render
