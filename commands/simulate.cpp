#include "commands/simulate.hpp"

#include <tuple>

#include "commands/inputs.hpp"
#include "simulator/saturation.hpp"

namespace capsched::commands {
namespace {

void check_request(const SimulateRequest& request) {
  if (!request.saturate && request.workload.empty())
    refuse_request("--workload is required", "give --workload FILE, or --saturate");
  if (request.saturate &&
      (!(request.workload + request.until + request.compare).empty() || request.timeline != nullptr))
    refuse_request("--saturate takes no --workload, --until, --compare or --timeline");
}

std::vector<SaturatedLeaf> saturate_label(std::size_t label, const QueueTree& tree, const Cluster& cluster) {
  const std::string& name = cluster.labels[label].name;
  std::vector<QueueId> leaves;
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    const Queue& queue = tree.queues[at];
    if (queue.is_leaf() && !queue.shadowed && queue.can_access(name)) leaves.push_back(id_at<QueueId>(at));
  }
  sim::Saturation saturation(tree, cluster, id_at<LabelId>(label));
  const std::vector<Resources> all_busy = saturation.fill(leaves, SaturatedLeaf::kManyUsers);
  const std::vector<Resources> one_in_each = saturation.fill(leaves, 1);
  std::vector<SaturatedLeaf> saturated;
  saturated.reserve(leaves.size());
  for (std::size_t at = 0; at < leaves.size(); ++at) {
    const auto alone = [&](int users) { return saturation.fill({&leaves[at], 1}, users).front(); };
    saturated.push_back(
        {leaves[at], alone(SaturatedLeaf::kManyUsers), alone(1), all_busy[at], one_in_each[at]});
  }
  return saturated;
}

Saturation saturate(const Checked& checked) {
  Saturation saturation{checked};
  saturation.by_label.resize(checked.figures().cluster_labels);
  for (std::size_t label = 0; label < saturation.by_label.size(); ++label) {
    if (!checked.figures().labels[label].total.is_zero())
      saturation.by_label[label] = saturate_label(label, checked.tree, require_cluster(checked));
  }
  return saturation;
}

}  // namespace

SimulateResult run_simulate(const SimulateRequest& request, Session& session) {
  const Inputs inputs = inputs_of(request.options, session);
  const Options& options = inputs.options;
  const std::optional<Millis> until = read_until(request.until);
  check_request(request);
  Checked checked = inputs.load();
  if (!checked.accepted()) return {verdict_on(checked.diagnostics, options)};
  std::ignore = require_cluster(checked);
  if (request.saturate) return {verdict_on(checked.diagnostics, options), saturate(checked)};

  std::optional<Checked> other;
  if (!request.compare.empty()) {
    other = inputs.for_conf(request.compare).load();
    if (!other->accepted()) return {verdict_on(other->diagnostics, options)};
  }
  auto document = inputs.read_workload_document(request.workload);
  sim::Workload workload = workload_for(checked, *document);
  if (!other) document.reset();  // it may be far larger than the run

  SimulateResult result;
  sim::RunOptions observed{.until = until};
  if (UsageObserver* timeline = request.timeline) {
    timeline->begin(checked.tree.settings.types);
    observed.on_usage = [timeline](const sim::UsageChange& change) { timeline->add(change); };
  }
  result.run = play(std::move(checked), std::move(workload), observed, inputs);
  if (request.timeline != nullptr) request.timeline->end();
  result.verdict = verdict_on(result.run->checked.diagnostics, options);
  if (!other) return result;

  result.other = play(*other, workload_for(*other, *document), {.until = until}, inputs);
  result.verdict.passed &= verdict_on(result.other->checked.diagnostics, options).passed;
  return result;
}

}  // namespace capsched::commands
