#include "tuning/played.hpp"

#include <algorithm>
#include <map>

#include "simulator/shaping/moved_queues.hpp"
#include "simulator/shaping/scale.hpp"

namespace capsched::tuning {
namespace {

constexpr std::size_t kMostBlames = 8;

double lacked_for(const sim::AppOutcome& app) {
  double time = 0;
  for (const sim::Waited& waited : app.waited) time += static_cast<double>(waited.time);
  return time;
}

std::vector<Blame> blames_of(const std::vector<std::size_t>& apps, policy::Measure measure,
                             const Subjects& subjects, const sim::Outcome& outcome) {
  std::map<std::pair<std::size_t, sim::CauseId>, double> sums;
  double taken = 1;
  for (const std::size_t at : apps) {
    const sim::AppOutcome& app = outcome.apps[at];
    const std::optional<Millis> time = policy::time_of(app, measure);
    taken += time ? static_cast<double>(*time) : lacked_for(app);
    for (const auto& [cause, waited] : policy::waited_within(app, measure))
      sums[{subjects.leaf_of[at], cause}] += static_cast<double>(waited);
  }
  std::vector<Blame> blames;
  for (const auto& [place, time] : sums) {
    const sim::WaitingCause& cause = outcome[place.second];
    blames.push_back({place.first, cause.code, cause.key_is_of_remark ? "" : cause.key, cause.value,
                      cause.label, time / taken});
  }
  std::ranges::stable_sort(blames, std::greater(), &Blame::share);
  blames.resize(std::min(blames.size(), kMostBlames));
  return blames;
}

}  // namespace

Subjects::Subjects(const Problem& problem)
    : targets(policy::find_targets(problem.policy, problem.given.tree, problem.workload)) {
  const std::vector<std::string> paths = sim::landing_queues(problem.given.tree, problem.workload);
  std::map<std::string, std::size_t> positions;
  for (const std::string& path : paths) positions.try_emplace(path);
  for (auto& [path, position] : positions) {
    position = leaves.size();
    leaves.push_back({path});
  }
  double all = 1;
  for (std::size_t at = 0; at < paths.size(); ++at) {
    Leaf& leaf = leaves[leaf_of.emplace_back(positions.at(paths[at]))];
    leaf.apps.push_back(at);
    for (const sim::Request& request : problem.workload.apps[at].requests) {
      const double work = sim::container_time(request) * static_cast<double>(request.size[kMemory]);
      leaf.load += work;
      all += work;
    }
  }
  for (Leaf& leaf : leaves) leaf.load /= all;
  // A goal for some applications speaks for no leaf as a whole, and nor does one for a parent.
  for (const policy::Target& target : targets) {
    if (const auto found = positions.find(target.queue); found != positions.end() && target.goal.apps.empty())
      leaves[found->second].has_goal = true;
  }
}

Played::Played(const Subjects& subjects, const sim::Outcome& outcome)
    : preemptions(outcome.preemptions), diagnostics(outcome.diagnostics) {
  for (const policy::Target& target : subjects.targets) {
    goals.push_back(policy::measure(target, outcome));
    blames.push_back(
        blames_of(policy::deciding_apps(target, outcome), target.goal.measure, subjects, outcome));
  }
  for (const Leaf& leaf : subjects.leaves) {
    LeafFigures& figures = leaves.emplace_back();
    for (const std::size_t at : leaf.apps) {
      const sim::AppOutcome& app = outcome.apps[at];
      const std::optional<Millis> time = app.turnaround();
      figures.turnaround +=
          (time ? static_cast<double>(*time) : lacked_for(app)) / static_cast<double>(leaf.apps.size());
      figures.waited += lacked_for(app);
      figures.unfinished += time ? 0 : 1;
      if (!outcome.cut_short) figures.held += app.containers;
    }
    waited += figures.waited;
    blames.push_back(blames_of(leaf.apps, policy::Measure::kTurnaround, subjects, outcome));
  }
}

}  // namespace capsched::tuning
