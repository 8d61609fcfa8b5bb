#include <fmt/format.h>

#include <array>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "plan/durations.hpp"
#include "render/text/text.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

using commands::Run;
using sim::AppState;

/// With more, the table of applications gives way to the counts and the reasons.
constexpr std::size_t kMostAppsListed = 50;
constexpr std::size_t kMostNodesListed = 4;

std::string indented_name(const Queue& queue) {
  return std::string(2 * static_cast<std::size_t>(queue.depth), ' ') + queue.name;
}

/// Each queue's position, followed by those below it. The table has auto-created queues last.
std::vector<std::size_t> depth_first(const QueueTree& tree) {
  std::vector<std::size_t> order;
  std::vector<QueueId> ahead{kRootQueue};
  while (!ahead.empty()) {
    const Queue& queue = tree[ahead.back()];
    order.push_back(index_of(ahead.back()));
    ahead.pop_back();
    ahead.insert(ahead.end(), queue.children.rbegin(), queue.children.rend());
  }
  return order;
}

/// In the counted resource of which the queue uses most for its guarantee.
std::string share_of_guarantee(const Resources& used, const Resources& guarantee,
                               const ResourceCalculator& calculator) {
  if (calculator.counted_part(guarantee).is_zero()) return "-";
  return decimal(100 * calculator.dominant_share(used, guarantee), 0) + "%";
}

void print_usage(Printer& out, const Run& run, LabelId label) {
  const QueueTree& tree = run.checked.tree;
  const ResourceTypes& types = tree.settings.types;
  const auto& [name, total] = run.outcome.resolution.labels[index_of(label)];
  if (total.is_zero() && run.outcome.queues.front().usage[index_of(label)].peak.is_zero()) return;
  Table table({"QUEUE"}, {"GUARANTEE", "AVERAGE", "", "PEAK", "", "AT THE END", ""});
  for (const std::size_t at : depth_first(tree)) {
    const Resources& guarantee = run.outcome.resolution.at(id_at<QueueId>(at), label).min;
    const sim::Usage& usage = run.outcome.queues[at].usage[index_of(label)];
    if (tree.queues[at].shadowed || (guarantee.is_zero() && usage.peak.is_zero())) continue;
    std::vector<std::string> cells{indented_name(tree.queues[at]), types.describe(guarantee)};
    for (const Resources* used : {&usage.average, &usage.peak, &usage.current}) {
      cells.push_back(used->is_zero() ? "-" : types.describe(*used));
      cells.push_back(used->is_zero() ? "" : share_of_guarantee(*used, guarantee, tree.settings.calculator));
    }
    table.add_row(std::move(cells));
  }
  out.line(fmt::format("Usage{}, and as a share of the final guarantee", on_label(name)));
  out.table(table);
}

void print_waits(Printer& out, const Run& run) {
  Table table({"QUEUE"}, {"STARTED", "MEDIAN", "95%", "LONGEST", "STILL WAITING"});
  for (const std::size_t at : depth_first(run.checked.tree)) {
    const sim::QueueOutcome& queue = run.outcome.queues[at];
    if (at > 0 && queue.waits.count() == 0 && queue.waiting == 0) continue;
    const auto time = [&](Millis wait) { return queue.waits.count() == 0 ? "-" : describe_duration(wait); };
    table.add_row({indented_name(run.checked.tree.queues[at]), with_commas(queue.waits.count()),
                   time(queue.waits.quantile(0.5)), time(queue.waits.quantile(0.95)),
                   time(queue.waits.longest()), with_commas(queue.waiting)});
  }
  out.line("Containers, and how long they waited");
  out.table(table);
}

std::string describe_nodes(const sim::AppOutcome& app, const Cluster& cluster) {
  std::vector<std::string> nodes;
  for (const auto& [node, count] : app.nodes)
    nodes.push_back(fmt::format("{} on {}", count, cluster.nodes[index_of(node)].name));
  if (nodes.size() <= kMostNodesListed) return fmt::to_string(fmt::join(nodes, ", "));
  return fmt::format("{} on {}", with_commas(app.containers), count_of(std::ssize(nodes), "node"));
}

void print_apps(Printer& out, const Run& run) {
  if (run.outcome.apps.empty() || run.outcome.apps.size() > kMostAppsListed) return;
  Table table({"NAME", "USER", "QUEUE", "STATE"}, {"SUBMITTED", "STARTED", "FINISHED"},
              {"CONTAINERS AT THE END"});
  const auto time = [](std::optional<Millis> at) { return at ? describe_duration(*at) : "-"; };
  for (std::size_t at = 0; at < run.outcome.apps.size(); ++at) {
    const sim::Application& given = run.workload.apps[at];
    const sim::AppOutcome& app = run.outcome.apps[at];
    table.add_row({given.name, given.user, app.queue.empty() ? given.queue : app.queue,
                   std::string(state_of(app)), time(given.submit), time(app.started), time(app.finished),
                   describe_nodes(app, *run.checked.cluster)});
  }
  out.line("Applications");
  out.table(table);
}

void print_reasons(Printer& out, const Run& run) {
  for (std::size_t at = 0; at < run.outcome.apps.size(); ++at) {
    const sim::AppOutcome& app = run.outcome.apps[at];
    if (app.waiting.empty() || app.state == AppState::kUnsubmitted) continue;
    out.line("{} is {}:", run.workload.apps[at].name, state_of(app));
    for (const Reason& reason : app.waiting) {
      out.line("  {} [{}]", reason.message, reason.code);
      if (!reason.key.empty()) out.line("    key: " + reason.key);
    }
    out.line();
  }
}

void print_summary(Printer& out, const sim::Outcome& outcome) {
  out.line("Simulated {}, until {}: {} placed{}{}.", describe_duration(outcome.end),
           outcome.cut_short ? "the given time" : "nothing more could happen",
           count_of(outcome.allocations, "container"),
           outcome.preemptions > 0 ? ", " + with_commas(outcome.preemptions) + " preempted" : "",
           outcome.lost > 0 ? ", " + with_commas(outcome.lost) + " lost with their nodes" : "");
  std::map<std::string_view, std::int64_t> by_state;
  for (const sim::AppOutcome& app : outcome.apps) ++by_state[state_of(app)];
  std::string line = count_of(std::ssize(outcome.apps), "application");
  std::string_view separator = ": ";
  for (const auto& [state, count] : by_state) {
    line += fmt::format("{}{} {}", std::exchange(separator, ", "), with_commas(count), state);
  }
  out.line(line + ".");
}

void print_run(Printer& out, const Run& run) {
  for (std::size_t label = 0; label < run.checked.cluster->labels.size(); ++label)
    print_usage(out, run, id_at<LabelId>(label));
  out.lines(run.outcome.overdrafts);
  if (!run.outcome.overdrafts.empty()) out.line();
  print_waits(out, run);
  print_apps(out, run);
  print_reasons(out, run);
  print(out, run.checked.diagnostics);
  print_summary(out, run.outcome);
}

void print_saturation(Printer& out, const commands::Saturation& saturation) {
  const auto& [checked, leaves, scheduler] = saturation;
  const ResourceTypes& types = checked.tree.settings.types;
  for (auto held = leaves.begin(); held != leaves.end();) {
    const LabelId label = held->label;
    Table table({"QUEUE"}, {"ALONE", "ONE USER ALONE", "ALL BUSY", "ONE USER IN EACH"});
    for (; held != leaves.end() && held->label == label; ++held) {
      table.add_row({checked.tree[held->leaf].path, types.describe(held->alone),
                     types.describe(held->user_alone), types.describe(held->busy),
                     types.describe(held->user_busy)});
    }
    out.line("What each leaf can reach{}, with {} users or with one",
             on_label(checked.figures().labels[index_of(label)].name), commands::SaturatedLeaf::kManyUsers);
    out.lines(table.lines());
    if (is_non_exclusive(checked, label))
      out.line("Requests without a label may get more: borrowing a non-exclusive label ignores its maximum.");
    out.line();
  }
}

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
  row("applications finished", [](const Run& run) { return with_commas(run.apps_in(AppState::kFinished)); });
  row("applications rejected", [](const Run& run) { return with_commas(run.apps_in(AppState::kRejected)); });
  row("memory in use", [](const Run& run) { return decimal(100 * run.utilisation(kMemory), 1) + "%"; });
  row("vcores in use", [](const Run& run) { return decimal(100 * run.utilisation(kVcores), 1) + "%"; });
  row("preemptions", [](const Run& run) { return with_commas(run.outcome.preemptions); });
  row("starved queues", [](const Run& run) {
    const std::vector<std::string> starved = run.starved_queues();
    return starved.empty() ? "none" : list_of(starved, 3);
  });
  out.table(table);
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
}

/// One workload under two configurations.
void print_side_by_side(Printer& out, const Run& run, const Run& other) {
  const Pair runs{&run, &other};
  print_totals(out, runs);
  print_waits_by_queue(out, runs);
  for (const Run* each : runs) {
    out.line("{} is {}.", each == &run ? "THIS" : "OTHER", each->checked.tree.configuration->scheduler_file);
    out.lines(each->outcome.overdrafts);
    print(out, each->checked.diagnostics);
  }
}

}  // namespace

void print(Printer& out, const commands::SimulateResult& result) {
  if (result.run)
    return result.other ? print_side_by_side(out, *result.run, *result.other) : print_run(out, *result.run);
  if (result.saturation) print_saturation(out, *result.saturation);
  print(out, result.verdict);
}

}  // namespace capsched::render
