// Results as text for a terminal. The longer ones are defined in the files of their names.
#pragma once

#include "commands/check.hpp"
#include "commands/diff.hpp"
#include "commands/explain.hpp"
#include "commands/file_editor.hpp"
#include "commands/place.hpp"
#include "commands/report.hpp"
#include "commands/show.hpp"
#include "commands/simulate.hpp"
#include "commands/tune.hpp"
#include "commands/why.hpp"
#include "commands/workload.hpp"
#include "render/text/printer.hpp"

namespace capsched::render {

/// As a compiler gives it: with its source lines, and in colour if the style has that.
void print(Printer& out, const Diagnostic& found);
/// Long runs of one capacity warning are folded, unless notes are asked for.
void print(Printer& out, const Diagnostics& found);
/// The diagnostics and the last line. It is all that any command prints for a rejected configuration.
void print(Printer& out, const commands::Verdict& verdict);

/// The line on the policy, if one has been judged.
void print_policy(Printer& out, const commands::Verdict& verdict);

/// A table for each label, of `focus` with its ancestors and descendants: amounts if there is a cluster,
/// shares if not.
void print_queue_tables(Printer& out, const Checked& checked, QueueId focus);

/// There is at least one.
void print_changes_of_a_kind(Printer& out, std::span<const diff::Change> changes);
void print_steps(Printer& out, const std::vector<diff::Step>& steps);

inline void print(Printer& out, const commands::CheckResult& result) { print(out, result.verdict); }
void print(Printer& out, const commands::ShowResult& result);
void print(Printer& out, const commands::DiffResult& result);
/// The same without the changes.
void print(Printer& out, const commands::Verdict& verdict, const commands::Comparison& comparison);
void print(Printer& out, const commands::PlaceResult& result);
void print(Printer& out, const commands::SimulateResult& result);
void print(Printer& out, const commands::WhyResult& result);
void print(Printer& out, const commands::EditResult& result);
void print(Printer& out, const commands::ExplainResult& result);
/// Says that the tuned files have been written to `folder`.
void print(Printer& out, const commands::TuneResult& result, const std::string& folder);
/// Says that the page has been written to `file`.
void print(Printer& out, const commands::ReportResult& result, const std::string& file);
/// Says that the workload has been written to `files`.
void print(Printer& out, const commands::WorkloadResult& result, const commands::WorkloadFiles& files);

}  // namespace capsched::render
