// Each round tries the most promising moves on some of the days. The best few, and all that helped taken
// together, go on to the other days. Where many subjects need help, a candidate has a move for each of
// several.
#include "tuning/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "core/text.hpp"
#include "tuning/moves.hpp"

namespace capsched::tuning {
namespace {

/// A search makes up to so many runs, and stays within so many of the simulator's steps if that leaves
/// enough.
constexpr double kMostRuns = 1'600;
constexpr double kMostWork = 120e6;
constexpr double kFewestRuns = 60;
constexpr double kReviewShare = 0.2;
constexpr Day kFirstUnseenDay = 100;

constexpr std::size_t kCandidatesPerRound = 8;
constexpr std::size_t kFinalists = 2;
constexpr std::size_t kSubjectsPerMove = 6;
/// Each failure leaves this much of a move's promise.
constexpr double kPromiseAfterFailure = 0.3;
constexpr double kMostWeight = 8;
constexpr double kLeastGain = 0.003;
/// Below this loss a subject needs no help.
constexpr double kAtEase = 0.05;
/// Rounds without a gain: after the first number moves are drawn by lot and in pairs, and after the second a
/// descent ends.
constexpr int kRoundsBeforePairs = 2;
constexpr int kIdleRounds = 4;
/// A search ends after so many pairs of descents without a gain.
constexpr int kIdleDescents = 8;

struct Candidate {
  Settings settings;
  std::vector<const Move*> moves;
};

class Search {
 public:
  Search(Trials& trials, const Schedule& schedule, Settings& best)
      : trials_(trials),
        steering_(trials),
        days_(schedule.search),
        first_days_(days_from(0, static_cast<int>(days_.size() + 1) / 2)),
        start_(trials.work()),
        allowance_(schedule.search_work),
        best_(best),
        current_(best) {}

  void run() {
    if (!trials_.play(best_, days_).is_admissible) return;
    Weights weights(trials_.subjects().targets.size(), 1);
    for (int idle = 0; idle < kIdleDescents && work_left() > 0; ++idle) {
      const Settings before = best_;
      if (!weights.empty()) descend(weights, work_left() * 2 / 3);
      const Settings balanced = current_;
      // A goal that is out of reach draws that descent far away.
      if (plain_loss(current_).total > plain_loss(best_).total + 1) current_ = best_;
      descend({}, work_left());
      if (is_at_ease(plain_loss(best_))) return;
      if (best_ != before) idle = -1;
      const Loss loss = plain_loss(balanced);
      for (std::size_t target = 0; target < weights.size(); ++target)
        weights[target] =
            std::min(weights[target] * (1 + std::min(loss.of_subject[target], 1.0)), kMostWeight);
      current_ = idle % 2 == 0 || weights.empty() ? best_ : balanced;
      if (weights.empty()) idle += kIdleDescents / 2;
    }
  }

 private:
  [[nodiscard]] std::int64_t work_left() const { return allowance_ - (trials_.work() - start_); }
  [[nodiscard]] Loss plain_loss(const Settings& settings) const {
    return loss_of(trials_.all().at(settings), trials_, days_);
  }

  [[nodiscard]] bool is_at_ease(const Loss& loss) const {
    const auto goals = std::span(loss.of_subject).first(trials_.subjects().targets.size());
    return loss.of_rules == 0 && !goals.empty() && std::ranges::max(goals) <= kAtEase;
  }

  /// Moves `current_` until nothing helps, or it has done that much work.
  void descend(const Weights& weights, std::int64_t work) {
    weights_ = weights;
    for (auto& [name, failures] : failures_) failures /= 2;
    const std::int64_t end = trials_.work() + work;
    for (idle_rounds_ = 0; idle_rounds_ < kIdleRounds && trials_.work() < end;) {
      const Trial& current = trials_.all().at(current_);
      const Loss loss = loss_of(current, trials_, days_, weights_);
      if (!weights_.empty() && is_at_ease(plain_loss(current_))) return;
      tell(trials_.all().at(best_));
      std::vector<Move> moves = steering_.moves_from(current, loss, days_);
      rank(moves);
      const std::size_t needy = trials_.subjects().targets.empty()
                                    ? loss.of_subject.size()
                                    : static_cast<std::size_t>(std::ranges::count_if(
                                          loss.of_subject, [](double part) { return part > kAtEase; }));
      const std::vector<Candidate> candidates =
          choose(moves, (std::max<std::size_t>(needy, 1) + kSubjectsPerMove - 1) / kSubjectsPerMove);
      idle_rounds_ = take_best(finalists_among(candidates, current), loss.total) ? 0 : idle_rounds_ + 1;
    }
  }

  void tell(const Trial& current) const {
    if (!trials_.problem().on_progress) return;
    const std::size_t goals = trials_.subjects().targets.size();
    std::size_t held = 0;
    for (std::size_t target = 0; target < goals; ++target) held += holds(target, current, days_) ? 1 : 0;
    trials_.problem().on_progress(
        fmt::format("searching, {}% of the most: {} changed{}", 100 * (trials_.work() - start_) / allowance_,
                    count_of(std::ssize(best_), "key"),
                    goals == 0 ? "" : fmt::format(", {} of {} goals met", held, goals)));
  }

  /// Once the search is stuck, by lot.
  void rank(std::vector<Move>& moves) {
    for (Move& move : moves) {
      const auto failures = failures_.find(move.name);
      if (idle_rounds_ >= kRoundsBeforePairs) {
        move.promise = std::sqrt(move.promise) * std::pow(static_cast<double>(random_() >> 11U) * 0x1p-53, 2);
      } else if (failures != failures_.end()) {
        move.promise *= std::pow(kPromiseAfterFailure, failures->second);
      }
    }
    std::ranges::stable_sort(moves, std::greater(), &Move::promise);
  }

  /// Adds the move if the candidate is then admissible, and new.
  bool extend(Candidate& candidate, const Move& move) {
    Draft draft(trials_.problem(), candidate.settings);
    if (!move.apply(draft) || draft.settings() == current_ || !trials_.admits(draft.settings())) return false;
    candidate.settings = draft.settings();
    candidate.moves.push_back(&move);
    return true;
  }

  std::vector<Candidate> choose(const std::vector<Move>& moves, std::size_t width) {
    const bool pairs = idle_rounds_ >= kRoundsBeforePairs;
    if (pairs) width += static_cast<std::size_t>(idle_rounds_ - kRoundsBeforePairs + 1);
    std::vector<Candidate> candidates;
    std::set<const Move*> used;
    for (const Move& first : moves) {
      Candidate candidate{current_};
      if (!used.insert(&first).second || !extend(candidate, first)) continue;
      for (auto other = moves.begin(); other != moves.end() && candidate.moves.size() < width; ++other) {
        const bool has_its_subject = std::ranges::count(candidate.moves, other->subject, &Move::subject) > 0;
        if (!used.contains(&*other) && (pairs || !has_its_subject) && extend(candidate, *other))
          used.insert(&*other);
      }
      const bool is_known = trials_.all().at(candidate.settings).days.contains(0) ||
                            std::ranges::count(candidates, candidate.settings, &Candidate::settings) > 0;
      if (!is_known) candidates.push_back(std::move(candidate));
      if (candidates.size() == kCandidatesPerRound) break;
    }
    return candidates;
  }

  /// A move is credited with what its own subject gained, and with an even part of what all others did.
  static std::vector<double> credits_of(const Candidate& candidate, const Loss& before, const Loss& after) {
    std::vector<double> credits;
    double rest = before.total - after.total;
    std::set<std::size_t> credited;
    for (const Move* move : candidate.moves) {
      const bool has_own =
          move->subject && credited.insert(*move->subject).second && std::isfinite(after.total);
      rest -= credits.emplace_back(
          has_own ? before.of_subject[*move->subject] - after.of_subject[*move->subject] : 0);
    }
    for (double& credit : credits) credit += rest / static_cast<double>(credits.size());
    return credits;
  }

  std::vector<Settings> finalists_among(const std::vector<Candidate>& candidates, const Trial& current) {
    std::vector<Settings> tried;
    tried.reserve(candidates.size());
    for (const Candidate& candidate : candidates) tried.push_back(candidate.settings);
    const std::vector<const Trial*> played = trials_.play(tried, first_days_);
    const Loss before = loss_of(current, trials_, first_days_, weights_);
    std::multimap<double, const Settings*> by_loss;
    std::multimap<double, const Move*, std::greater<>> helpful;
    for (std::size_t at = 0; at < candidates.size(); ++at) {
      const Loss after = loss_of(*played[at], trials_, first_days_, weights_);
      if (after.total < before.total) by_loss.emplace(after.total, &tried[at]);
      const std::vector<double> credits = credits_of(candidates[at], before, after);
      for (std::size_t move = 0; move < credits.size(); ++move) {
        const Move* made = candidates[at].moves[move];
        if (credits[move] > kLeastGain) helpful.emplace(credits[move], made);
        failures_[made->name] += credits[move] > kLeastGain ? 0.3 : 1;
      }
    }
    std::vector<Settings> finalists;
    for (const auto& [loss, settings] : by_loss) {
      if (finalists.size() < kFinalists) finalists.push_back(*settings);
    }
    Candidate together{current_};
    std::set<std::string_view> keys;
    for (const auto& [credit, move] : helpful) {
      // Two steps on one key would add up to a third.
      const std::string_view key = std::string_view(move->name).substr(0, move->name.find_first_of(" ="));
      if (credit > helpful.begin()->first / 10 && keys.insert(key).second) extend(together, *move);
    }
    if (together.moves.size() > 1) finalists.push_back(together.settings);
    return finalists;
  }

  bool take_best(const std::vector<Settings>& finalists, double to_beat) {
    bool has_gained = false;
    to_beat -= kLeastGain;
    for (const Trial* trial : trials_.play(finalists, days_)) {
      if (plain_loss(trial->settings).total < plain_loss(best_).total - kLeastGain) best_ = trial->settings;
      const double loss = loss_of(*trial, trials_, days_, weights_).total;
      if (loss >= to_beat) continue;
      to_beat = loss;
      current_ = trial->settings;
      has_gained = true;
    }
    return has_gained;
  }

  Trials& trials_;
  Steering steering_;
  const Days& days_;
  Days first_days_;
  std::int64_t start_;
  std::int64_t allowance_;
  Settings& best_;  ///< by the plain loss
  Settings current_;
  Weights weights_;                         ///< of this descent
  std::map<std::string, double> failures_;  ///< by a move's name
  int idle_rounds_ = 0;
  std::mt19937_64 random_;  // NOLINT(cert-msc51-cpp): the same inputs must give the same result
};

}  // namespace

Schedule::Schedule(Trials& trials) {
  const std::int64_t before = trials.work();
  trials.play(Settings(), days_from(0, 2));
  const double per_run = static_cast<double>(trials.work() - before) / 2;
  const double runs = std::clamp(kMostWork / per_run, kFewestRuns, kMostRuns) * trials.problem().effort;
  const int days = runs >= 3 * kMostRuns ? 8 : runs >= kMostRuns / 3 ? 4 : 2;
  search = days_from(0, days);
  review = days_from(0, days == 2 ? days : 2 * days);
  unseen = days_from(kFirstUnseenDay, days == 2 ? 3 : 9);
  review_work = std::llround(runs * per_run * kReviewShare);
  search_work = std::max<std::int64_t>(std::llround(runs * per_run) - review_work, 1);
}

void search(Trials& trials, const Schedule& schedule, Settings& best) {
  Search(trials, schedule, best).run();
}

}  // namespace capsched::tuning
