#include "commands/fix.hpp"

#include <algorithm>
#include <set>

namespace capsched::commands {
namespace {

/// One repair can bring the next to light, as a key's right spelling does its value's slip.
constexpr int kMostPasses = 8;

class Fixer {
 public:
  explicit Fixer(const FileEditor& editor) : editor_(editor) {}

  /// A key that Hadoop has ignored so far may stop it once it is spelt right. That one is left as it is.
  std::vector<edit::Edit> run() {
    for (;;) {
      edit::EditPlan plan = editor_.new_plan();
      Diagnostics found = editor_.before().diagnostics;
      respelt_.clear();
      for (int pass = 0; pass < kMostPasses && repair(found, plan); ++pass) {
        const Inputs& inputs = editor_.inputs();
        found = inputs.check(inputs.start(editor_.files_with(plan.edits()))).diagnostics;
      }
      if (!editor_.before().accepted() || !has_errors(found) || respelt_.empty()) return plan.edits();
      const std::size_t count = left_.size();
      for (const Diagnostic& error : found) {
        if (error.severity == Severity::kError && respelt_.contains(error.where.key))
          left_.insert(error.where.key);
      }
      if (left_.size() == count) left_.merge(respelt_);
    }
  }

 private:
  /// Returns whether there was any to make.
  bool repair(const Diagnostics& diagnostics, edit::EditPlan& plan) {
    std::set<std::string> touched;
    for (const Diagnostic& found : diagnostics) {
      for (const Repair& one : found.repairs) {
        const std::string& key = one.where.key;
        const bool renames = one.kind == Repair::Kind::kKey;
        if (one.where.file != editor_.file() || touched.contains(key) ||
            (renames &&
             (left_.contains(one.text) || plan.is_in_file(one.text) || !respelt_.insert(one.text).second)))
          continue;
        touched.insert(key);
        if (renames) plan.rename(key, one.text);
        if (one.kind == Repair::Kind::kValue) plan.set(key, one.text);
        if (one.kind == Repair::Kind::kDropEarlier) plan.drop_earlier(key);
      }
    }
    return !touched.empty();
  }

  const FileEditor& editor_;
  // Both by the right spelling.
  std::set<std::string> respelt_;
  std::set<std::string> left_;
};

}  // namespace

EditResult run_fix(const CheckRequest& request, Session& session) {
  FileEditor editor(request.options, session, "check --fix");
  if (!editor.is_readable()) return editor.unedited();
  EditResult result = editor.finish(Fixer(editor).run(), request.dry_run, {}, FileEditor::Warnings::kAll);
  result.edit.value().shows_diff = true;
  return result;
}

}  // namespace capsched::commands
