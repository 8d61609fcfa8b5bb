#include "render/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/edit/carried_keys.hpp"
#include "analysis/edit/queues/queue_edits.hpp"
#include "config/codes.hpp"
#include "config/formats/forms.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "engine/queues/codes.hpp"
#include "rest/codes.hpp"

namespace capsched::render {
namespace {

/// By ChangeKind.
constexpr std::array kHeadings{"GUARANTEE", "MAXIMUM", "MOST FOR ONE USER", "AM LIMIT", "APPLICATIONS",
                               "QUEUE",     "STATE",   "LABEL USE",         "ACCESS",   "PLACEMENT",
                               "SETTING"};

/// "1 error, 2 warnings, 3 notes (see --notes)", or "no problems".
std::string count_diagnostics(const Diagnostics& all, const Style& style) {
  const Diagnostics diagnostics = for_reading(all);
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kNote}) {
    const auto count = std::ranges::count_if(diagnostics, [&](const Diagnostic& found) {
      return found.severity == severity &&
             found.code != code::kPolicyViolated;  // those have a line of their own
    });
    if (count > 0) counts.push_back(count_of(count, name_of(severity)));
  }
  const bool all_shown = std::ranges::all_of(
      diagnostics, [&](const Diagnostic& diagnostic) { return is_shown(diagnostic, style); });
  return counts.empty() ? "no problems"
                        : fmt::format("{}{}", fmt::join(counts, ", "), all_shown ? "" : " (see --notes)");
}

std::string refresh_verdict(const commands::Verdict& verdict, const commands::Comparison& comparison) {
  const diff::Rollout& rollout = comparison.rollout;
  const std::string_view release = name_of(verdict.hadoop);
  if (!comparison.refreshes) return "Accepted: the same files on both clusters";
  if (comparison.upgraded_from) {
    return fmt::format("{}: Hadoop {} {} with this configuration, in place of {}",
                       verdict.is_accepted() ? "Accepted" : "Rejected", release,
                       verdict.is_accepted() ? "starts" : "will not start",
                       name_of(*comparison.upgraded_from));
  }
  const std::string_view change = rollout.mutable_store ? "change from yarn schedulerconf" : "refresh";
  if (verdict.is_accepted()) {
    return fmt::format("Accepted{}: Hadoop {} takes this {}", rollout.once_drained ? " once drained" : "",
                       release, change);
  }
  return fmt::format("Rejected: Hadoop {} refuses this {}{}", release, change,
                     rollout.restarts        ? ", and a restart is needed"
                     : rollout.steps.empty() ? ""
                                             : ", but takes it in steps");
}

}  // namespace

std::string_view name_of(Severity severity) {
  return severity == Severity::kError ? "error" : severity == Severity::kWarning ? "warning" : "note";
}

std::string describe_place(const SourceLocation& where) {
  return where.line > 0 ? fmt::format("{}:{}", where.file, where.line) : where.file;
}

Diagnostics for_reading(const Diagnostics& diagnostics) {
  return grouped_by_cause(diagnostics, Severity::kNote);
}

bool is_shown(const Diagnostic& diagnostic, const Style& style) {
  constexpr std::array kAlwaysShown{code::kNodesLeftOut,       code::kModeOffClassPath, code::kOtherRelease,
                                    code::kEnvironmentAssumed, code::kInputForm,        code::kLiveSettings,
                                    code::kKeysLeftOut,        code::kVendorBuild,      code::kNameGone};
  return diagnostic.severity != Severity::kNote || style.notes ||
         std::ranges::count(kAlwaysShown, diagnostic.code) > 0;
}

std::string verdict_line(const commands::Verdict& verdict, const Style& style) {
  const bool rejected = !verdict.is_accepted();
  return fmt::format("{}{}: Hadoop {} {} with this configuration; {}.", proviso(verdict.diagnostics),
                     rejected ? "Rejected" : "Accepted", name_of(verdict.hadoop),
                     rejected ? "will not start" : "starts", count_diagnostics(verdict.diagnostics, style));
}

std::string verdict_line(const commands::Verdict& verdict, const commands::Comparison& comparison,
                         const Style& style) {
  std::string changes =
      comparison.changes.empty() ? "" : count_of(std::ssize(comparison.changes), "change") + "; ";
  if (!comparison.not_compared.empty())
    changes += count_of(std::ssize(comparison.not_compared), "key") + " not compared; ";
  if (changes.empty() && comparison.after) changes = "no changes; ";
  return fmt::format("{}{}; {}{}.", proviso(verdict.diagnostics), refresh_verdict(verdict, comparison),
                     changes, count_diagnostics(verdict.diagnostics, style));
}

std::string verdict_line(const commands::ReportResult& report, const Style& style) {
  return report.change ? verdict_line(report.verdict, *report.change, style)
                       : verdict_line(report.verdict, style);
}

std::string proviso(const Diagnostics& diagnostics) {
  const auto other = std::ranges::find(diagnostics, code::kOtherScheduler, &Diagnostic::code);
  if (other != diagnostics.end()) return fmt::format("Note that {}. If it were: ", other->message);
  // The vendor's build may well take what Apache's refuses.
  const bool is_vendors = std::ranges::count(diagnostics, code::kVendorBuild, &Diagnostic::code) > 0;
  return is_vendors && has_errors(diagnostics) ? "For Apache's build, which yours may differ from: " : "";
}

std::string typed_capacity(const Queue& queue, std::string_view label) {
  const LabelSettings* settings = queue.settings_for(label);
  if (queue.is_root() || settings == nullptr) return "";
  if (settings->min.source == nullptr) return "unset";
  const std::string text = replace_all(trim(settings->min.text), " ", "");
  return text.find_first_not_of("0123456789.") == std::string::npos ? text + "%" : text;
}

Basis basis_of(const Checked& checked, QueueId queue, LabelId label, std::size_t type, bool of_max) {
  if (!checked.shares) return Basis::kAmount;
  return of_max ? checked.shares->max_basis(queue, label, type)
                : checked.shares->min_basis(queue, label, type);
}

std::string figure_text(const Checked& checked, QueueId queue, LabelId label, std::size_t type, bool of_max) {
  const ResourceTypes& types = checked.tree.settings.types;
  const Partition& partition = checked.figures().at(queue, label);
  const Amount value = (of_max ? partition.max : partition.min)[type];
  const Basis basis = basis_of(checked, queue, label, type, of_max);
  if (basis == Basis::kShare) return decimal(Shares::percent(static_cast<double>(value))) + "%";
  if (basis == Basis::kMixed) return "?";
  return type == kMemory ? types.describe(type, value) : with_commas(value) + types[type].unit;
}

bool is_non_exclusive(const Checked& checked, LabelId label) {
  return checked.cluster && label != kNoLabel && !checked.cluster->labels[index_of(label)].exclusive;
}

std::string_view heading_of(const diff::Change& change) {
  return kHeadings.at(static_cast<std::size_t>(change.kind));
}

std::string subject_of(const diff::Change& change) {
  std::string words = change.queue + (change.indirect ? "*" : "");
  if (!change.label.value_or("").empty()) words += " on " + change.label.value_or("");
  if (!change.subject.empty()) words += (words.empty() ? "" : ": ") + change.subject;
  return words;
}

std::string relative_change(const diff::Change& change) {
  double largest = 0;
  for (const diff::Movement& movement : change.movements) {
    const double relative = movement.counted ? movement.relative().value_or(0) : 0;
    if (std::abs(relative) > std::abs(largest)) largest = relative;
  }
  if (largest == 0) return change.remark;
  return describe_ratio(largest) + (change.remark.empty() ? "" : "; " + change.remark);
}

std::string describe_ratio(double relative) {
  if (relative == 0) return "";
  if (std::abs(relative) < 0.0005) return relative < 0 ? "slightly less" : "slightly more";
  return fmt::format("{}{}%", relative > 0 ? "+" : "", decimal(relative * 100, 1));
}

std::string_view state_of(const sim::AppOutcome& app) {
  if (app.state == sim::AppState::kUnsubmitted) return "not submitted";
  if (app.state == sim::AppState::kRejected) return "rejected";
  if (app.state == sim::AppState::kFinished) return "finished";
  if (app.state == sim::AppState::kKilled) return "killed";
  if (app.state == sim::AppState::kFailed) return "failed";
  return app.waiting.empty() ? "running" : "waiting";
}

std::string_view stage_of(const Step& step) {
  return std::array{"rules", "queue", "access"}.at(static_cast<std::size_t>(step.stage));
}

}  // namespace capsched::render
