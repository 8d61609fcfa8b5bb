#include "render/html/findings_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "render/excerpts.hpp"
#include "render/goal_words.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

void write_places(PageWriter& out, const Diagnostic& diagnostic, Excerpts& excerpts) {
  const std::array places{diagnostic.where, diagnostic.cause};
  out.list("places", std::span(places).first(diagnostic.cause.file.empty() ? 1 : 2),
           [&](const SourceLocation& where) {
             out.field("file", where.file).field("line", where.line);
             out.text("place", describe_place(where) +
                                   (&where == &places[1] && !where.key.empty() ? ": " + where.key : ""));
             out.list("excerpt", excerpts.of(where), [&](const SourceLine& line) {
               out.field("number", line.number).field("before", line.before);
               out.field("marked", line.marked).field("after", line.after);
             });
           });
}

void write_diagnostic(PageWriter& out, const Diagnostic& diagnostic, const QueueTree& tree) {
  out.field("severity", name_of(diagnostic.severity)).field("code", diagnostic.code);
  out.text("message", diagnostic.message);
  out.text("fix", diagnostic.fix);
  out.field("queue", diagnostic.queue).field("mendable", !diagnostic.repairs.empty());
  if (diagnostic.per_label) out.field("label", diagnostic.label);
  out.key("covers").begin_array();
  for (const std::string& covered : diagnostic.covers) {
    if (tree.by_path.contains(covered)) out.value(covered);
  }
  out.end_array();
}

void write_goal_figure(PageWriter& out, std::string_view name, const policy::Goal& goal,
                       const policy::Figure& figure) {
  out.key(name).begin_object().field("met", figure.is_met());
  out.text("text", describe_figure(goal, figure));
  out.end_object();
}

void write_goals(PageWriter& out, const commands::Verdict& verdict) {
  const std::vector<commands::JudgedGoal> none;
  out.list("goals", verdict.policy ? verdict.policy->goals : none, [&](const commands::JudgedGoal& judged) {
    const policy::Goal& goal = judged.target.goal;
    out.text("subject", judged.target.subject());
    out.text("limit", describe_limit(goal));
    write_goal_figure(out, "after", goal, judged.figure);
    if (judged.compared) write_goal_figure(out, "before", goal, *judged.compared);
  });
}

/// 1 for a gain, -1 for a loss, and 0 for a change that is neither.
int direction_of(const diff::Change& change) {
  if (change.kind > diff::ChangeKind::kApplications) return 0;
  return static_cast<int>(change.size > 0) - static_cast<int>(change.size < 0);
}

void write_movements(PageWriter& out, const diff::Change& change) {
  out.list("movements", change.movements, [&](const diff::Movement& movement) {
    const bool is_known = movement.comparable() || movement.before.value == 0 || movement.after.value == 0;
    out.field("resource", movement.resource);
    out.field("direction", !is_known ? 0 : movement.after.value > movement.before.value ? 1 : -1);
    out.text("relative", describe_ratio(movement.relative().value_or(0)));
  });
}

void write_comparison(PageWriter& out, const commands::Comparison& comparison, bool is_accepted,
                      const Style& style) {
  out.key("comparison").begin_object();
  out.text("source", style.typed_urls.masked(comparison.before.tree.configuration->scheduler_file));
  out.list("changes", comparison.changes, [&](const diff::Change& change) {
    out.text("kind", change.kind == diff::ChangeKind::kAmLimit ? "AM limit" : to_lower(heading_of(change)));
    out.field("queue", change.queue).field("direction", direction_of(change));
    if (change.label) out.field("label", *change.label);
    out.text("subject", subject_of(change));
    out.text("before", change.before);
    out.text("after", change.after);
    out.text("relative", relative_change(change));
    if (change.kind == diff::ChangeKind::kGuarantee) write_movements(out, change);
  });
  std::vector<diff::Step> steps = comparison.rollout.steps;
  if (steps.empty() && is_accepted && !comparison.changes.empty())
    steps.push_back(diff::plain_refresh(comparison.rollout));
  out.list("steps", steps, [&](const diff::Step& step) {
    out.text("text", step.text);
    std::vector<std::string> settings;
    settings.reserve(step.settings.size());
    for (const auto& [key, value] : step.settings) settings.push_back(fmt::format("{} = {}", key, value));
    out.texts("settings", settings);
  });
  out.end_object();
}

/// "10 nodes, from 10x128Gi/32"
std::string describe_cluster(const commands::ReportResult& report) {
  const std::optional<Cluster>& cluster =
      report.change && !report.change->after ? report.change->before.cluster : report.checked.cluster;
  if (!cluster) return "";
  const auto nodes = std::ranges::count(cluster->nodes, false, &Node::taken_away);
  return fmt::format("{}, from {}", count_of(nodes, "node"),
                     report.nodes_from.empty() ? "the log" : report.nodes_from);
}

}  // namespace

void write_findings(PageWriter& out, const commands::ReportResult& report, const Style& style,
                    commands::Sources sources) {
  const commands::Verdict& verdict = report.verdict;
  out.field("accepted", verdict.is_accepted()).field("hadoop", name_of(verdict.hadoop));
  out.text("source", report.checked.tree.configuration->scheduler_file);
  out.text("cluster", style.typed_urls.masked(describe_cluster(report)));
  out.text("verdict", replace_all(verdict_line(report, style), " (see --notes)", ""));
  out.text("policy", policy_line(verdict));
  Excerpts excerpts(std::move(sources));
  out.list("diagnostics", for_reading(verdict.diagnostics), [&](const Diagnostic& found) {
    const Diagnostic diagnostic = style.typed_urls.masked(found);
    out.field("shown", is_shown(diagnostic, style));
    write_diagnostic(out, diagnostic, report.checked.tree);
    write_places(out, diagnostic, excerpts);
  });
  write_goals(out, verdict);
  if (report.change) write_comparison(out, *report.change, verdict.is_accepted(), style);
}

}  // namespace capsched::render
