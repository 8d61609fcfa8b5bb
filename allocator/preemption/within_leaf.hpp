// Preemption within a leaf: for user limits, for application priority and for the fair order.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include "allocator/preemption/donors.hpp"
#include "capsched/preemption.hpp"

namespace capsched::alloc {

/// No rule lets a victim claim its room back. Room goes to a higher priority, to a user who stays within the
/// limit from one who stays at or above it, or to an application that stays no larger than its victim.
class LeafDonors final : public Donors {
 public:
  /// The lower claims first.
  using Turn = std::tuple<std::uint64_t, std::uint64_t, AppId>;

  LeafDonors(const SchedulerState& state, const PreemptionSettings& settings)
      : state_(state), settings_(settings.within_leaves ? &*settings.within_leaves : nullptr) {
    if (settings_ == nullptr) return;
    exempt_.resize(state.queues().size());
    for (const QueueId leaf : settings.protected_leaves) exempt_[index_of(leaf)] = true;
    for (const QueueId leaf : settings_->exempt_leaves) exempt_[index_of(leaf)] = true;
  }

  /// Whether it is on in the leaf, and a further claim could find a victim there, or use what the victims of
  /// earlier ones leave over.
  bool is_contested(const PartitionQueue& leaf) {
    if (leaf.queue->apps < 2 || leaf.queue->activity->asking_apps == 0 || !is_on(leaf)) return false;
    const Survey& known = survey(leaf);
    return !known.only_user_limit || leaf.partition->sizes().fitting(known.used, leaf.used()) != 0 ||
           std::ranges::any_of(known.over, [&](const auto* user) { return can_spare_one(known, *user); });
  }

  /// Whether a round that has given these notices in the leaf may give another.
  [[nodiscard]] bool may_give_notice(const PartitionQueue& leaf, const Amounts& noticed) const {
    const Amounts& total = leaf.partition->total();
    return static_cast<float>(state_.calculator().dominant_share(noticed, total)) <
           static_cast<float>(state_.calculator().dominant_share(leaf.min, total)) *
               settings_->share_per_round;
  }

  /// Whether the leaf holds more than before the round's claims within it.
  bool has_grown(const PartitionQueue& leaf) {
    return state_.calculator().less(survey(leaf).used, leaf.used(), leaf.partition->total());
  }

  [[nodiscard]] Turn turn_of(const App& app) const {
    return {priority_counts(app) ? lowliness(app) : 0, is_fair(app) ? app.memory() : 0, app.id};
  }

  [[nodiscard]] Ground ground() const override { return Ground::kLeafOrder; }
  [[nodiscard]] Harm worst_harm() const override { return Harm::kGang; }
  bool entitles(const Ask& ask) override { return is_on(ask.leaf()); }

  void begin(const Ask& ask) override {
    const PartitionUser& user = ask.user();
    ask_ = &ask;
    survey_ = &survey(*user.leaf);
    Amounts after = user.used();
    for (std::size_t type = 0; type < after.size(); ++type)
      after[type] += std::min(times(ask.size[type], ask.batch()), kMaxAmount);
    within_limit_ = !state_.less(limit_for(*survey_, *user.user), after);
    level_ = survey_->levels.empty() ? 0 : survey_->levels.at(user.user);
    below_level_ = static_cast<double>(ask.app->memory()) < level_;
    like_other_users_ =
        survey_->only_user_limit && within_limit_ && ask.batch() == 1 && !over_user_limit(state_, user);
  }

  // Fair claimants come the smallest first, so where one has failed the next would too.
  [[nodiscard]] Kind kind() const override {
    if (!within_limit_ && survey_->only_user_limit) return {&ask_->leaf(), 0};
    if (like_other_users_) return {&ask_->leaf(), 1};
    return {&ask_->user(),
            std::int64_t{ask_->app->priority} * 4 + (within_limit_ ? 2 : 0) + (below_level_ ? 1 : 0)};
  }

  std::vector<const PartitionQueue*> leaves() override { return {&ask_->leaf()}; }

  void add_apps(const PartitionQueue& leaf, std::vector<const App*>& apps) override {
    const auto add_own = [&](const PartitionUser& user) {
      for (const App* app : user.user->apps) {
        if (app->has_containers() && gives(*app, user)) apps.push_back(app);
      }
    };
    const bool by_priority = leaf.queue->priorities.size() > 1 && settings_->priority_first;
    for (const PartitionUser* user : by_priority ? leaf.users : survey_->over) {
      if (user != &ask_->user()) add_own(*user);
    }
    if (!survey_->only_user_limit) add_own(ask_->user());
    std::ranges::sort(apps, std::greater{}, [&](const App* app) { return order_of(*app); });
  }

  bool gives(const Container& container) override {
    return container.user->leaf == &ask_->leaf() && gives(*container.ask->app, *container.user);
  }

  [[nodiscard]] bool can_spare(const Container& container, const Amounts& taken) const override {
    const App& app = *container.ask->app;
    const Rule rule = rule_against(app);
    if (rule == Rule::kUserLimit) return keeps_limit(*survey_, *container.user, taken);
    return rule == Rule::kPriority ||
           WideSum{app.memory()} - taken[kMemory] >=
               WideSum{ask_->app->memory()} + times(ask_->size[kMemory], ask_->batch());
  }

  [[nodiscard]] Order order(const Container& container) const override {
    return order_of(*container.ask->app);
  }

 private:
  enum class Rule : std::uint8_t { kNone, kPriority, kUserLimit, kFairness };

  /// A leaf as it stood before the round's claims within it.
  struct Survey {
    bool on = false;
    bool only_user_limit = false;  ///< no other rule can apply
    Amounts used;
    Amounts user_limit;  ///< shared among all users with a runnable application, asking or not
    std::map<const User*, double> levels;    ///< the memory of an application at its fair share
    std::vector<const PartitionUser*> over;  ///< that limit
  };

  const Survey& survey(const PartitionQueue& leaf) {
    const auto [entry, added] = surveys_.try_emplace(&leaf);
    Survey& survey = entry->second;
    if (!added) return survey;
    survey.on = !exempt_[index_of(leaf.id())] && may_give_notice(leaf, Amounts(state_.types())) &&
                static_cast<float>(leaf.index->used_share / leaf.guarantee_share) >= settings_->minimum_usage;
    if (!survey.on) return survey;
    survey.used = leaf.used();
    survey.user_limit = limit_among_all_users(leaf);
    if (leaf.queue->spec.order == AppOrder::kFair) survey.levels = fair_levels(*leaf.queue);
    survey.only_user_limit = survey.levels.empty() && leaf.queue->priorities.size() < 2;
    for (const PartitionUser* user : leaf.users) __builtin_prefetch(&user->used());
    for (const PartitionUser* user : leaf.users) {
      if (is_over(survey, *user)) survey.over.push_back(user);
    }
    return survey;
  }

  bool is_on(const PartitionQueue& leaf) { return settings_ != nullptr && survey(leaf).on; }
  bool priority_counts(const App& app) const { return !is_fair(app) || settings_->priority_first; }

  Amounts limit_for(const Survey& survey, const User& user) const {
    return weighted_user_limit(state_.calculator(), survey.user_limit, user.weight);
  }

  bool is_over(const Survey& survey, const PartitionUser& user) const {
    // Most users are below the limit in every resource, which takes no division to see.
    const auto exceeds = [&](std::size_t type) { return user.used()[type] > survey.user_limit[type]; };
    if (user.leaf->queue->weighted_users.empty() && !state_.any_counted(exceeds)) return false;
    return state_.less(limit_for(survey, *user.user), user.used());
  }

  bool keeps_limit(const Survey& survey, const PartitionUser& user, const Amounts& taken) const {
    Amounts left = user.used();
    left.add(taken, -1);
    return !state_.less(left, limit_for(survey, *user.user));
  }

  // It may be wrong in saying yes.
  bool can_spare_one(const Survey& survey, const PartitionUser& user) const {
    for (const App* app : user.user->apps) {
      if (!app->has_containers()) continue;
      for (const auto& [key, ask] : app->asks) {
        if (ask.allocated() > 0 && !ask.is_am() &&
            (ask.counts->has_had_other_sizes || keeps_limit(survey, user, ask.size)))
          return true;
      }
    }
    return false;
  }

  // The reverse of the leaf's order. Unless priority comes first, other users give before the claimant's own.
  Order order_of(const App& app) const {
    const bool stranger = !settings_->priority_first && app.user != ask_->app->user;
    const auto [priority, memory, id] = turn_of(app);
    return {(stranger ? std::uint64_t{1} << 32 : 0) | priority, memory, index_of(id)};
  }

  Rule rule_against(const App& app) const {
    const App& claimant = *ask_->app;
    const bool same_user = app.user == claimant.user;
    if (app.priority != claimant.priority && (same_user ? priority_counts(app) : settings_->priority_first))
      return app.priority < claimant.priority ? Rule::kPriority : Rule::kNone;
    if (!same_user) return within_limit_ ? Rule::kUserLimit : Rule::kNone;
    return below_level_ ? Rule::kFairness : Rule::kNone;
  }

  bool gives(const App& app, const PartitionUser& user) const {
    const Rule rule = rule_against(app);
    if (rule == Rule::kUserLimit) return is_over(*survey_, user);
    if (rule == Rule::kFairness) return static_cast<double>(app.memory()) > level_;
    return rule == Rule::kPriority;
  }

  static bool is_fair(const App& app) { return app.user->queue->spec.order != AppOrder::kFifo; }

  static double memory_wanted(const App& app) {
    auto memory = static_cast<double>(app.memory());
    if (!app.runnable()) return memory;
    for (const auto& [key, ask] : app.asks) {
      if (ask.pending() > 0) memory += static_cast<double>(times(ask.size[kMemory], ask.pending()));
    }
    return memory;
  }

  // What each application would hold if they shared their memory evenly, those that want less aside.
  static double fair_level(const std::vector<const App*>& apps) {
    std::vector<double> wanted;
    double left = 0;
    for (const App* app : apps) {
      wanted.push_back(memory_wanted(*app));
      left += static_cast<double>(app->memory());
    }
    std::sort(wanted.rbegin(), wanted.rend());
    for (; wanted.size() > 1 && wanted.back() * static_cast<double>(wanted.size()) < left; wanted.pop_back())
      left -= wanted.back();
    return left / static_cast<double>(wanted.size());
  }

  static std::map<const User*, double> fair_levels(const Queue& leaf) {
    std::map<const User*, double> levels;
    for (const auto& [name, user] : leaf.users) levels[&user] = fair_level(user.apps);
    return levels;
  }

  // The ordinary limit counts only users who ask, so it would move with each eviction and each placement.
  Amounts limit_among_all_users(const PartitionQueue& leaf) const {
    return compute_user_limit(state_.calculator(), leaf.terms,
                              {Ledger::load(state_, leaf).ratio_sum, leaf.used()},
                              leaf.queue->runnable_weight(), leaf.partition->total());
  }

  const SchedulerState& state_;
  const LeafPreemption* settings_;  ///< null if it is off
  std::vector<bool> exempt_;        ///< by queue
  std::map<const PartitionQueue*, Survey> surveys_;

  const Ask* ask_ = nullptr;
  const Survey* survey_ = nullptr;
  bool within_limit_ = false;      ///< the claimant's user, with the claim
  bool like_other_users_ = false;  ///< nothing about the claimant but its ask bears on its victims
  double level_ = 0;               ///< of that user
  bool below_level_ = false;       ///< the claimant, without it
};

}  // namespace capsched::alloc
