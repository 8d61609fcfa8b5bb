#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "cli/diagnostic_text.hpp"
#include "cli/simulate_output.hpp"
#include "cli/text_output.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"

namespace capsched::cli {
namespace {

using sim::AppState;

/// With more, the table of applications gives way to the counts and the reasons.
constexpr std::size_t kMostAppsListed = 50;
constexpr std::size_t kMostNodesListed = 4;

Table table_of(std::initializer_list<std::string_view> left, std::initializer_list<std::string_view> right) {
  Table table;
  for (const std::string_view heading : left) table.add_column(heading, Table::Align::kLeft);
  for (const std::string_view heading : right) table.add_column(heading, Table::Align::kRight);
  return table;
}

void print_section(const std::string& title, const Table& table) {
  print_line(title);
  table.print();
  print_line();
}

std::string indented_name(const Queue& queue) {
  return std::string(2 * static_cast<std::size_t>(queue.depth), ' ') + queue.name;
}

/// Each queue's position, followed by those below it. The table has queues that were made on demand last.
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
  std::optional<double> most;
  for (std::size_t type = 0; type < calculator.counted(); ++type) {
    if (guarantee[type] <= 0) continue;
    most = std::max(most.value_or(0), static_cast<double>(used[type]) / static_cast<double>(guarantee[type]));
  }
  return most ? decimal(100 * *most, 0) + "%" : "-";
}

void print_usage(const Run& run, LabelId label) {
  const QueueTree& tree = run.context.tree;
  const ResourceTypes& types = tree.settings.types;
  const auto& [name, total] = run.outcome.resolution.labels[index_of(label)];
  if (total.is_zero() && run.outcome.queues.front().usage[index_of(label)].peak.is_zero()) return;
  Table table = table_of({"QUEUE"}, {"GUARANTEE", "AVERAGE", "", "PEAK", "", "AT THE END", ""});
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
  print_section(fmt::format("Usage{}, and as a share of the final guarantee", on_label(name)), table);
}

void print_waits(const Run& run) {
  Table table = table_of({"QUEUE"}, {"STARTED", "MEDIAN", "95%", "LONGEST", "STILL WAITING"});
  for (const std::size_t at : depth_first(run.context.tree)) {
    const sim::QueueOutcome& queue = run.outcome.queues[at];
    if (at > 0 && queue.waits.count() == 0 && queue.waiting == 0) continue;
    const auto time = [&](Millis wait) { return queue.waits.count() == 0 ? "-" : describe_duration(wait); };
    table.add_row({indented_name(run.context.tree.queues[at]), with_commas(queue.waits.count()),
                   time(queue.waits.quantile(0.5)), time(queue.waits.quantile(0.95)),
                   time(queue.waits.longest()), with_commas(queue.waiting)});
  }
  print_section("Containers, and how long they waited", table);
}

std::string describe_nodes(const sim::AppOutcome& app, const Cluster& cluster) {
  std::vector<std::string> nodes;
  for (const auto& [node, count] : app.nodes) {
    nodes.push_back(fmt::format("{} on {}", count, cluster.nodes[index_of(node)].name));
  }
  if (nodes.size() <= kMostNodesListed) return fmt::format("{}", fmt::join(nodes, ", "));
  return fmt::format("{} on {}", with_commas(app.containers), count_of(std::ssize(nodes), "node"));
}

void print_apps(const Run& run) {
  if (run.outcome.apps.empty() || run.outcome.apps.size() > kMostAppsListed) return;
  Table table = table_of({"NAME", "USER", "QUEUE", "STATE"}, {"SUBMITTED", "STARTED", "FINISHED"});
  table.add_column("CONTAINERS AT THE END", Table::Align::kLeft);
  const auto time = [](std::optional<Millis> at) { return at ? describe_duration(*at) : "-"; };
  for (std::size_t at = 0; at < run.outcome.apps.size(); ++at) {
    const sim::Application& given = run.workload.apps[at];
    const sim::AppOutcome& app = run.outcome.apps[at];
    table.add_row({given.name, given.user, app.queue.empty() ? given.queue : app.queue,
                   std::string(state_of(app)), time(given.submit), time(app.started), time(app.finished),
                   describe_nodes(app, *run.context.cluster)});
  }
  print_section("Applications", table);
}

void print_reasons(const Run& run) {
  for (std::size_t at = 0; at < run.outcome.apps.size(); ++at) {
    const sim::AppOutcome& app = run.outcome.apps[at];
    if (app.waiting.empty() || app.state == AppState::kUnsubmitted) continue;
    print_line(fmt::format("{} is {}:", run.workload.apps[at].name, state_of(app)));
    for (const Reason& reason : app.waiting) {
      print_line(fmt::format("  {} [{}]", reason.message, reason.code));
      if (!reason.key.empty()) print_line("    key: " + reason.key);
    }
    print_line();
  }
}

void print_summary(const sim::Outcome& outcome) {
  print_line(
      fmt::format("Simulated {}, until {}: {} placed{}{}.", describe_duration(outcome.end),
                  outcome.cut_short ? "the given time" : "nothing more could happen",
                  count_of(outcome.allocations, "container"),
                  outcome.preemptions > 0 ? ", " + with_commas(outcome.preemptions) + " preempted" : "",
                  outcome.lost > 0 ? ", " + with_commas(outcome.lost) + " lost with their nodes" : ""));
  std::map<std::string_view, std::int64_t> by_state;
  for (const sim::AppOutcome& app : outcome.apps) ++by_state[state_of(app)];
  std::string line = count_of(std::ssize(outcome.apps), "application");
  std::string_view separator = ": ";
  for (const auto& [state, count] : by_state) {
    line += fmt::format("{}{} {}", std::exchange(separator, ", "), with_commas(count), state);
  }
  print_line(line + ".");
}

}  // namespace

std::string_view state_of(const sim::AppOutcome& app) {
  if (app.state == AppState::kUnsubmitted) return "not submitted";
  if (app.state == AppState::kRejected) return "rejected";
  if (app.state == AppState::kFinished) return "finished";
  if (app.state == AppState::kKilled) return "killed";
  return app.waiting.empty() ? "running" : "waiting";
}

void print_run(const Run& run, const Options& options) {
  for (std::size_t label = 0; label < run.context.cluster->labels.size(); ++label)
    print_usage(run, id_at<LabelId>(label));
  for (const std::string& overdraft : run.outcome.overdrafts) print_line(overdraft);
  if (!run.outcome.overdrafts.empty()) print_line();
  print_waits(run);
  print_apps(run);
  print_reasons(run);
  print_diagnostics(run.context.diagnostics, options);
  print_summary(run.outcome);
}

}  // namespace capsched::cli
