#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "cli/diagnostic_text.hpp"
#include "cli/diff_output.hpp"
#include "cli/text_output.hpp"
#include "core/text.hpp"

namespace capsched::cli {
namespace {

using diff::Change;

constexpr std::size_t kRowsOfAKind = 15;

/// By ChangeKind.
constexpr std::array kHeadings{"GUARANTEE", "MAXIMUM", "MOST FOR ONE USER", "MASTER LIMIT", "APPLICATIONS",
                               "QUEUE",     "STATE",   "LABEL USE",         "ACCESS",       "PLACEMENT",
                               "SETTING"};

void print_kind(std::span<const Change> changes, bool all) {
  Table table;
  table.add_column(heading_of(changes.front()), Table::Align::kLeft);
  table.add_column("BEFORE", Table::Align::kLeft);
  table.add_column("AFTER", Table::Align::kLeft);
  table.add_column("", Table::Align::kRight);
  const std::size_t shown = all ? changes.size() : std::min(changes.size(), kRowsOfAKind);
  for (const Change& change : changes.first(shown))
    table.add_row({subject_of(change), change.before, change.after, relative_change(change)});
  table.print();
  if (shown < changes.size()) print_line(fmt::format("and {} more (see --all)", changes.size() - shown));
  print_line();
}

void print_changes(const DiffResult& result, bool all) {
  if (result.changes.empty()) return;
  if (has_errors(result.diagnostics)) {
    print_line("After the steps below:");
    print_line();
  }
  for (auto first = result.changes.begin(); first != result.changes.end();) {
    const auto last = std::ranges::upper_bound(result.changes, first->kind, {}, &Change::kind);
    print_kind({first, last}, all);
    first = last;
  }
  const bool indirect = std::ranges::any_of(result.changes, &Change::indirect);
  if (indirect) print_line("* Its own keys did not change.");
  if (result.before.shares) {
    print_line(
        "Percentages are shares of the label's nodes, and ? depends on their size. For amounts, add "
        "--cluster FILE or --nodes 40x256Gi/64.");
  }
  if (indirect || result.before.shares) print_line();
}

void print_steps(const std::vector<diff::Step>& steps, std::FILE* to) {
  if (steps.empty()) return;
  print_line("Steps:", to);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    print_line(fmt::format("  {}. {}", index + 1, steps[index].text), to);
    for (const auto& [key, value] : steps[index].settings)
      print_line(fmt::format("       {} = {}", key, value), to);
  }
  print_line("", to);
}

std::string verdict_of(const DiffResult& result, const Options& options) {
  const diff::Rollout& rollout = result.rollout;
  const std::string_view release = name_of(options.version());
  if (!result.refreshes) return "Accepted: the same files on both clusters";
  const std::string_view change = rollout.mutable_store ? "change from yarn schedulerconf" : "refresh";
  if (!has_errors(result.diagnostics)) {
    return fmt::format("Accepted{}: Hadoop {} takes this {}", rollout.once_drained ? " once drained" : "",
                       release, change);
  }
  return fmt::format("Rejected: Hadoop {} refuses this {}{}", release, change,
                     rollout.restarts        ? ", and a restart is needed"
                     : rollout.steps.empty() ? ""
                                             : ", but takes it in steps");
}

}  // namespace

std::string_view heading_of(const Change& change) {
  return kHeadings.at(static_cast<std::size_t>(change.kind));
}

std::string subject_of(const Change& change) {
  std::string words = change.queue + (change.indirect ? "*" : "");
  if (!change.label.value_or("").empty()) words += " on " + change.label.value_or("");
  if (!change.subject.empty()) words += (words.empty() ? "" : ": ") + change.subject;
  return words;
}

std::string relative_change(const Change& change) {
  double largest = 0;
  for (const diff::Movement& movement : change.movements) {
    const double relative = movement.counted ? movement.relative().value_or(0) : 0;
    if (std::abs(relative) > std::abs(largest)) largest = relative;
  }
  if (largest == 0) return change.remark;
  const std::string remark = change.remark.empty() ? "" : "; " + change.remark;
  if (std::abs(largest) < 0.0005) return (largest < 0 ? "slightly less" : "slightly more") + remark;
  return fmt::format("{}{}%{}", largest > 0 ? "+" : "", decimal(largest * 100, 1), remark);
}

std::string diff_verdict_line(const DiffResult& result, const Options& options) {
  std::string changes = result.changes.empty() ? "" : count_of(std::ssize(result.changes), "change") + "; ";
  if (!result.not_compared.empty())
    changes += count_of(std::ssize(result.not_compared), "key") + " not compared; ";
  if (changes.empty() && result.after) changes = "no changes; ";
  return fmt::format("{}{}; {}{}.", proviso(result.diagnostics), verdict_of(result, options), changes,
                     count_diagnostics(result.diagnostics, options));
}

void print_diff_verdict(const DiffResult& result, const Options& options, std::FILE* to) {
  print_diagnostics(result.diagnostics, options, to);
  print_steps(result.rollout.steps, to);
  print_line(diff_verdict_line(result, options), to);
}

void print_diff(const DiffResult& result, const Options& options, bool all) {
  print_changes(result, all);
  print_diff_verdict(result, options, stdout);
}

}  // namespace capsched::cli
