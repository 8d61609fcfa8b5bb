#include "commands/convert.hpp"

#include <fmt/core.h>

#include "analysis/edit/queues/conversion.hpp"
#include "core/text.hpp"

namespace capsched::commands {
namespace {

CapacityKind kind_named(const std::string& word, HadoopVersion version) {
  if (word == "percentages") return CapacityKind::kPercent;
  if (word == "absolute") return CapacityKind::kAbsolute;
  if (word != "weights")
    refuse_request(quote(word) + " is no kind of capacity", "write weights, percentages or absolute");
  if (!has(version, Trait::kWeights))
    refuse_request(fmt::format("Apache Hadoop {} has no weights", name_of(version)),
                   "upgrade first; for a vendor's build that has them, give --hadoop 3.4");
  return CapacityKind::kWeight;
}

}  // namespace

EditResult run_convert(const ConvertRequest& request, Session& session) {
  FileEditor editor(request.options, session, "convert");
  const Inputs& inputs = editor.inputs();
  const CapacityKind kind = kind_named(request.to, inputs.options.version());
  // A file with weights is converted for the sake of a release that cannot read it.
  const Checked before = editor.before().accepted() || has(inputs.options.version(), Trait::kWeights)
                             ? editor.before()
                             : inputs.check(start_up(editor.before().tree.configuration));
  if (!before.accepted()) return editor.unedited();
  edit::EditPlan plan = editor.new_plan();
  Diagnostics remarks = edit::convert_capacities(plan, before, kind);
  const Checked after = inputs.check(inputs.start(editor.files_with(plan.edits())));
  if (after.accepted()) edit::require_same_figures(before, after);
  return editor.finish(plan.edits(), request.dry_run, std::move(remarks));
}

}  // namespace capsched::commands
