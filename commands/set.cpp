#include "commands/set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/diff/gates.hpp"
#include "analysis/edit/rebalance.hpp"
#include "commands/edit_target.hpp"
#include "commands/policy_gate.hpp"
#include "config/key_reader.hpp"
#include "core/text.hpp"
#include "engine/queues/codes.hpp"
#include "engine/refresh/refresh.hpp"

namespace capsched::commands {
namespace {

std::string full_key(std::string_view typed, const Configuration& files) {
  std::string key(trim(typed));
  if (key.empty()) refuse_request("a key is empty", "write, for example, root.a.capacity=30");
  if (key.starts_with("yarn.") || key.starts_with("capsched.") || files.properties.find(key) != nullptr)
    return key;
  return fmt::format("{}.{}", kSchedulerPrefix, key);
}

std::vector<edit::Edit> read_edits(const SetRequest& request, const Configuration& files) {
  std::vector<edit::Edit> edits;
  const auto add = [&](edit::Edit edit) {
    if (std::ranges::count(edits, edit.key, &edit::Edit::key) > 0)
      refuse_request(quote(short_key(edit.key)) + " is given twice", "keep one");
    edits.push_back(std::move(edit));
  };
  for (const std::string& assignment : request.assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      refuse_request(quote(assignment) + " is not KEY=VALUE", "write, for example, root.a.capacity=30");
    if (equals + 1 == assignment.size())
      refuse_request(quote(assignment) + " has no value, and Hadoop ignores an empty one",
                     "remove the key with --unset; for an ACL of nobody, give one space: 'KEY= '");
    add({full_key(assignment.substr(0, equals), files), assignment.substr(equals + 1)});
  }
  for (const std::string& key : request.unset) add({full_key(key, files), std::nullopt});
  return edits;
}

/// A restart takes what a refresh does not, so this is no reason to refuse.
void warn_of_refresh(const Checked& before, Checked& after) {
  if (!before.accepted() || !after.accepted()) return;
  const StartUp refreshed = refresh(before.tree, *after.tree.configuration,
                                    after.cluster ? label_totals(*after.cluster) : LabelTotals{});
  for (Diagnostic found : refreshed.diagnostics) {
    if (found.severity != Severity::kError) continue;
    found.severity = Severity::kWarning;
    found.message = "a running ResourceManager refuses this refresh: " + found.message;
    after.diagnostics.push_back(std::move(found));
  }
}

Verdict judge_edit(const EditTarget& target, const Checked& before, const FileEdit& made,
                   const Inputs& inputs, PolicyGate& gate) {
  inputs.session.replace_source(target.file, made.edited.bytes);
  const SharedConfiguration new_files = target.with(made.edited.bytes);
  edit::check_effect(*made.before, *new_files, made.edits);
  Checked after = inputs.check(inputs.start(new_files));
  diff::demote_known_warnings(after.diagnostics, before.diagnostics);
  warn_of_refresh(before, after);
  inputs.settle(after.diagnostics);
  gate.judge_rules(after);
  return gate.apply_to(inputs.verdict_on(std::move(after.diagnostics)));
}

}  // namespace

SetResult run_set(const SetRequest& request, Session& session) {
  const Inputs inputs{request.options, session};
  if (request.assignments.empty() && request.unset.empty())
    refuse_request("there is nothing to set", "add KEY=VALUE or --unset KEY");
  PolicyGate gate(inputs);
  const EditTarget target = read_edit_target(inputs, "set");
  const SharedConfiguration old_files = target.with(target.bytes);
  const Checked before = inputs.check(inputs.start(old_files));
  if (has_errors(old_files->diagnostics)) return {inputs.verdict_on(before.diagnostics)};

  FileEdit made{target.file, old_files, read_edits(request, *old_files)};
  made.dry_run = request.dry_run;
  made.edited = edit::edit_xml(target.bytes, target.file, made.edits);
  if (request.rebalance) {
    const QueueTree tree = inputs.start(target.with(made.edited.bytes)).tree;
    std::ranges::move(edit::rebalance(tree, made.edits), std::back_inserter(made.edits));
    made.edited = edit::edit_xml(target.bytes, target.file, made.edits);
  }
  Verdict verdict = judge_edit(target, before, made, inputs, gate);
  made.needs_rebalance = !request.rebalance &&
                         std::ranges::count(verdict.diagnostics, code::kCapacitySum, &Diagnostic::code) > 0;
  made.written =
      verdict.passed && !request.dry_run && made.edited.bytes != target.bytes && session.io().replace_file;
  if (made.written) session.io().replace_file(target.file, target.bytes, made.edited.bytes);
  return {std::move(verdict), std::move(made)};
}

}  // namespace capsched::commands
