// A run's tables by queue.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "render/text/simulate_parts.hpp"
#include "render/waiting_words.hpp"

namespace capsched::render {
namespace {

constexpr std::size_t kMostLabelsListed = 3;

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

struct QueueRows {
  std::vector<std::pair<std::size_t, std::string>> rows;  ///< positions, and names to show
  std::string choice;                                     ///< for the table's title, if some are left out
};

/// The queues that `has_row` as a tree or, if they are too many, the root and the leaves of the highest
/// `rank`.
QueueRows choose_queues(const Printer& out, const QueueTree& tree, const auto& has_row, const auto& rank,
                        std::string_view what_ranks) {
  std::vector<std::size_t> queues = depth_first(tree);
  std::erase_if(queues, [&](std::size_t at) { return at > 0 && (tree.queues[at].shadowed || !has_row(at)); });
  QueueRows chosen;
  if (out.style.lists_all || queues.size() <= kMostQueuesListed) {
    for (const std::size_t at : queues) {
      const Queue& queue = tree.queues[at];
      chosen.rows.emplace_back(at, std::string(2 * static_cast<std::size_t>(queue.depth), ' ') + queue.name);
    }
    return chosen;
  }
  std::erase_if(queues, [&](std::size_t at) { return !tree.queues[at].children.empty(); });
  std::ranges::stable_sort(queues, std::greater(), rank);
  const std::size_t listed = std::min(kFewListed, queues.size());
  chosen.choice =
      fmt::format(": the {} of {} leaves that {}", listed, with_commas(std::ssize(queues)), what_ranks);
  chosen.rows.emplace_back(0, tree.queues.front().path);
  for (const std::size_t at : std::span(queues).first(listed))
    chosen.rows.emplace_back(at, tree.queues[at].path);
  return chosen;
}

/// In the counted resource of which the queue uses most for its guarantee.
std::string share_of_guarantee(const Resources& used, const Resources& guarantee,
                               const ResourceCalculator& calculator) {
  if (calculator.counted_part(guarantee).is_zero()) return "-";
  return decimal(100 * calculator.dominant_share(used, guarantee), 0) + "%";
}

void print_usage_on(Printer& out, const commands::Run& run, LabelId label) {
  const QueueTree& tree = run.checked.tree;
  const SchedulerSettings& settings = tree.settings;
  const auto guarantee_of = [&](std::size_t at) {
    return run.outcome.resolution.at(id_at<QueueId>(at), label).min;
  };
  const auto usage_of = [&](std::size_t at) -> const sim::Usage& {
    return run.outcome.queues[at].usage[index_of(label)];
  };
  const QueueRows queues = choose_queues(
      out, tree, [&](std::size_t at) { return !guarantee_of(at).is_zero() || !usage_of(at).peak.is_zero(); },
      [&](std::size_t at) {
        return settings.calculator.dominant_share(usage_of(at).average, usage_of(0).peak);
      },
      "used most");
  Table table({"QUEUE"}, {"GUARANTEE", "AVERAGE", "", "PEAK", "", "AT THE END", ""});
  for (const auto& [at, name] : queues.rows) {
    const sim::Usage& usage = usage_of(at);
    std::vector<std::string> cells{name, settings.types.describe(guarantee_of(at))};
    for (const Resources* used : {&usage.average, &usage.peak, &usage.current}) {
      cells.push_back(used->is_zero() ? "-" : settings.types.describe(*used));
      cells.push_back(used->is_zero() ? ""
                                      : share_of_guarantee(*used, guarantee_of(at), settings.calculator));
    }
    table.add_row(std::move(cells));
  }
  out.line("Usage{}, and as a share of the final guarantee{}",
           on_label(run.outcome.resolution.labels[index_of(label)].name), queues.choice);
  out.table(table);
}

}  // namespace

void print_queue_times(Printer& out, const commands::Run& run) {
  const std::vector<sim::QueueOutcome>& outcomes = run.outcome.queues;
  if (outcomes.front().apps == 0) return;
  const QueueRows queues = choose_queues(
      out, run.checked.tree, [&](std::size_t at) { return outcomes[at].apps > 0; },
      [&](std::size_t at) { return total_of(outcomes[at].waited); }, "waited most");
  Table table({"QUEUE"}, {"APPS", "MEAN WAIT", "95%", "MEAN TURNAROUND", "95%", "LACKED"}, {"MOST FOR"});
  for (const auto& [at, name] : queues.rows) {
    const sim::QueueOutcome& queue = outcomes[at];
    std::vector<std::string> cells{name, with_commas(queue.apps)};
    for (const sim::Spread* spread : {&queue.wait, &queue.turnaround}) {
      for (const Millis time : {spread->mean, spread->p95})
        cells.push_back(spread->count > 0 ? describe_span(time) : "-");
    }
    cells.push_back(describe_span(total_of(queue.waited)));
    if (!queue.waited.empty()) cells.emplace_back(group_by_code(queue.waited, run.outcome).front().kind);
    table.add_row(std::move(cells));
  }
  out.line("Queues{}", queues.choice);
  out.table(table);
}

void print_usage(Printer& out, const commands::Run& run) {
  const std::vector<sim::Usage>& of_root = run.outcome.queues.front().usage;
  std::vector<std::size_t> labels;
  for (std::size_t label = 0; label < run.checked.cluster->labels.size(); ++label) {
    if (!run.outcome.resolution.labels[label].total.is_zero() || !of_root[label].peak.is_zero())
      labels.push_back(label);
  }
  // A table for each label of a large tree would fill the screen.
  const bool is_large = run.outcome.queues.size() > kMostQueuesListed;
  const std::size_t listed = std::min(labels.size(), out.style.lists_all ? labels.size()
                                                     : is_large          ? 1
                                                                         : kMostLabelsListed);
  if (listed < labels.size())
    std::ranges::stable_sort(labels, std::greater(),
                             [&](std::size_t label) { return of_root[label].average[kMemory]; });
  for (const std::size_t label : std::span(labels).first(listed))
    print_usage_on(out, run, id_at<LabelId>(label));
  if (listed < labels.size())
    out.paragraph(
        fmt::format("--all adds the usage of {}.",
                    count_of(std::ssize(labels) - static_cast<std::int64_t>(listed), "other partition")));
}

void print_overdrafts(Printer& out, const commands::Run& run) {
  const std::vector<std::string>& overdrafts = run.outcome.overdrafts;
  const std::size_t told = out.style.lists_all ? overdrafts.size() : std::min(overdrafts.size(), kFewListed);
  for (const std::string& overdraft : std::span(overdrafts).first(told)) out.line(overdraft);
  if (told < overdrafts.size()) out.line("So did {} more; {}.", overdrafts.size() - told, kSeeAll);
  if (told > 0) out.line();
}

void print_container_waits(Printer& out, const commands::Run& run) {
  const std::vector<sim::QueueOutcome>& outcomes = run.outcome.queues;
  const QueueRows queues = choose_queues(
      out, run.checked.tree,
      [&](std::size_t at) { return outcomes[at].waits.count() > 0 || outcomes[at].waiting > 0; },
      [&](std::size_t at) { return outcomes[at].waits.longest(); }, "waited longest");
  Table table({"QUEUE"}, {"STARTED", "MEDIAN", "95%", "LONGEST", "STILL WAITING"});
  for (const auto& [at, name] : queues.rows) {
    const sim::QueueOutcome& queue = outcomes[at];
    const auto time = [&](Millis wait) { return queue.waits.count() == 0 ? "-" : describe_span(wait); };
    table.add_row({name, with_commas(queue.waits.count()), time(queue.waits.quantile(0.5)),
                   time(queue.waits.quantile(0.95)), time(queue.waits.longest()),
                   with_commas(queue.waiting)});
  }
  out.line("Containers, and how long they waited{}", queues.choice);
  out.table(table);
}

}  // namespace capsched::render
