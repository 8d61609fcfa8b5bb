#include <fmt/core.h>

#include <algorithm>

#include "config/used_keys.hpp"
#include "core/text.hpp"
#include "render/goal_words.hpp"
#include "render/text/simulate_parts.hpp"
#include "render/text/text.hpp"
#include "render/waiting_words.hpp"
#include "render/words.hpp"
#include "tuning/sizing.hpp"

namespace capsched::render {
namespace {

using tuning::GoalReport;
using tuning::Tuning;

void print_goals(Printer& out, const Tuning& tuning) {
  if (tuning.goals.empty()) return;
  Table::Cells headings{"LIMIT", "BEFORE", "AFTER"};
  if (tuning.unseen_days > 0) headings.insert(headings.end(), {"UNSEEN: BEFORE", "AFTER", "DAYS MET"});
  Table table({"GOAL"}, headings, {""});
  for (const GoalReport& report : tuning.goals) {
    const policy::Goal& goal = report.target.goal;
    Table::Cells row{report.target.subject(), describe_limit(goal),
                     describe_figure(goal, report.on_workload.before),
                     describe_figure(goal, report.on_workload.after)};
    if (tuning.unseen_days > 0) {
      row.insert(row.end(),
                 {describe_value(goal, report.mean.before), describe_value(goal, report.mean.after),
                  fmt::format("{} of {}", report.days_met.after, tuning.unseen_days)});
    }
    row.emplace_back(report.holds ? "met" : "MISSED");
    table.add_row(std::move(row));
  }
  out.table(table);
}

void print_changed_keys(Printer& out, const commands::Tuned& tuned) {
  const Tuning& tuning = tuned.tuning;
  if (tuning.changes.empty()) {
    return out.paragraph(!tuning.goals.empty() && tuning.meets_goals()
                             ? "No key needs to change."
                             : "No change was found that is worth making.");
  }
  Table table({"KEY", "BEFORE", "AFTER",
               tuning.is_for_fewest_nodes ? "WHAT IT BUYS ON THE FEWEST NODES" : "WHAT IT BUYS"});
  for (const tuning::Change& change : tuning.changes) {
    for (const std::string& key : change.keys) {
      const Property* old = tuned.before->properties.find(key);
      table.add_row(
          {std::string(short_key(key)),
           std::string(old != nullptr ? trim(shown_value(key, old->value)) : "unset"),
           tuning.settings.at(key),
           key == change.keys.front() ? describe_benefit(change.benefit, tuned) : "  with the key above"});
    }
  }
  out.table(table);
}

void print_who_pays(Printer& out, const Tuning& tuning) {
  if (tuning.changes.empty()) return;
  std::vector<tuning::LeafReport> payers = tuning.leaves;
  std::erase_if(payers, [](const tuning::LeafReport& leaf) { return !leaf.pays; });
  std::ranges::stable_sort(payers, std::greater(), [](const tuning::LeafReport& leaf) {
    return static_cast<double>(leaf.turnaround.after) / static_cast<double>(leaf.turnaround.before + 1);
  });
  const std::size_t all = payers.size();
  if (!out.style.lists_all) payers.resize(std::min(all, kMostQueuesListed));
  Table table({"WHO PAYS"}, {"APPS", "MEAN TURNAROUND: BEFORE", "AFTER", ""}, {""});
  for (const auto& [leaf, turnaround, pays] : payers) {
    table.add_row({leaf.path, with_commas(std::ssize(leaf.apps)), describe_span(turnaround.before),
                   describe_span(turnaround.after), describe_change(turnaround.before, turnaround.after),
                   leaf.has_goal ? "" : "no goal"});
  }
  all == 0 ? out.line("Nobody pays: no leaf's mean turnaround is notably longer.") : out.lines(table.lines());
  if (all > payers.size()) out.line("{} more; {}.", all - payers.size(), kSeeAll);
  const auto& [before, after] = tuning.waited;
  out.line("Applications lack containers for {} in all, against {} before.", describe_span(after),
           describe_span(before));
  if (tuning.preemptions.before + tuning.preemptions.after > 0) {
    out.line("Preemption takes {}, against {} before.", count_of(tuning.preemptions.after, "container"),
             with_commas(tuning.preemptions.before));
  }
  out.line();
}

std::string why_missed(const GoalReport& report, const Tuning& tuning) {
  std::vector<std::string> others;
  others.reserve(report.conflicts.size());
  for (const std::size_t other : report.conflicts)
    others.push_back(quote(tuning.goals[other].target.subject()));
  if (!others.empty())
    return fmt::format("conflicts with {}: the settings that met it missed {}.", list_of(others),
                       others.size() == 1 ? "that" : "those");
  if (report.was_met) return "was met only on some days, or at too high a price for other queues.";
  if (!report.nearest) return "was met by no settings that were tried.";
  return fmt::format("was met by no settings that were tried. The nearest was {}.",
                     describe_value(report.target.goal, *report.nearest));
}

void print_nodes(Printer& out, const Tuning& tuning) {
  const auto needs = [&](const std::optional<std::size_t>& fewest) {
    if (!fewest) return fmt::format("none up to {} times as many would do", tuning::kMostGrowth);
    const auto more = static_cast<std::int64_t>(*fewest) - static_cast<std::int64_t>(tuning.nodes);
    return fmt::format("{} ({})", with_commas(static_cast<std::int64_t>(*fewest)),
                       more == 0 ? "as now" : with_commas(std::abs(more)) + (more > 0 ? " more" : " fewer"));
  };
  if (!tuning.sought_nodes.after) return;
  out.line("The cluster has {}. The fewest that meet the policy:",
           count_of(static_cast<std::int64_t>(tuning.nodes), "node"));
  if (tuning.sought_nodes.before) out.line("  as configured: " + needs(tuning.fewest_nodes.before));
  out.paragraph("  as tuned: " + needs(tuning.fewest_nodes.after));
}

}  // namespace

void print(Printer& out, const commands::TuneResult& result, const std::string& folder) {
  if (!result.tuned) return print(out, result.verdict);
  const commands::Tuned& tuned = *result.tuned;
  const Tuning& tuning = tuned.tuning;
  out.paragraph(fmt::format("Scheduler: {}.", describe_scheduler(tuned.scheduler.kind, tuned.scheduler.why,
                                                                 result.verdict.hadoop)));
  print_goals(out, tuning);
  print_changed_keys(out, tuned);
  print_who_pays(out, tuning);
  for (const GoalReport& report : tuning.goals) {
    if (!report.holds && tuning.unseen_days > 0)
      out.paragraph(quote(report.target.subject()) + " " + why_missed(report, tuning));
  }
  print_nodes(out, tuning);
  print(out, result.verdict.diagnostics);
  if (tuned.log) print_log(out, *tuned.log);
  if (tuning.was_stopped) {
    out.line(tuning.unseen_days > 0
                 ? "Stopped before the nodes were counted."
                 : "Stopped: this is the best so far, and its figures are of the workload alone.");
  }
  if (tuning.unseen_days > 0) {
    out.line("Tried {} on up to {} days. The means are of {} other days, which the search did not see.",
             count_of(tuning.candidates, "candidate"), tuning.search_days, tuning.unseen_days);
  }
  print_policy(out, result.verdict);
  out.line("Wrote {}, with {} changed.", folder, count_of(std::ssize(tuning.settings), "key"));
}

}  // namespace capsched::render
