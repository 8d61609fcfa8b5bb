#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "render/goal_words.hpp"
#include "render/text/simulate_parts.hpp"
#include "render/text/text.hpp"
#include "render/waiting_words.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

using commands::Run;

void print_causes(Printer& out, const sim::Outcome& outcome) {
  const Millis total = total_of(outcome.queues.front().waited);
  if (total == 0) return;
  Table table({}, {"SHARE", "TIME"}, {"CODE", "CAUSE"});
  for (CauseRow& row : cause_rows(outcome, out.style.lists_all))
    table.add_row({std::move(row.share), std::move(row.time), std::move(row.code), std::move(row.text)});
  out.line("Applications lacked containers for {} in all{}", describe_span(total),
           outcome.causes_are_exact ? "" : " (the causes are sampled)");
  out.table(table);
}

/// Of many warnings on single queues, only the first of each code.
void print_findings(Printer& out, const Diagnostics& diagnostics) {
  const auto is_on_queue = [&](const Diagnostic& found) {
    return !found.queue.empty() && is_shown(found, out.style);
  };
  if (out.style.lists_all || out.style.notes ||
      std::cmp_less_equal(std::ranges::count_if(diagnostics, is_on_queue), kFewListed))
    return print(out, diagnostics);
  Diagnostics kept;
  std::map<std::string_view, std::int64_t> by_code;
  for (const Diagnostic& found : diagnostics) {
    if (!is_on_queue(found) || by_code[found.code]++ == 0) kept.push_back(found);
  }
  print(out, kept);
  std::vector<std::string> left_out;
  for (const auto& [code, count] : by_code) {
    if (count > 1) left_out.push_back(fmt::format("{} more {}", with_commas(count - 1), code));
  }
  if (!left_out.empty()) out.paragraph(fmt::format("Other queues have {}; {}.", list_of(left_out), kSeeAll));
}

void print_summary(Printer& out, const Run& run) {
  const sim::Outcome& outcome = run.outcome;
  const Millis work = work_time(outcome.preempted_work.container_ms);
  out.line("Simulated {}{}, until {}: {} placed{}{}{}.", describe_span(outcome.end),
           run.workload.start ? " from " + describe_clock_time(*run.workload.start) : "",
           outcome.cut_short ? "it was stopped" : "nothing more could happen",
           count_of(outcome.allocations, "container"),
           outcome.preemptions > 0 ? ", " + with_commas(outcome.preemptions) + " preempted" : "",
           work > 0 ? " with " + describe_span(work) + " of work" : "",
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

void print_where_the_rest_is(Printer& out, const Run& run) {
  const bool is_large =
      run.outcome.apps.size() > kMostAppsListed || run.outcome.queues.size() > kMostQueuesListed;
  if (is_large && !out.style.lists_all)
    out.line(
        "--app NAME tells one application's story. --all and --format json have every queue and "
        "application.");
}

void print_run(Printer& out, const commands::SimulateResult& result, const Run& run) {
  out.paragraph(fmt::format("Scheduler: {}.", describe_scheduler(run)));
  if (result.app) {
    print_story(out, run, *result.app);
  } else {
    // What would wait for ever costs more than all that the run has timed.
    if (!run.outcome.cut_short) print_reasons(out, run);
    print_causes(out, run.outcome);
    print_longest_waits(out, run);
    print_queue_times(out, run);
    print_replay_check(out, result);
    print_usage(out, run);
    print_overdrafts(out, run);
    if (out.style.lists_all) print_container_waits(out, run);
    print_apps(out, run);
    if (run.outcome.cut_short) print_reasons(out, run);
  }
  print_findings(out, run.checked.diagnostics);
  if (result.log) print_log(out, *result.log);
  print_summary(out, run);
  if (!result.app) print_where_the_rest_is(out, run);
}

std::string describe_both_schedulers(HadoopVersion version) {
  return fmt::format(
      "Schedulers: stock (Hadoop {}'s own) and capsched (with the plugin), because you asked for both.",
      name_of(version));
}

/// Those of `run` that `other` has too, or else those that it lacks.
Diagnostics findings_of(const Run& run, const Run& other, bool shared) {
  std::set<std::pair<std::string_view, std::string_view>> known;
  for (const Diagnostic& found : other.checked.diagnostics) known.emplace(found.code, found.message);
  Diagnostics findings = run.checked.diagnostics;
  std::erase_if(findings, [&](const Diagnostic& found) {
    return known.contains({found.code, found.message}) != shared;
  });
  return findings;
}

std::string name_of_run(const commands::SimulateResult& result, bool is_other) {
  if (result.compares_schedulers) return is_other ? "CAPSCHED" : "STOCK";
  return is_other ? "OTHER" : "THIS";
}

void print_two_runs(Printer& out, const commands::SimulateResult& result, const Run& run, const Run& other) {
  const std::string name = name_of_run(result, false);
  const std::string other_name = name_of_run(result, true);
  if (result.compares_schedulers) {
    out.line(describe_both_schedulers(run.checked.tree.settings.version));
  } else {
    out.line(run.outcome.scheduler == other.outcome.scheduler
                 ? fmt::format("Scheduler: {}.", describe_scheduler(run))
                 : fmt::format("Schedulers: for THIS {}; for OTHER {}.", describe_scheduler(run),
                               describe_scheduler(other)));
    out.line("THIS is {}.", run.checked.tree.configuration->scheduler_file);
    out.line("OTHER is {}.", other.checked.tree.configuration->scheduler_file);
  }
  out.line();
  if (result.app) {
    for (const Run* each : {&run, &other}) {
      out.line("Under {}:", each == &run ? name : other_name);
      print_story(out, *each, *result.app);
    }
  } else {
    print_side_by_side(out, run, other, name, other_name);
    print_replay_check(out, result);
  }
  print_findings(out, findings_of(run, other, true));
  for (const Run* each : {&run, &other}) {
    const Diagnostics findings = findings_of(*each, each == &run ? other : run, false);
    const auto shows = [&](const Diagnostic& found) { return is_shown(found, out.style); };
    if (each->outcome.overdrafts.empty() && std::ranges::none_of(findings, shows)) continue;
    out.line("Under {}:", each == &run ? name : other_name);
    print_overdrafts(out, *each);
    print_findings(out, findings);
  }
  if (result.log) print_log(out, *result.log);
  if (!result.app) print_where_the_rest_is(out, run);
}

void print_saturations(Printer& out, const commands::Saturation& first,
                       const std::optional<commands::Saturation>& other) {
  const HadoopVersion version = first.checked.tree.settings.version;
  if (!other) {
    out.paragraph(fmt::format("Scheduler: {}.",
                              describe_scheduler(first.scheduler.kind, first.scheduler.why, version)));
    return print_saturation(out, first);
  }
  out.paragraph(describe_both_schedulers(version));
  for (const commands::Saturation* each : {&first, &*other}) {
    out.line("Under {}:", name_of(each->scheduler.kind));
    print_saturation(out, *each);
  }
}

void print_policy_of_run(Printer& out, const commands::SimulateResult& result) {
  if (!result.verdict.policy) return;
  const std::vector<commands::JudgedGoal>& goals = result.verdict.policy->goals;
  Table::Cells headings{"LIMIT", "FIGURE"};
  if (result.other) headings = {"LIMIT", name_of_run(result, false), name_of_run(result, true)};
  Table table({"GOAL"}, headings, {""});
  for (const auto& [target, figure, compared] : goals) {
    Table::Cells row{target.subject(), describe_limit(target.goal), describe_figure(target.goal, figure)};
    if (compared)
      row.insert(row.end() - (result.judges_other ? 1 : 0), describe_figure(target.goal, *compared));
    row.push_back((figure.is_met() ? "met" : "MISSED") +
                  (compared ? " under " + name_of_run(result, result.judges_other) : ""));
    table.add_row(std::move(row));
  }
  out.line();
  if (!goals.empty()) out.table(table);
  Diagnostics violations = result.verdict.diagnostics;
  std::erase_if(violations, [](const Diagnostic& found) { return found.code != code::kPolicyViolated; });
  print(out, violations);
  print_policy(out, result.verdict);
}

}  // namespace

void print(Printer& out, const commands::SimulateResult& result) {
  if (result.run) {
    result.other ? print_two_runs(out, result, *result.run, *result.other)
                 : print_run(out, result, *result.run);
    return print_policy_of_run(out, result);
  }
  if (result.saturation) print_saturations(out, *result.saturation, result.other_saturation);
  print(out, result.verdict);
}

}  // namespace capsched::render
