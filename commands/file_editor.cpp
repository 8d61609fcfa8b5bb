#include "commands/file_editor.hpp"

#include <algorithm>

#include "analysis/diff/gates.hpp"
#include "commands/comparison.hpp"
#include "config/cdata.hpp"
#include "core/diagnostic_list.hpp"

namespace capsched::commands {
namespace {

Checked check_target(const EditTarget& target, const Inputs& inputs) {
  return inputs.check(inputs.start(target.with(target.bytes)));
}

}  // namespace

FileEditor::FileEditor(const Options& options, Session& session, std::string_view command)
    : inputs_(offline_inputs_of(options, session)),
      gate_(inputs_),
      target_(read_edit_target(inputs_, command)),
      before_(check_target(target_, inputs_)) {}

edit::EditPlan FileEditor::new_plan() const {
  return {*before_.tree.configuration, edit::keys_in_xml(target_.bytes, target_.file)};
}

SharedConfiguration FileEditor::files_with(const std::vector<edit::Edit>& edits) const {
  return target_.with(edit::edit_xml(target_.bytes, target_.file, edits).bytes);
}

/// A restart takes what a refresh does not, so a refusal of that is no reason to refuse the edit.
void FileEditor::plan_refresh(Checked& after, FileEdit& made) const {
  diff::Rollout rollout = diff::plan_rollout(before_.tree, after.tree.configuration, after.totals());
  for (Diagnostic& found : rollout.diagnostics) {
    if (found.severity != Severity::kError) continue;
    found.severity = Severity::kWarning;
    found.message = "a running ResourceManager refuses this refresh: " + found.message;
    after.diagnostics.push_back(std::move(found));
  }
  made.steps = rollout.steps.empty() ? std::vector{diff::plain_refresh(rollout)} : std::move(rollout.steps);
  made.changes = diff::find_changes(side_of(before_), side_of(after));
}

EditResult FileEditor::finish(std::vector<edit::Edit> edits, bool dry_run, Diagnostics remarks,
                              Warnings warnings) {
  FileEdit made{target_.file, before_.tree.configuration, std::move(edits)};
  made.edited = edit::edit_xml(target_.bytes, target_.file, made.edits);
  made.changes_file = made.edited.bytes != target_.bytes;
  made.shows_diff = made.dry_run = dry_run;
  inputs_.session.replace_source(target_.file, made.edited.bytes);
  const SharedConfiguration files = as_read_by(inputs_.options.version(), target_.with(made.edited.bytes));
  edit::check_effect(*made.before, *files, made.edits);

  Checked after =
      inputs_.check(inputs_.start(files), warnings == Warnings::kAll && inputs_.options.hadoop.empty());
  if (warnings == Warnings::kNew) diff::demote_known_warnings(after.diagnostics, before_.diagnostics);
  if (before_.accepted() && after.accepted() && made.changes_file) plan_refresh(after, made);
  if (after.accepted()) append(after.diagnostics, std::move(remarks));
  inputs_.settle(after.diagnostics);
  gate_.judge_rules(after);
  Verdict verdict = gate_.apply_to(inputs_.verdict_on(std::move(after.diagnostics)));

  const bool is_allowed = warnings == Warnings::kNew ? verdict.passed : !has_errors(verdict.diagnostics);
  const Io& io = inputs_.session.io();
  made.written = (is_allowed || io.keeps_any_edit) && !dry_run && made.changes_file && io.replace_file;
  if (made.written) io.replace_file(target_.file, target_.bytes, made.edited.bytes);
  return {std::move(verdict), std::move(made)};
}

}  // namespace capsched::commands
