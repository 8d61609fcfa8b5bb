#include "tuning/review.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "tuning/draft.hpp"
#include "tuning/loss.hpp"

namespace capsched::tuning {
namespace {

/// A name that the keys of one change share.
std::string group_of(const std::string& key, const std::string& value, const QueueTree& tree) {
  const bool is_weight = value.find_first_of("%=") == std::string::npos && value.ends_with('w');
  if (!key.ends_with(".capacity") || is_weight) return key;
  const std::string_view typed = short_key(key);
  const std::size_t labelled = typed.find("." + std::string(name_of(Key::kAccessibleLabels)) + ".");
  const std::size_t end = std::min(labelled, typed.rfind('.'));
  const Queue* queue = tree.at_path(std::string(typed.substr(0, end)));
  if (queue == nullptr) return key;
  // An amount is handed down through the tree.
  const bool is_amount = value.starts_with('[') && value.find('%') == std::string::npos;
  return tree[is_amount ? kRootQueue : queue->parent].key("*").append(typed.substr(end));
}

Settings without(Settings settings, const Change& change) {
  for (const std::string& key : change.keys) settings.erase(key);
  return settings;
}

Benefit benefit_of(const Trial& with, const Trial& lacking, const Trials& trials, const Days& days) {
  if (!lacking.is_admissible) return {Benefit::Kind::kNeeded};
  const Loss own = loss_of(with, trials, days);
  const Loss other = loss_of(lacking, trials, days);
  if (other.of_rules > own.of_rules) {
    const auto is_new = [&](const policy::Violation& one) {
      return std::ranges::count(with.violations, one.rule, &policy::Violation::rule) == 0;
    };
    const auto broken = std::ranges::find_if(lacking.violations, is_new);
    return {Benefit::Kind::kRule,
            (broken == lacking.violations.end() ? lacking.violations.begin() : broken)->rule};
  }
  const auto compare = [&](Benefit::Kind kind, std::size_t of, const auto& figure) {
    return Benefit{kind, of, mean_over(with, days, figure), mean_over(lacking, days, figure)};
  };
  const std::size_t goals = trials.subjects().targets.size();
  const auto benefit_to = [&](std::size_t at) {
    if (at < goals)
      return compare(Benefit::Kind::kGoal, at, [&](const Played& day) { return day.goals[at].value; });
    return compare(Benefit::Kind::kLeaf, at - goals,
                   [&](const Played& day) { return day.leaves[at - goals].turnaround; });
  };
  // A loss also falls when a figure only gets steadier, which its mean would not show.
  const auto gain_to = [&](std::size_t at) {
    const Benefit benefit = benefit_to(at);
    return std::pair(benefit.with < benefit.without, other.of_subject[at] - own.of_subject[at]);
  };
  std::size_t most = 0;
  for (std::size_t at = 1; at < own.of_subject.size(); ++at) {
    if (gain_to(at) > gain_to(most)) most = at;
  }
  const Benefit waiting = compare(Benefit::Kind::kWaiting, 0, [](const Played& day) { return day.waited; });
  return goals == 0 && waiting.with < waiting.without ? waiting : benefit_to(most);
}

class Review {
 public:
  Review(Trials& trials, const Schedule& schedule, Settings& best)
      : trials_(trials),
        schedule_(schedule),
        days_(schedule.review),
        end_(trials.work() + schedule.review_work),
        best_(best) {}

  std::vector<Change> run() {
    while (true) {
      if (trials_.problem().on_progress)
        trials_.problem().on_progress("finding what each of " + count_of(std::ssize(best_), "key") + " buys");
      // It may fail only on a day that the search has not seen.
      if (!trials_.play(best_, days_).is_admissible) best_.clear();
      std::vector<Change> changes = benefits_of(trials_, schedule_, best_);
      loss_ = loss_of(trials_.all().at(best_), trials_, days_).total;
      std::multimap<double, const Change*> idle;
      for (const Change& change : changes) {
        const double loss = loss_of(trials_.all().at(without(best_, change)), trials_, days_).total;
        if (loss <= loss_) idle.emplace(loss, &change);
      }
      if (drop(idle)) {
        if (trials_.work() < end_ || best_.size() < kFewKeys) continue;
        std::erase_if(changes, [&](const Change& change) { return !best_.contains(change.keys.front()); });
        return changes;
      }
      if (!try_shorter({Settings()}) &&
          (trials_.work() >= end_ || !try_shorter(with_fewer_siblings(changes))))
        return changes;
    }
  }

 private:
  /// So few are reviewed to the end, whatever work that takes.
  static constexpr std::size_t kFewKeys = 6;

  /// Each alone is not missed, but two may stand in for each other. So it tries all, then ever fewer.
  bool drop(const std::multimap<double, const Change*>& idle) {
    std::vector<Settings> shorter;
    for (std::size_t count = idle.size(); count > 0; count /= 2) {
      Settings& settings = shorter.emplace_back(best_);
      for (auto next = idle.begin(); next != std::next(idle.begin(), static_cast<std::ptrdiff_t>(count));
           ++next)
        settings = without(std::move(settings), *next->second);
    }
    return try_shorter(shorter);
  }

  /// Where three siblings have changed, two may do.
  [[nodiscard]] std::vector<Settings> with_fewer_siblings(const std::vector<Change>& changes) const {
    std::vector<Settings> shorter;
    for (const Change& change : changes) {
      for (std::size_t at = 0; at < change.keys.size() && change.keys.size() > 2; ++at) {
        Draft draft(trials_.problem(), best_);
        if (draft.hand_back(change.keys[at], change.keys[(at + 1) % change.keys.size()]))
          shorter.push_back(draft.settings());
      }
    }
    return shorter;
  }

  bool try_shorter(const std::vector<Settings>& shorter) {
    bool is_taken = false;
    for (const Trial* trial : trials_.play(shorter, days_)) {
      const double loss = loss_of(*trial, trials_, days_).total;
      if (loss > loss_ || trial->settings == best_) continue;
      loss_ = loss;
      best_ = trial->settings;
      is_taken = true;
    }
    return is_taken;
  }

  Trials& trials_;
  const Schedule& schedule_;
  const Days& days_;
  std::int64_t end_;
  Settings& best_;
  double loss_ = 0;  ///< of that
};

}  // namespace

std::vector<Change> changes_in(const Settings& settings, const QueueTree& tree) {
  std::map<std::string, Change> groups;
  for (const auto& [key, value] : settings) groups[group_of(key, value, tree)].keys.push_back(key);
  std::vector<Change> changes;
  changes.reserve(groups.size());
  for (auto& [name, change] : groups) changes.push_back(std::move(change));
  return changes;
}

std::vector<Change> benefits_of(Trials& trials, const Schedule& schedule, const Settings& settings) {
  std::vector<Change> changes = changes_in(settings, trials.problem().given.tree);
  std::vector<Settings> shorter{settings};
  for (const Change& change : changes) shorter.push_back(without(settings, change));
  const std::vector<const Trial*> played = trials.play(shorter, schedule.review);
  for (std::size_t at = 0; at < changes.size() && played.front()->is_admissible; ++at)
    changes[at].benefit = benefit_of(*played.front(), *played[at + 1], trials, schedule.review);
  return changes;
}

std::vector<Change> review(Trials& trials, const Schedule& schedule, Settings& best) {
  return Review(trials, schedule, best).run();
}

}  // namespace capsched::tuning
