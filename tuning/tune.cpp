#include "tuning/tune.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/input_error.hpp"
#include "tuning/loss.hpp"
#include "tuning/sizing.hpp"

namespace capsched::tuning {
namespace {

class Tuner {
 public:
  explicit Tuner(const Problem& problem)
      : problem_(problem), subjects_(problem), trials_(problem, subjects_, problem.given.cluster.value()) {}

  Tuning run() && {
    try {
      const Schedule schedule(trials_);
      const Sizing sizing(problem_, subjects_, schedule);
      made_.nodes = sizing.nodes();
      made_.search_days = static_cast<int>(schedule.review.size());
      search(trials_, schedule, made_.settings);
      made_.changes = review(trials_, schedule, made_.settings);
      report(schedule);
      count_nodes(sizing, schedule);
    } catch (const Stopped&) {
      if (trials_.given().days.empty())
        throw InputError(code::kBadInput, {},
                         "stopped before the workload had been played once, so nothing was written");
      made_.was_stopped = true;
      if (made_.unseen_days == 0) {
        made_.changes = changes_in(made_.settings, problem_.given.tree);
        describe(trials_.all().at(made_.settings), {0});
      }
    }
    made_.candidates = std::ranges::count_if(
        trials_.all(), [](const auto& one) { return !one.first.empty() && !one.second.days.empty(); });
    return std::move(made_);
  }

 private:
  void report(const Schedule& schedule) {
    if (problem_.on_progress) problem_.on_progress("playing the days that the search has not seen");
    Days days = schedule.unseen;
    days.push_back(0);
    if (!trials_.play(made_.settings, days).is_admissible) {
      made_.settings.clear();
      made_.changes.clear();
    }
    made_.unseen_days = static_cast<int>(schedule.unseen.size());
    describe(trials_.all().at(made_.settings), schedule.unseen);
    for (std::size_t target = 0; target < made_.goals.size(); ++target) {
      if (!made_.goals[target].holds) find_conflicts(target, schedule.search);
    }
  }

  void describe(const Trial& tuned, const Days& days) {
    const auto means = [&](const auto& figure) {
      const auto mean = [&](const Trial& trial) {
        return std::llround(std::min(mean_over(trial, days, figure), 0x1p61));
      };
      return BeforeAndAfter<std::int64_t>{mean(trials_.given()), mean(tuned)};
    };
    made_.goals.clear();
    for (std::size_t at = 0; at < subjects_.targets.size(); ++at) {
      const auto days_met = [&](const Trial& trial) {
        return static_cast<int>(
            std::ranges::count_if(days, [&](Day day) { return trial.days.at(day).goals[at].is_met(); }));
      };
      made_.goals.push_back({subjects_.targets[at],
                             {trials_.given().days.at(0).goals[at], tuned.days.at(0).goals[at]},
                             means([&](const Played& day) { return day.goals[at].value; }),
                             {days_met(trials_.given()), days_met(tuned)},
                             holds(at, tuned, days)});
    }
    made_.leaves.clear();
    for (std::size_t at = 0; at < subjects_.leaves.size(); ++at)
      made_.leaves.push_back({subjects_.leaves[at],
                              means([&](const Played& day) { return day.leaves[at].turnaround; }),
                              harm_to(at, tuned, trials_, days) > 0});
    made_.diagnostics = tuned.days.at(0).diagnostics;
    made_.waited = means([](const Played& day) { return day.waited; });
    made_.preemptions = means([](const Played& day) { return day.preemptions; });
  }

  /// From the candidates that have been played. One day could meet a goal by chance, so all of a candidate's
  /// count.
  void find_conflicts(std::size_t target, const Days& search_days) {
    GoalReport& goal = made_.goals[target];
    for (const auto& [settings, trial] : trials_.all()) {
      Days days = search_days;
      std::erase_if(days, [&trial = trial](Day day) { return !trial.days.contains(day); });
      if (!trial.is_admissible || days.empty() || days.front() != 0) continue;
      if (const policy::Figure& figure = trial.days.at(0).goals[target]; figure.unfinished == 0)
        goal.nearest = std::min(goal.nearest.value_or(figure.value), figure.value);
      if (!holds(target, trial, days)) continue;
      std::vector<std::size_t> missed;
      for (std::size_t other = 0; other < made_.goals.size(); ++other) {
        if (made_.goals[other].holds && !holds(other, trial, days)) missed.push_back(other);
      }
      // One that missed none of those was passed over for its other days, or for its harm.
      const auto rank = [](const auto& list) {
        return list.empty() ? std::numeric_limits<std::size_t>::max() : list.size();
      };
      if (!std::exchange(goal.was_met, true) || rank(missed) < rank(goal.conflicts))
        goal.conflicts = std::move(missed);
    }
  }

  void count_nodes(const Sizing& sizing, const Schedule& schedule) {
    if (made_.meets_goals() && !problem_.seeks_fewest_nodes) return;
    std::optional<std::size_t>& fewest = made_.fewest_nodes.after;
    fewest = sizing.fewest_for(made_.settings, made_.meets_goals() ? 0 : sizing.nodes() + 1);
    made_.sought_nodes.after = true;
    if (!problem_.seeks_fewest_nodes) return;
    made_.fewest_nodes.before = sizing.fewest_for({});
    made_.sought_nodes.before = true;
    if (!fewest) return;

    // Settings for a smaller cluster are taken only if they also do on the given one.
    Settings leaner = made_.settings;
    const std::size_t fewer = sizing.shrink(leaner, *fewest);
    if (fewer == *fewest) return;
    Trials on_fewer(problem_, subjects_, sizing.cluster_of(fewer));
    Settings shorter = leaner;
    std::vector<Change> changes = review(on_fewer, schedule, shorter);
    if (sizing.will_do(shorter, fewer)) {
      leaner = std::move(shorter);
    } else {
      changes = benefits_of(on_fewer, schedule, leaner);
    }
    Days days = schedule.unseen;
    days.push_back(0);
    const Trial& on_given = trials_.play(leaner, days);
    if (!on_given.is_admissible || (made_.meets_goals() && !meets_all(on_given, schedule.unseen))) return;
    fewest = fewer;
    made_.settings = std::move(leaner);
    made_.changes = std::move(changes);
    made_.is_for_fewest_nodes = true;
    report(schedule);
  }

  const Problem& problem_;
  Subjects subjects_;
  Trials trials_;
  Tuning made_;
};

}  // namespace

bool Tuning::meets_goals() const { return std::ranges::all_of(goals, &GoalReport::holds); }

Tuning tune(const Problem& problem) { return Tuner(problem).run(); }

}  // namespace capsched::tuning
