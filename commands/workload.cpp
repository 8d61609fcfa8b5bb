#include "commands/workload.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/inputs.hpp"
#include "commands/logged_workload.hpp"
#include "core/diagnostic_list.hpp"
#include "core/limits.hpp"
#include "simulator/inference/inferred_files.hpp"
#include "simulator/inference/logged_cluster.hpp"
#include "simulator/logs/workload_source.hpp"
#include "simulator/shaping/anonymity.hpp"

namespace capsched::commands {
namespace {

sim::ClusterHistory read_logs(const std::vector<std::string>& paths, const FileSource& files) {
  if (paths.empty() || std::ranges::any_of(paths, rest::is_url))
    refuse_request("a workload is inferred from a ResourceManager's log",
                   "name its files, their folder, or -");
  sim::WorkloadSource source = sim::read_workload_source(paths, files);
  if (auto* history = std::get_if<sim::ClusterHistory>(&source)) return std::move(*history);
  refuse_request(
      "this is not a ResourceManager's log",
      "its name is like hadoop-yarn-resourcemanager-HOST.log; capsched simulate reads JSON workloads",
      {display_name(paths.front())});
}

/// A value follows each comma and each opening bracket.
void require_readable(const std::string& text) {
  const auto values = std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; });
  if (text.size() <= limits::kFileBytes && static_cast<std::size_t>(values) < limits::kJsonValues) return;
  throw InputError(code::kLimitExceeded, {},
                   fmt::format("the workload would have {} MiB, which is more than can be read back",
                               text.size() / limits::kMiB + 1),
                   "pick a part of the log with --from and --to, or give the log to capsched simulate");
}

}  // namespace

WorkloadResult run_workload(const WorkloadRequest& request, Session& session) {
  const Inputs inputs{request.options, session};
  const std::vector<sim::Scale> scales = request.load.scales();
  const sim::ClusterHistory history = read_logs(request.logs, inputs.files());
  const ResourceTypes types = sim::logged_types(history);
  Cluster cluster = request.with_cluster ? nodes_of(history, types, request.load) : Cluster();
  LoggedWorkload logged = logged_workload(history, types, request.load, request.with_cluster);
  sim::Workload& workload = logged.inference.workload;
  if (!scales.empty()) {
    std::vector<std::string> queues;
    for (const sim::Application& app : workload.apps) queues.push_back(app.queue);
    sim::scale_load(scales, queues, workload);
  }
  if (request.anonymize || request.anonymize_queues)
    append(logged.diagnostics, sim::anonymize(workload, cluster, request.anonymize_queues));

  inputs.settle(logged.diagnostics);
  WorkloadResult result{inputs.verdict_on(std::move(logged.diagnostics)), std::move(logged.summary),
                        sim::workload_text(workload, types)};
  require_readable(result.workload);
  if (request.with_cluster) result.cluster = sim::cluster_text(cluster, types);
  result.apps = std::ssize(workload.apps);
  for (const sim::Application& app : workload.apps) result.requests += std::ssize(app.requests);
  return result;
}

}  // namespace capsched::commands
