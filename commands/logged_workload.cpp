#include "commands/logged_workload.hpp"

#include "commands/options.hpp"
#include "core/diagnostic_list.hpp"
#include "simulator/inference/log_findings.hpp"
#include "simulator/inference/logged_cluster.hpp"

namespace capsched::commands {
namespace {

sim::Window window_in(const sim::ClusterHistory& history, const LoadOptions& load) {
  return load.window(sim::origin_of(history));
}

}  // namespace

Cluster nodes_of(const sim::ClusterHistory& history, const ResourceTypes& types, const LoadOptions& load) {
  if (sim::registered_nodes(history) == 0) {
    refuse_request(
        "the log has no registration of a node, so it does not say what the cluster is",
        "add the log in which the ResourceManager started, or simulate with --cluster FILE or --nodes",
        {history.files.front()});
  }
  return sim::logged_cluster(history, types, sim::origin_of(history) + window_in(history, load).from);
}

LoggedWorkload logged_workload(const sim::ClusterHistory& history, const ResourceTypes& types,
                               const LoadOptions& load, bool with_nodes) {
  const Millis origin = sim::origin_of(history);
  const sim::Window window = window_in(history, load);
  LoggedWorkload result{sim::infer(history, types, window)};
  const sim::Inference& inference = result.inference;
  load.require_apps(inference.workload, origin, history.apps.back().submitted - origin);
  if (with_nodes) result.inference.workload.events = sim::logged_events(history, origin, window);
  result.summary = {.files = history.files,
                    .start = history.start,
                    .end = history.end,
                    .applications = std::ssize(history.apps),
                    .nodes = sim::registered_nodes(history),
                    .set_aside = history.set_aside,
                    .assumptions = sim::assumptions_of(history, inference)};
  for (const sim::LoggedApplication& app : history.apps)
    result.summary.containers += std::ssize(app.containers);
  result.diagnostics = sim::log_findings(history, inference, types, with_nodes);
  append(result.diagnostics, sim::carried_note(inference.carried, inference.workload));
  return result;
}

}  // namespace capsched::commands
