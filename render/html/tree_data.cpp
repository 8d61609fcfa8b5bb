#include "render/html/tree_data.hpp"

#include <algorithm>

#include "render/words.hpp"

namespace capsched::render {
namespace {

/// A path and a label go back to the program in the workbench, so they stay as they are.
void write_tree(PageWriter& out, std::string_view name, const Checked& checked) {
  const QueueTree& tree = checked.tree;
  out.key(name).begin_object().field("hasCluster", checked.cluster.has_value());
  write_array(out.key("types"), tree.settings.types.names());
  out.list("queues", tree.queues, [&](const Queue& queue) {
    out.field("path", queue.path).field("parent", index_of(queue.parent));
    out.text("name", queue.name);
    if (queue.state == QueueState::kStopped) out.field("stopped", true);
  });
  out.end_object();
}

/// An array with a Row for each queue.
void write_rows(PageWriter& out, const Checked& checked, const std::string& name) {
  const std::optional<LabelId> label = label_in(checked, name);
  out.begin_array();
  for (std::size_t index = 0; index < checked.tree.queues.size(); ++index) {
    const auto id = id_at<QueueId>(index);
    out.begin_array().value(printable(typed_capacity(checked.tree[id], name)));
    for (std::size_t type = 0; label && type < checked.figures().resource_types; ++type) {
      out.begin_array().value(checked.figures().at(id, *label).min[type]);
      out.value(basis_of(checked, id, *label, type, false) == Basis::kAmount);
      for (const bool of_max : {false, true})
        out.value(printable(figure_text(checked, id, *label, type, of_max)));
      out.end_array();
    }
    out.end_array();
  }
  out.end_array();
}

}  // namespace

std::optional<LabelId> label_in(const Checked& checked, std::string_view name) {
  for (std::size_t label = 0; checked.accepted() && label < checked.figures().cluster_labels; ++label) {
    if (checked.figures().labels[label].name == name) return id_at<LabelId>(label);
  }
  return std::nullopt;
}

std::vector<std::string> labels_of(const commands::ReportResult& report) {
  const Checked& checked = report.checked;
  std::vector<std::string> names;
  if (checked.accepted()) {
    for (std::size_t label = 0; label < checked.figures().cluster_labels; ++label)
      names.push_back(checked.figures().labels[label].name);
  } else if (!checked.tree.queues.empty()) {
    for (const LabelSettings& settings : checked.tree[kRootQueue].labels) names.push_back(settings.label);
  }
  return names.empty() ? std::vector<std::string>{""} : names;
}

void write_trees(PageWriter& out, const commands::ReportResult& report) {
  write_array(out.key("labels"), labels_of(report));
  if (!report.checked.tree.queues.empty()) write_tree(out, "tree", report.checked);
  if (report.change) write_tree(out, "before", report.change->before);
}

void write_sheet(PageWriter& out, const commands::ReportResult& report, const std::string& label,
                 Derivations derivations) {
  const Checked& checked = report.checked;
  out.begin_object().field("label", label).key("rows");
  write_rows(out, checked, label);
  if (report.change) {
    out.key("before");
    write_rows(out, report.change->before, label);
  }
  if (const std::optional<LabelId> id = label_in(checked, label);
      id && derivations == Derivations::kOfAllQueues) {
    LabelExplainer explainer(checked, *id);
    out.key("derivations").begin_array();
    for (std::size_t queue = 0; queue < checked.tree.queues.size(); ++queue)
      write_explanations(out, explainer.explain(id_at<QueueId>(queue)));
    out.end_array();
  }
  out.end_object();
}

void write_limits(PageWriter& out, const Checked& checked) {
  out.begin_array();
  for (std::size_t queue = 0; queue < checked.tree.queues.size(); ++queue)
    write_explanations(out, explain_limits(checked, id_at<QueueId>(queue)));
  out.end_array();
}

void write_explanations(PageWriter& out, const std::vector<Explanation>& explanations) {
  out.begin_array();
  for (const Explanation& explanation : explanations) {
    out.begin_array().value(printable(explanation.figure)).value(printable(explanation.value));
    for (const std::string& step : explanation.steps) out.value(printable(step));
    out.end_array();
  }
  out.end_array();
}

}  // namespace capsched::render
