// What the commands that change capacity-scheduler.xml share: the file is read, the result is judged, and it
// is written only if Hadoop would accept it.
#pragma once

#include "analysis/diff/changes.hpp"
#include "analysis/diff/rollout.hpp"
#include "analysis/edit/edit_plan.hpp"
#include "commands/edit_target.hpp"
#include "commands/policy_gate.hpp"

namespace capsched::commands {

struct FileEdit {
  std::string file;
  std::shared_ptr<const Configuration> before;
  std::vector<edit::Edit> edits;  ///< those of a rebalancing too
  edit::Edited edited;
  bool changes_file = false;
  bool dry_run = false;
  bool written = false;
  // These two are empty unless Hadoop accepts the file both before and after.
  std::vector<diff::Step> steps;
  std::vector<diff::Change> changes;

  // What a command wants shown.
  bool shows_diff = false;
  bool shows_guarantees = false;
  bool needs_rebalance = false;  ///< the percentages of some siblings do not total 100
};

struct EditResult {
  Verdict verdict;               ///< on the edited file
  std::optional<FileEdit> edit;  ///< unless the file is not fit to be edited as it is
};

/// Every call throws InputError.
class FileEditor {
 public:
  /// `command` is for the messages.
  FileEditor(const Options& options, Session& session, std::string_view command);

  [[nodiscard]] const Inputs& inputs() const { return inputs_; }
  [[nodiscard]] const std::string& file() const { return target_.file; }
  [[nodiscard]] const Checked& before() const { return before_; }
  [[nodiscard]] bool is_readable() const { return !has_errors(before_.tree.configuration->diagnostics); }
  /// The verdict on the file as it is.
  [[nodiscard]] EditResult unedited() const { return {inputs_.verdict_on(before_.diagnostics)}; }

  /// Of a readable file.
  [[nodiscard]] edit::EditPlan new_plan() const;
  /// The configuration that the edits would make.
  [[nodiscard]] SharedConfiguration files_with(const std::vector<edit::Edit>& edits) const;

  /// Which of the result's warnings count.
  enum class Warnings : std::uint8_t {
    kNew,  ///< the others become notes, and --strict refuses the change
    kAll,  ///< they fail --strict, but the file is written
  };
  [[nodiscard]] EditResult finish(std::vector<edit::Edit> edits, bool dry_run, Diagnostics remarks = {},
                                  Warnings warnings = Warnings::kNew);

 private:
  void plan_refresh(Checked& after, FileEdit& made) const;

  Inputs inputs_;
  PolicyGate gate_;
  EditTarget target_;
  Checked before_;
};

}  // namespace capsched::commands
