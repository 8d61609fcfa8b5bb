#include "tuning/moves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "capsched/reason.hpp"
#include "core/text.hpp"
#include "engine/placement/creation.hpp"
#include "plan/preemption_keys.hpp"
#include "plan/remedies.hpp"

namespace capsched::tuning {
namespace {

constexpr auto kUserLimitFactors = std::to_array<double>({0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 10, 20, 50, 100});
constexpr auto kUserLimitPercents = std::to_array<double>({5, 10, 25, 50, 100});
constexpr auto kAmShares = std::to_array<double>({0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8});
constexpr auto kParallelApps =
    std::to_array<double>({1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1'000, 5'000});
constexpr auto kPreemptionPaces = std::to_array<double>({0.2, 0.5, 1});
constexpr auto kQueuePriorities = std::to_array<double>({0, 1, 2, 3});

/// Of a queue's siblings, and of the leaves that may be in its way, so many are tried.
constexpr std::size_t kMostDonors = 3;
/// Less is not worth a run.
constexpr double kLeastPromise = 5e-4;

}  // namespace

class Steering::Finder {
 public:
  Finder(const Steering& steering, const Trial& trial, const Loss& loss, const Days& days)
      : steering_(steering),
        problem_(steering.trials_.problem()),
        subjects_(steering.trials_.subjects()),
        tree_(steering.tree_),
        trial_(trial),
        draft_(problem_, trial.settings),
        preempts_(read_preemption(problem_.start_with(trial.settings).tree).has_value()),
        slack_(tree_.queues.size(), 1) {
    weigh_slack(days);
    for (std::size_t subject = 0; subject < subjects_.size(); ++subject) {
      subject_ = subject;
      const double need = std::min(loss.of_subject[subject], 2.0) / static_cast<double>(days.size());
      for (const Day day : days) {
        for (const Blame& blame : trial.days.at(day).blames[subject]) {
          promise_ = need * blame.share;
          if (promise_ > kLeastPromise / 10 && steering.leaves_[blame.leaf])
            answer(blame, *steering.leaves_[blame.leaf]);
        }
      }
    }
    subject_.reset();
    for (const policy::Violation& violation : trial.violations) {
      promise_ = 1'000;
      for (const policy::Breach& breach : violation.breaches)
        mend(problem_.policy.rules[violation.rule], breach);
    }
  }

  std::vector<Move> moves() && {
    std::vector<Move> all;
    for (auto& [name, move] : moves_) {
      if (move.promise > kLeastPromise) all.push_back(std::move(move));
    }
    return all;
  }

 private:
  /// How well each queue could stand a loss, from near 0 to 1: a parent as its neediest leaf.
  void weigh_slack(const Days& days) {
    const auto lower = [&](std::size_t leaf, double slack) {
      for (QueueId queue = steering_.leaves_[leaf].value_or(kRootQueue); queue != kRootQueue;
           queue = tree_[queue].parent)
        slack_[index_of(queue)] = std::min(slack_[index_of(queue)], slack);
    };
    for (std::size_t leaf = 0; leaf < subjects_.leaves.size(); ++leaf)
      lower(leaf, subjects_.leaves[leaf].has_goal ? 0.9 : 0.7);
    for (std::size_t target = 0; target < subjects_.targets.size(); ++target) {
      const double ratio =
          mean_over(trial_, days, [&](const Played& day) { return day.goals[target].ratio; });
      for (const std::size_t app : subjects_.targets[target].apps)
        lower(subjects_.leaf_of[app], std::clamp(0.2 - 1.5 * std::log(std::max(ratio, 1e-3)), 0.1, 1.0));
    }
  }

  /// `chance` is how often such a step helps, against the others for the same cause.
  void offer(const std::string& name, double chance, std::function<bool(Draft&)> apply) {
    const double promise = promise_ * chance;
    Move& move = moves_.try_emplace(name, Move{name, subject_, 0, std::move(apply)}).first->second;
    move.promise += promise;
    if (double& most = largest_part_[name]; promise > most) {
      most = promise;
      move.subject = subject_;
    }
  }

  void offer_value(const std::string& key, const std::string& value, double chance) {
    offer(key + "=" + value, chance, [=](Draft& draft) { return draft.set(key, value); });
  }

  void offer_rungs(const std::string& key, double unset, std::span<const double> ladder, int rungs,
                   double chance) {
    offer(fmt::format("{} {}", key, rungs), chance,
          [=](Draft& draft) { return draft.climb(key, unset, ladder, rungs); });
  }

  [[nodiscard]] std::string key_of(QueueId queue, Key key, std::string_view label = "") const {
    return remedy::own(tree_, tree_[queue], key, label);
  }

  void offer_factor(QueueId leaf, int rungs, double chance) {
    offer_rungs(key_of(leaf, Key::kUserLimitFactor), tree_[leaf].user_limit_factor, kUserLimitFactors, rungs,
                chance);
  }

  void offer_percent(QueueId leaf, int rungs, double chance) {
    offer_rungs(key_of(leaf, Key::kUserLimitPercent), tree_[leaf].user_limit_percent, kUserLimitPercents,
                rungs, chance);
  }

  void offer_am_share(QueueId leaf, const std::string& label, int rungs, double chance) {
    if (const LabelSettings* settings = tree_[leaf].settings_for(label))
      offer_rungs(key_of(leaf, Key::kAmShare, label), settings->am_share, kAmShares, rungs, chance);
  }

  void offer_maximum(QueueId queue, const std::string& label, double factor, double chance) {
    const std::string key = key_of(queue, Key::kMaximumCapacity, label);
    const bool is_declared = !tree_[queue].created_from;
    offer(fmt::format("{} x{}", key, factor), chance, [=](Draft& draft) {
      return is_declared ? draft.scale_maximum(queue, label, factor) : draft.scale_maximum(key, factor);
    });
  }

  void answer(const Blame& blame, QueueId leaf) {
    const std::string_view code = blame.code;
    const std::string& label = blame.label;
    if (code == reason::kUserLimit) {
      offer_factor(leaf, 2, 1);
      offer_factor(leaf, 5, 0.9);
      offer_percent(leaf, 1, blame.key.ends_with(name_of(Key::kUserLimitPercent)) ? 0.8 : 0.2);
      offer_guarantee(leaf, label, 0.5);
      offer_ordering(leaf, 0.6);
    } else if (code == reason::kAmLimit || code == reason::kUserAmLimit) {
      offer_am_share(leaf, label, 1, 1);
      offer_am_share(leaf, label, 3, 0.9);
      if (code == reason::kUserAmLimit) offer_factor(leaf, 2, 0.6);
      if (code == reason::kUserAmLimit) offer_percent(leaf, 1, 0.3);
      offer_guarantee(leaf, label, 0.4);
    } else if (code == reason::kMaxParallelApps) {
      for (const int rungs : {1, 3})
        offer_rungs(blame.key, parse_all<double>(blame.value).value_or(-1), kParallelApps, rungs, 1);
    } else if (code == reason::kQueueMaximum) {
      answer_maximum(blame, leaf);
    } else if (code == reason::kNodesFull || code == reason::kNodesHeld || code == reason::kPreempting ||
               code == reason::kRoomHeld || code == reason::kAwaitingTurnover ||
               code == reason::kGangDoesNotFit || code == reason::kNotAdmitted) {
      offer_guarantee(leaf, label, 0.8);
      offer_ordering(leaf, 0.9);
      offer_preemption(leaf, label);
      offer_precedence(leaf, 0.4);
      offer_restraint(leaf, label);
    }
  }

  void answer_maximum(const Blame& blame, QueueId leaf) {
    for (QueueId queue = leaf; queue != kRootQueue; queue = tree_[queue].parent) {
      if (key_of(queue, Key::kMaximumCapacity, blame.label) != blame.key) continue;
      offer_maximum(queue, blame.label, 1.3, 1);
      offer_maximum(queue, blame.label, 2, 0.9);
      offer_maximum(queue, blame.label, 100, 0.7);
    }
    offer_ordering(leaf, 0.6);
    offer_guarantee(leaf, blame.label, 0.2);
  }

  /// Small applications wait behind large ones unless the leaf is shared, among applications or among users.
  void offer_ordering(QueueId leaf, double chance) {
    const std::string key = key_of(leaf, Key::kOrderingPolicy);
    const std::string now = to_lower(draft_.value(key).value_or("fifo"));
    if (now == "fifo") offer_value(key, "fair", chance);
    if (now == "fair") offer_value(key, "fifo", chance / 4);
    offer_percent(leaf, -2, chance / 3);
    offer_percent(leaf, 2, chance / 6);
  }

  [[nodiscard]] std::vector<QueueId> readiest(std::vector<QueueId> queues, const auto& holding) const {
    std::erase_if(queues, [&](QueueId queue) { return tree_[queue].shadowed || !(holding(queue) > 0); });
    std::ranges::stable_sort(queues, std::greater(), [&](QueueId queue) {
      return slack_[index_of(queue)] * std::sqrt(holding(queue));
    });
    queues.resize(std::min(queues.size(), kMostDonors));
    return queues;
  }

  /// As a share of the label, in the given files.
  [[nodiscard]] double guarantee_of(QueueId queue, const std::string& label) const {
    const std::optional<LabelId> on = problem_.given.cluster.value().find_label(label);
    if (!on || tree_[queue].created_from) return 0;
    const Resolution& figures = problem_.given.figures();
    return static_cast<double>(figures.at(queue, *on).min[kMemory]) /
           static_cast<double>(std::max<Amount>(figures.at(kRootQueue, *on).min[kMemory], 1));
  }

  void offer_growth(QueueId queue, QueueId leaf, const std::string& label, double share,
                    std::optional<QueueId> donor, double chance) {
    offer(fmt::format("{} +{} from {}", key_of(queue, Key::kCapacity, label), share,
                      donor ? tree_[*donor].path : ""),
          chance, [=](Draft& draft) { return draft.grow(queue, leaf, label, share, donor); });
  }

  void offer_guarantee(QueueId leaf, const std::string& label, double chance,
                       std::initializer_list<double> shares = {0.3, 0.8}) {
    while (tree_[leaf].created_from) leaf = tree_[leaf].parent;
    for (QueueId queue = leaf; queue != kRootQueue; queue = tree_[queue].parent) {
      std::vector<QueueId> siblings = tree_[tree_[queue].parent].children;
      std::erase(siblings, queue);
      for (const double share : shares) {
        offer_growth(queue, leaf, label, share, std::nullopt, chance);
        for (const QueueId donor :
             readiest(siblings, [&](QueueId each) { return guarantee_of(each, label); }))
          offer_growth(queue, leaf, label, share, donor, chance * slack_[index_of(donor)]);
      }
    }
  }

  void offer_precedence(QueueId leaf, double chance) {
    for (QueueId queue = leaf; queue != kRootQueue; queue = tree_[queue].parent) {
      const Queue& parent = tree_[tree_[queue].parent];
      if (tree_[queue].created_from || parent.children.size() < 2) continue;
      const std::string order = parent.key(name_of(Key::kOrderingPolicy));
      const std::string key = key_of(queue, Key::kPriority);
      const bool has_order =
          parent.ordering == Ordering::kPriorityUtilization || draft_.settings().contains(order);
      const int given = tree_[queue].priority;
      offer(key, chance, [=](Draft& draft) {
        const bool is_ordered = has_order || draft.settings().contains(order) ||
                                draft.set(order, std::string(name_of(Ordering::kPriorityUtilization)));
        return is_ordered && given >= 0 && draft.climb(key, given, kQueuePriorities, 1);
      });
    }
  }

  void offer_preemption(QueueId leaf, const std::string& label) {
    if (!preempts_) return offer_value(std::string(name_of(Key::kMonitorsEnabled)), "true", 0.7);
    offer_value(key_of(leaf, Key::kDisablePreemption), "true", 0.3);
    offer_value(std::string(name_of(Key::kInnerPreemption)), "true", 0.1);
    if (problem_.scheduler != sim::SchedulerKind::kStock || guarantee_of(leaf, label) == 0) return;
    offer_rungs(std::string(name_of(Key::kPreemptionPace)), kPreemptionPaces.front(), kPreemptionPaces, 2,
                0.3);
  }

  /// Keeps the leaves with most work, and least need, from filling the cluster.
  void offer_restraint(QueueId leaf, const std::string& label) {
    std::vector<QueueId> others;
    for (const std::optional<QueueId>& other : steering_.leaves_) {
      if (other && other != leaf && tree_[*other].can_access(label)) others.push_back(*other);
    }
    for (const QueueId other :
         readiest(others, [&](QueueId each) { return steering_.loads_[index_of(each)]; })) {
      const double chance = 0.7 * slack_[index_of(other)];
      offer_maximum(other, label, 0.75, chance);
      offer_maximum(other, label, 0.5, chance);
      offer_factor(other, -2, chance / 2);
      offer_am_share(other, label, -1, chance / 6);
      if (tree_[other].created_from) continue;
      offer(key_of(other, Key::kCapacity, label) + " x0.6", chance / 2,
            [=](Draft& draft) { return draft.shrink(other, label, 0.6); });
    }
  }

  void mend(const policy::Rule& rule, const policy::Breach& breach) {
    const std::string& key = breach.cause.key;
    if (const auto* form = std::get_if<policy::PreemptionRule>(&rule.form)) {
      const bool is_switch = key == name_of(Key::kMonitorsEnabled);
      if (key != name_of(Key::kMonitorPolicies))
        offer_value(key, form->preemptable == is_switch ? "true" : "false", 1);
    }
    const auto* form = std::get_if<policy::CapacityRule>(&rule.form);
    if (form == nullptr) return;
    const std::string& label = form->label;
    std::string path = breach.queue;
    while (!problem_.given.tree.by_path.contains(path)) path.resize(path.rfind('.'));
    const QueueId queue = tree_.by_path.at(path);
    // Rounding may fall short of the bound, so a step a little past it is tried too.
    for (const double growth : {breach.growth, breach.growth * (breach.growth > 1 ? 1.1 : 0.9)}) {
      if (form->of_maximum) {
        // The key at fault may be a template's.
        offer(fmt::format("{} x{} as typed", key, growth), 1,
              [=](Draft& draft) { return draft.scale_maximum(key, growth); });
        for (QueueId above = queue; above != kRootQueue; above = tree_[above].parent)
          offer_maximum(above, label, growth, 0.9);
        if (growth < 1) offer_loss(queue, label, growth, 0.1);
      } else if (growth > 1) {
        offer_guarantee(queue, label, 1, {std::min(growth - 1, 4.0), std::min(2 * (growth - 1), 4.0)});
      } else {
        offer_loss(queue, label, growth, 1);
      }
    }
  }

  void offer_loss(QueueId queue, const std::string& label, double factor, double chance) {
    if (queue == kRootQueue) return;
    offer(fmt::format("{} x{}", key_of(queue, Key::kCapacity, label), factor), chance,
          [=](Draft& draft) { return draft.shrink(queue, label, factor); });
    for (const QueueId sibling : tree_[tree_[queue].parent].children) {
      const double theirs = guarantee_of(sibling, label);
      if (sibling != queue && theirs > 0)
        offer_growth(sibling, sibling, label, guarantee_of(queue, label) * (1 - factor) / theirs, queue,
                     chance);
    }
  }

  const Steering& steering_;
  const Problem& problem_;
  const Subjects& subjects_;
  const QueueTree& tree_;
  const Trial& trial_;
  Draft draft_;
  bool preempts_;
  std::vector<double> slack_;  ///< by QueueId
  // Of the cause in hand.
  std::optional<std::size_t> subject_;
  double promise_ = 0;

  std::map<std::string, Move> moves_;
  std::map<std::string, double> largest_part_;  ///< of each one's promise
};

Steering::Steering(const Trials& trials) : trials_(trials), tree_(trials.problem().given.tree) {
  const std::vector<Leaf>& leaves = trials.subjects().leaves;
  for (const Leaf& leaf : leaves) {
    if (!tree_.by_path.contains(leaf.path) && leaf.path.starts_with("root.")) {
      if (Result<std::vector<Queue>> plan = plan_queues(tree_, leaf.path))
        tree_ = with_queues(std::move(tree_), std::move(*plan));
    }
    const Queue* queue = tree_.at_path(leaf.path);
    leaves_.push_back(queue != nullptr && queue->is_leaf() ? std::optional(tree_.by_path.at(leaf.path))
                                                           : std::nullopt);
  }
  loads_.resize(tree_.queues.size());
  for (std::size_t at = 0; at < leaves.size(); ++at) {
    for (QueueId queue = leaves_[at].value_or(kRootQueue); queue != kRootQueue; queue = tree_[queue].parent)
      loads_[index_of(queue)] += leaves[at].load;
  }
}

std::vector<Move> Steering::moves_from(const Trial& trial, const Loss& loss, const Days& days) const {
  return Finder(*this, trial, loss, days).moves();
}

}  // namespace capsched::tuning
