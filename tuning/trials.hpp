// Judges candidates on one cluster, several at once, and remembers each run.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "policy/rules.hpp"
#include "tuning/days.hpp"
#include "tuning/played.hpp"

namespace capsched::tuning {

/// Thrown once Problem::is_stopped says so. What had been played before stays.
struct Stopped {};

struct Trial {
  Settings settings;
  /// Hadoop starts with it and takes it as a refresh. It has no new capacity warning, breaks no rule that the
  /// given files keep, and can be simulated.
  bool is_admissible = true;
  std::vector<policy::Violation> violations;
  std::map<Day, Played> days;
};

class Trials {
 public:
  /// Both must outlive it. Throws InputError as judge_rules() does.
  Trials(const Problem& problem, const Subjects& subjects, Cluster cluster);

  /// Plays each, and the given files, on those of the days that it lacks. The results are in the same order,
  /// and last as long as this. Throws InputError if the given files cannot be simulated.
  std::vector<const Trial*> play(std::span<const Settings> candidates, const Days& days);
  const Trial& play(const Settings& candidate, const Days& days) {
    return *play({&candidate, 1}, days).front();
  }
  /// Without the given files, so it has no loss_of().
  const Trial& play_alone(const Settings& candidate, const Days& days);
  /// Whether it is admissible as far as is known without a run.
  [[nodiscard]] bool admits(const Settings& candidate);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Subjects& subjects() const { return subjects_; }
  [[nodiscard]] const Trial& given() const { return trials_.at({}); }
  [[nodiscard]] const std::map<Settings, Trial>& all() const { return trials_; }
  /// The simulator's steps so far. Unlike time, they are the same on every machine.
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  struct Run;

  [[nodiscard]] Trial review(const Settings& settings) const;
  void simulate(Run& run) const;
  static void plan(Trial& trial, const Days& days, std::vector<Run>& runs);
  void play_all(std::vector<Run> runs);

  const Problem& problem_;
  const Subjects& subjects_;
  Cluster cluster_;
  LabelTotals totals_;
  LabelTotals given_totals_;      ///< of the cluster that the problem has
  std::int64_t given_steps_ = 0;  ///< of its longest run
  std::map<Settings, Trial> trials_;
  std::int64_t work_ = 0;
};

}  // namespace capsched::tuning
