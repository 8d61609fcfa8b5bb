#include "workbench/view.hpp"

#include <algorithm>

#include "render/html/findings_data.hpp"
#include "render/html/run_data.hpp"
#include "render/html/tree_data.hpp"
#include "workbench/controls.hpp"

namespace capsched::workbench {
namespace {

void write_selected(render::PageWriter& out, const Checked& checked, QueueId id, const std::string& label) {
  std::vector<render::Explanation> explanations;
  if (const std::optional<LabelId> known = render::label_in(checked, label)) {
    explanations = render::LabelExplainer(checked, *known).explain(id);
    std::ranges::move(render::explain_limits(checked, id), std::back_inserter(explanations));
  }
  const Queue& queue = checked.tree[id];
  const SourceLocation where = checked.tree.locate(queue, name_of(Key::kCapacity), label);
  out.key("selected").begin_object().field("path", queue.path);
  out.field("file", where.file).field("line", where.line).key("explanations");
  render::write_explanations(out, explanations);
  write_settings(out, checked.tree, queue, label);
  out.end_object();
}

}  // namespace

std::string view_json(const ViewRequest& request, commands::Session& session) {
  const commands::ReportResult report = commands::run_report(request, session);
  const Checked& checked = report.checked;
  const std::string label =
      std::ranges::count(render::labels_of(report), request.label) > 0 ? request.label : "";
  std::string json;
  render::PageWriter out(json);
  out.begin_object();
  render::write_findings(out, report, {}, {});
  render::write_trees(out, report);
  out.key("releases").begin_array();
  for (const HadoopVersion version : kHadoopVersions) out.value(name_of(version));
  out.end_array().key("sheet");
  render::write_sheet(out, report, label, render::Derivations::kNone);
  if (report.run) {
    out.key("simulation");
    render::write_simulation(out, report);
  }
  if (!report.change) write_capacity_controls(out, checked, label);
  if (const auto found = checked.tree.by_path.find(request.queue); found != checked.tree.by_path.end())
    write_selected(out, checked, found->second, label);
  out.end_object();
  return json;
}

}  // namespace capsched::workbench
