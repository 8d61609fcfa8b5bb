#include "commands/simulate.hpp"

#include "commands/inputs.hpp"
#include "simulator/saturation.hpp"

namespace capsched::commands {
namespace {

void check_request(const SimulateRequest& request) {
  if (!request.saturate && request.workload.empty())
    refuse_request("--workload is required", "give --workload FILE, or --saturate");
  if (request.saturate &&
      (!(request.workload + request.until + request.compare).empty() || request.start_timeline))
    refuse_request("--saturate takes no --workload, --until, --compare or --timeline");
}

void saturate_label(LabelId label, const Checked& checked, std::vector<SaturatedLeaf>& saturated) {
  const QueueTree& tree = checked.tree;
  const std::string& name = checked.cluster->labels[index_of(label)].name;
  std::vector<QueueId> leaves;
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    const Queue& queue = tree.queues[at];
    if (queue.is_leaf() && !queue.shadowed && queue.can_access(name)) leaves.push_back(id_at<QueueId>(at));
  }
  sim::Saturation saturation(tree, *checked.cluster, label);
  const std::vector<Resources> all_busy = saturation.fill(leaves, SaturatedLeaf::kManyUsers);
  const std::vector<Resources> one_in_each = saturation.fill(leaves, 1);
  for (std::size_t at = 0; at < leaves.size(); ++at) {
    const auto alone = [&](int users) { return saturation.fill({&leaves[at], 1}, users).front(); };
    saturated.push_back(
        {leaves[at], label, alone(SaturatedLeaf::kManyUsers), alone(1), all_busy[at], one_in_each[at]});
  }
}

Saturation saturate(const Checked& checked) {
  Saturation saturation{checked};
  for (std::size_t label = 0; label < checked.figures().cluster_labels; ++label) {
    if (!checked.figures().labels[label].total.is_zero())
      saturate_label(id_at<LabelId>(label), checked, saturation.leaves);
  }
  return saturation;
}

}  // namespace

SimulateResult run_simulate(const SimulateRequest& request, Session& session) {
  const Inputs inputs = inputs_of(request.options, session);
  const std::optional<Millis> until = read_until(request.until);
  check_request(request);
  Checked checked = inputs.load();
  if (!checked.accepted()) return {inputs.verdict_on(checked.diagnostics)};
  require_cluster(checked);
  if (request.saturate) return {inputs.verdict_on(checked.diagnostics), saturate(checked)};

  std::optional<Checked> other;
  if (!request.compare.empty()) {
    other = inputs.for_conf(request.compare).load();
    if (!other->accepted()) return {inputs.verdict_on(other->diagnostics)};
  }
  auto document = inputs.read_workload_document(request.workload);
  sim::Workload workload = workload_for(checked, *document);
  if (!other) document.reset();  // it may be far larger than the run

  SimulateResult result;
  sim::RunOptions observed{.until = until};
  if (request.start_timeline) observed.on_usage = request.start_timeline(checked.tree.settings.types);
  result.run = play(std::move(checked), std::move(workload), observed, inputs);
  if (request.end_timeline) request.end_timeline();
  result.verdict = inputs.verdict_on(result.run->checked.diagnostics);
  if (!other) return result;

  result.other = play(*other, workload_for(*other, *document), {.until = until}, inputs);
  result.verdict.passed &= inputs.verdict_on(result.other->checked.diagnostics).passed;
  return result;
}

}  // namespace capsched::commands
