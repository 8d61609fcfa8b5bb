#include "commands/simulate.hpp"

#include <fmt/core.h>

#include "commands/policy_gate.hpp"
#include "commands/workload_input.hpp"
#include "core/text.hpp"
#include "simulator/saturation.hpp"

namespace capsched::commands {
namespace {

constexpr std::string_view kBoth = "both";

void check_request(const SimulateRequest& request) {
  const RunRequest& run = request.run;
  if (!request.saturate && run.workload.empty())
    refuse_request("--workload is required", "give --workload FILE, or --saturate");
  if (request.saturate &&
      (!run.workload.empty() || !(run.until + request.compare).empty() || request.start_timeline))
    refuse_request("--saturate takes no --workload, --until, --compare or --timeline");
  if (request.saturate && (run.shapes_a_workload() || !request.app.empty()))
    refuse_request("--app, --from, --to, --scale and --renamed need --workload");
  if (run.scheduler == kBoth && !request.compare.empty())
    refuse_request("--scheduler both and --compare cannot be used together", "compare one thing at a time");
}

/// The --scheduler of the first run or of the second.
std::string scheduler_of(const SimulateRequest& request, bool is_second) {
  if (request.run.scheduler != kBoth) return request.run.scheduler;
  return std::string(name_of(is_second ? sim::SchedulerKind::kCapsched : sim::SchedulerKind::kStock));
}

/// By its name or its id. A name that a log repeats has the id after it, in brackets.
std::size_t find_app(const std::string& wanted, const sim::Workload& workload) {
  std::vector<std::size_t> found;
  std::vector<std::string_view> names;
  std::vector<std::string> alike;
  for (std::size_t at = 0; at < workload.apps.size(); ++at) {
    const sim::Application& app = workload.apps[at];
    names.emplace_back(app.name);
    if (app.name == wanted || app.id == wanted) found.push_back(at);
    if (app.name.find(wanted) != std::string::npos) alike.push_back(quote(app.name));
  }
  if (found.size() == 1) return found.front();
  if (!found.empty()) {
    refuse_request(fmt::format("--app {} is the name of {} applications", quote(wanted), found.size()),
                   "give each its own name", {workload.file, workload.apps[found[1]].line});
  }
  if (const auto meant = likely_meant(wanted, names); meant && alike.empty()) alike.push_back(quote(*meant));
  refuse_request(fmt::format("--app {} is the name or id of none of the {}", quote(wanted),
                             count_of(std::ssize(names), "application")),
                 alike.empty()       ? "--all lists them"
                 : alike.size() == 1 ? "did you mean " + alike.front() + "?"
                                     : "name one of " + list_of(alike, 4));
}

/// Whether a run is at the log's own load, under the scheduler that the configuration runs.
bool is_as_logged(const RunRequest& run, const Checked& checked, const Load& load) {
  return !load.unscaled && choose_scheduler(run.scheduler, checked.tree, load.workload).kind ==
                               sim::default_scheduler(checked.tree, load.workload).kind;
}

/// Makes such a run, only to check it.
sim::ReplayCheck check_apart(RunRequest run, const Checked& checked, const Load& load, const Inputs& inputs) {
  run.scheduler.clear();
  return sim::check_replay(load.logged,
                           play(checked, load.unscaled.value_or(load.workload), run, inputs).outcome);
}

void saturate_label(LabelId label, Saturation& result) {
  const Checked& checked = result.checked;
  const QueueTree& tree = checked.tree;
  const std::string& name = checked.cluster->labels[index_of(label)].name;
  std::vector<QueueId> leaves;
  for (std::size_t at = 0; at < tree.queues.size(); ++at) {
    const Queue& queue = tree.queues[at];
    if (queue.is_leaf() && !queue.shadowed && queue.can_access(name)) leaves.push_back(id_at<QueueId>(at));
  }
  sim::Saturation saturation(tree, *checked.cluster, label, result.scheduler.kind);
  const std::vector<Resources> all_busy = saturation.fill(leaves, SaturatedLeaf::kManyUsers);
  const std::vector<Resources> one_in_each = saturation.fill(leaves, 1);
  for (std::size_t at = 0; at < leaves.size(); ++at) {
    const auto alone = [&](int users) { return saturation.fill({&leaves[at], 1}, users).front(); };
    result.leaves.push_back(
        {leaves[at], label, alone(SaturatedLeaf::kManyUsers), alone(1), all_busy[at], one_in_each[at]});
  }
}

Saturation saturate(const Checked& checked, const std::string& scheduler) {
  Saturation saturation{.checked = checked, .scheduler = choose_scheduler(scheduler, checked.tree, {})};
  for (std::size_t label = 0; label < checked.figures().cluster_labels; ++label) {
    if (!checked.figures().labels[label].total.is_zero()) saturate_label(id_at<LabelId>(label), saturation);
  }
  return saturation;
}

}  // namespace

SimulateResult run_simulate(const SimulateRequest& request, Session& session) {
  WorkloadInput input(request.run, inputs_of(request.options, session));
  const Inputs& inputs = input.inputs();
  check_request(request);
  PolicyGate gate(inputs);
  Checked checked = inputs.load();
  if (!checked.accepted()) return {inputs.verdict_on(checked.diagnostics)};
  require_cluster(checked);
  SimulateResult result{.compares_schedulers = request.run.scheduler == kBoth};
  if (request.saturate) {
    gate.judge_rules(checked);
    result.verdict = gate.apply_to(inputs.verdict_on(checked.diagnostics));
    result.saturation = saturate(checked, scheduler_of(request, false));
    if (result.compares_schedulers) result.other_saturation = saturate(checked, scheduler_of(request, true));
    return result;
  }

  std::optional<Checked> other;
  if (result.compares_schedulers) other = checked;
  if (!request.compare.empty()) {
    other = inputs.for_conf(request.compare).load();
    if (!other->accepted()) return {inputs.verdict_on(other->diagnostics)};
  }
  Load load = input.load_for(checked);
  sim::Workload other_workload = other ? input.load_for(*other).workload : sim::Workload();
  input.forget();
  if (!request.app.empty()) result.app = find_app(request.app, load.workload);
  result.log = std::move(load.log);
  // The policy is for the configuration that is proposed, under the scheduler that its site runs.
  const bool judges_other =
      result.compares_schedulers
          ? sim::default_scheduler(checked.tree, load.workload).kind == sim::SchedulerKind::kCapsched
          : other.has_value();
  gate.judge_rules(judges_other ? *other : checked);
  const std::vector<policy::Target> targets =
      gate.targets_in(judges_other ? *other : checked, judges_other ? other_workload : load.workload);

  RunRequest side = request.run;
  side.scheduler = scheduler_of(request, false);
  const bool checks_itself = is_as_logged(side, checked, load);
  if (result.log && !checks_itself) result.check = check_apart(side, checked, load, inputs);
  sim::RunOptions observed{.followed_app = result.app};
  if (request.start_timeline) observed.on_usage = request.start_timeline(checked.tree.settings.types);
  result.run = play(std::move(checked), std::move(load.workload), side, inputs, observed);
  if (request.end_timeline) request.end_timeline();
  if (result.log && checks_itself) result.check = sim::check_replay(load.logged, result.run->outcome);
  result.verdict = inputs.verdict_on(result.run->checked.diagnostics);
  if (other) {
    side.scheduler = scheduler_of(request, true);
    result.other =
        play(std::move(*other), std::move(other_workload), side, inputs, {.followed_app = result.app});
    result.verdict.passed &= inputs.verdict_on(result.other->checked.diagnostics).passed;
  }
  gate.judge_goals(targets, judges_other ? *result.other : *result.run);
  if (result.other) gate.compare_with(judges_other ? *result.run : *result.other);
  result.verdict = gate.apply_to(std::move(result.verdict));
  result.judges_other = judges_other;
  return result;
}

}  // namespace capsched::commands
