#include "commands/queue.hpp"

#include "commands/set.hpp"

namespace capsched::commands {

EditResult run_queue(const QueueRequest& request, Session& session) {
  FileEditor editor(request.options, session, "queue");
  if (!editor.before().accepted()) return editor.unedited();
  edit::EditPlan plan = editor.new_plan();
  edit::QueueEdited edited = edit::change_queue(plan, editor.before(), request.change);
  for (const std::string& setting : request.settings) assign(plan, setting, edited.path);
  EditResult result = editor.finish(plan.edits(), request.dry_run, std::move(edited.remarks));
  result.edit.value().shows_guarantees = request.change.action != edit::QueueAction::kRename;
  return result;
}

}  // namespace capsched::commands
