#include "commands/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/diagnostic_list.hpp"
#include "core/text.hpp"

namespace capsched::commands {

void RunRequest::require_workload_for_its_options() const {
  if (!workload.empty()) return;
  if (!until.empty()) refuse_request("--until needs --workload");
  if (shapes_a_workload() || !scheduler.empty())
    refuse_request("--scheduler, --from, --to, --scale and --renamed need --workload");
}

double Run::utilisation(std::size_t type) const {
  double used = 0;
  for (const sim::Usage& usage : outcome.queues.front().usage)
    used += static_cast<double>(usage.average[type]);
  const auto total = static_cast<double>(outcome.average_total[type]);
  return total > 0 ? used / total : 0;
}

std::vector<std::string> Run::starved_queues() const {
  const QueueTree& tree = checked.tree;
  const std::size_t counted = tree.settings.calculator.counted();
  std::vector<std::string> paths;
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    const sim::QueueOutcome& queue = outcome.queues[at];
    if (!tree.queues[at].is_leaf() || queue.waiting == 0) continue;
    bool served = false;
    for (std::size_t label = 0; label < queue.usage.size(); ++label) {
      const Resources& used = queue.usage[label].current;
      const Resources& min = outcome.resolution.at(id_at<QueueId>(at), id_at<LabelId>(label)).min;
      for (std::size_t type = 0; type < counted; ++type)
        served = served || (used[type] > 0 && used[type] >= min[type]);
    }
    if (!served) paths.push_back(tree.queues[at].path);
  }
  return paths;
}

std::int64_t Run::apps_in(sim::AppState state) const {
  return std::ranges::count(outcome.apps, state, &sim::AppOutcome::state);
}

bool is_named_like_a_log(const std::string& path, const FileSource& files) {
  const std::string name = path.substr(path.rfind('/') + 1);
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  return files.is_regular(path) && !has(".xml") && !has(".json") &&
         (has(".log") || has(".out") || has(".gz"));
}

std::optional<Millis> read_until(const std::string& typed) {
  return typed.empty() ? std::nullopt : std::optional(read_duration("--until", typed));
}

const Cluster& require_cluster(const Checked& checked) {
  if (checked.cluster) return *checked.cluster;
  refuse_request("a simulation needs a cluster", "give --cluster FILE, or nodes such as --nodes 40x256Gi/64");
}

sim::SchedulerChoice choose_scheduler(std::string_view typed, const QueueTree& tree,
                                      const sim::Workload& workload) {
  if (typed.empty()) return sim::default_scheduler(tree, workload);
  for (const sim::SchedulerKind kind : {sim::SchedulerKind::kStock, sim::SchedulerKind::kCapsched}) {
    if (typed == name_of(kind)) return {kind, "--scheduler asks for it"};
  }
  refuse_request(fmt::format("--scheduler {} is no scheduler", quote(typed)), "write stock or capsched");
}

Run play(Checked checked, sim::Workload workload, const RunRequest& request, const Inputs& inputs,
         sim::RunOptions how) {
  sim::SchedulerChoice scheduler = choose_scheduler(request.scheduler, checked.tree, workload);
  how.scheduler = scheduler.kind;
  how.until = read_until(request.until);
  how.seed = request.seed;
  const Session& session = inputs.session;
  session.log("read " + count_of(std::ssize(workload.apps), "application"));
  if (session.io().start_progress) {
    how.on_progress = [show = session.io().start_progress()](Millis now, std::int64_t allocations) {
      show(fmt::format("simulating: at {}, {} placed", describe_duration(now),
                       count_of(allocations, "container")));
    };
  }
  how.on_cluster_change = [&session](Millis now, const std::string& change) {
    session.log(fmt::format("at {} ms: {}", now, change));
  };
  sim::Outcome outcome = sim::simulate(checked.tree, require_cluster(checked), workload, how);
  session.log("placed " + count_of(outcome.allocations, "container"));

  if (outcome.changed_tree) {
    checked.tree = *outcome.changed_tree;
    checked.resolution = outcome.resolution;
  }
  // The run reports the nodes that are left out at its end.
  std::erase_if(checked.diagnostics,
                [](const Diagnostic& found) { return found.code == code::kNodesLeftOut; });
  append(checked.diagnostics, outcome.diagnostics);
  inputs.settle(checked.diagnostics);
  return {std::move(checked), std::move(workload), std::move(outcome), std::move(scheduler.why)};
}

}  // namespace capsched::commands
