#include "commands/tune.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "analysis/diff/gates.hpp"
#include "analysis/edit/xml_edit.hpp"
#include "commands/edit_target.hpp"
#include "commands/policy_gate.hpp"
#include "commands/workload_input.hpp"
#include "core/diagnostic_list.hpp"

namespace capsched::commands {
namespace {

namespace fs = std::filesystem;

constexpr double kMostEffort = 1'000;

void check_request(const TuneRequest& request, const policy::Policy& policy) {
  if (request.run.workload.empty())
    refuse_request("--workload is required", "give a ResourceManager's log, or a workload file");
  if (!(request.effort > 0 && request.effort <= kMostEffort))
    refuse_request("--effort must be above 0, and at most 1000");
  if (request.fewest_nodes && policy.goals.empty())
    refuse_request("--fewest-nodes needs goals to meet", "give --policy FILE, with goals");
  if (!request.options.base.empty())
    refuse_request("tune takes no --base", "name a whole configuration folder");
}

void refuse_reloads(const sim::Workload& workload) {
  for (const sim::Event& event : workload.events) {
    if (!event.reload.empty())
      refuse_request("this reload would replace each configuration that tune tries", "remove it",
                     {workload.file, event.line});
  }
}

std::string site_file_of(const EditTarget& target) {
  const std::string file = (fs::path(target.folder) / "yarn-site.xml").lexically_normal();
  return !target.folder.empty() && target.environment.files->is_regular(file) ? file : "";
}

/// The edited files, by their paths in CONF. It makes sure that Hadoop would see the settings, and nothing
/// else.
std::pair<std::map<std::string, std::string>, SharedConfiguration> edit_files(
    const tuning::Problem& problem, const tuning::Settings& settings, const EditTarget& target,
    const Session& session) {
  std::map<std::string, std::vector<edit::Edit>> edits{
      {problem.given.tree.configuration->scheduler_file, {}}};
  std::vector<edit::Edit> all;
  for (const auto& [key, value] : settings)
    all.push_back(edits[problem.file_for(key)].emplace_back(edit::Edit{key, value}));
  std::map<std::string, std::string> edited;
  std::map<std::string, std::string> as_read;
  for (const auto& [path, bytes] : session.sources()) as_read[path] = *bytes;
  for (const auto& [file, of_file] : edits)
    as_read[file] = edited[file] =
        of_file.empty() ? as_read.at(file) : edit::edit_xml(as_read.at(file), file, of_file).bytes;
  EditTarget after = target;
  after.environment.files = memory_files(as_read);
  SharedConfiguration files = after.with(edited.at(target.file));
  edit::check_effect(*problem.given.tree.configuration, *files, all);
  return {std::move(edited), std::move(files)};
}

/// A file that is named alone takes along what it includes.
std::map<std::string, std::string> folder_of(std::map<std::string, std::string> edited,
                                             const EditTarget& target, const Configuration& given,
                                             const Session& session) {
  const Sources sources = session.sources();
  std::set<std::string> needed{given.rule_file.path};
  for (const Property& property : given.properties.history()) needed.emplace(property.file);
  for (const std::string& path : needed) {
    if (target.folder.empty() && sources.contains(path)) edited.try_emplace(path, *sources.at(path));
  }
  std::map<std::string, std::string> files;
  for (auto& [path, bytes] : edited) {
    const fs::path folder = fs::path(target.file).parent_path();
    const std::string relative = fs::path(path).lexically_normal().lexically_relative(
        folder.empty() ? "." : folder.lexically_normal());
    if (path == target.file) {
      files["capacity-scheduler.xml"] = std::move(bytes);
    } else if (!relative.empty() && !relative.starts_with("..")) {
      files[relative] = std::move(bytes);
    }
  }
  return files;
}

}  // namespace

TuneResult run_tune(const TuneRequest& request, Session& session) {
  WorkloadInput input(request.run, offline_inputs_of(request.options, session));
  const Inputs& inputs = input.inputs();
  PolicyGate gate(inputs);
  check_request(request, gate.policy());
  const EditTarget target = read_edit_target(inputs, "tune");
  Checked given = inputs.check(inputs.start(target.with(target.bytes)));
  if (!given.accepted()) return {inputs.verdict_on(given.diagnostics)};
  require_cluster(given);
  const Diagnostics known = given.diagnostics;
  Load load = input.load_for(given);
  refuse_reloads(load.workload);

  const Io& io = session.io();
  Tuned tuned{.before = given.tree.configuration,
              .policy = gate.policy(),
              .scheduler = choose_scheduler(request.run.scheduler, given.tree, load.workload),
              .log = std::move(load.log)};
  tuning::Problem problem{given,
                          gate.policy(),
                          load.workload,
                          site_file_of(target),
                          tuned.scheduler.kind,
                          read_until(request.run.until),
                          request.run.seed,
                          request.effort,
                          request.fewest_nodes,
                          std::max(request.jobs, 1U)};
  if (io.catch_interrupt) problem.is_stopped = io.catch_interrupt();
  if (io.start_progress) problem.on_progress = io.start_progress();
  tuned.tuning = tuning::tune(problem);
  problem.on_progress = {};

  auto [edited, files] = edit_files(problem, tuned.tuning.settings, target, session);
  tuned.files = folder_of(edited, target, *tuned.before, session);
  // Diagnostics are about the tuned files, under the names of the given ones.
  for (auto& [path, bytes] : edited) session.replace_source(path, std::move(bytes));
  Checked after = inputs.check(inputs.start(files));
  diff::demote_known_warnings(after.diagnostics, known);
  gate.judge_rules(after);
  after.diagnostics.insert(after.diagnostics.end(), given.diagnostics.begin() + std::ssize(known),
                           given.diagnostics.end());
  std::erase_if(after.diagnostics, [](const Diagnostic& found) {
    return found.code == code::kNodesLeftOut;
  });  // the run has those
  append(after.diagnostics, tuned.tuning.diagnostics);
  for (const tuning::GoalReport& goal : tuned.tuning.goals) {
    if (goal.holds) continue;
    const policy::Figure& today = goal.on_workload.after;
    const bool is_late = goal.mean.after > (goal.target.deadlines.empty() ? goal.target.goal.limit : 0);
    if (!today.is_met()) {
      gate.add_miss(goal.target, today, load.workload, "");
    } else {
      gate.add_miss(goal.target, {goal.mean.after, 1, is_late ? 0U : 1U, today.worst}, load.workload,
                    is_late ? ", on average over the unseen days" : ", on some of the unseen days");
    }
  }
  inputs.settle(after.diagnostics);
  Verdict verdict = gate.apply_to(inputs.verdict_on(std::move(after.diagnostics)));
  if (verdict.policy) verdict.policy->unjudged_goals = 0;
  verdict.passed &= tuned.tuning.unseen_days > 0;
  return {std::move(verdict), std::move(tuned)};
}

}  // namespace capsched::commands
