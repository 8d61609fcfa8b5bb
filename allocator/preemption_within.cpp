#include "allocator/preemption_within.hpp"

#include <algorithm>

#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

bool is_fair(const App& app) { return app.user->queue->spec.order != AppOrder::kFifo; }

double memory_wanted(const App& app) {
  auto memory = static_cast<double>(app.memory);
  if (!app.runnable) return memory;
  for (const auto& [key, ask] : app.asks) {
    if (ask.pending() > 0) memory += static_cast<double>(times(ask.size[kMemory], ask.pending()));
  }
  return memory;
}

// What each application would hold if they shared their memory evenly, those that want less aside.
double fair_level(const std::vector<const App*>& apps) {
  std::vector<double> wanted;
  double left = 0;
  for (const App* app : apps) {
    wanted.push_back(memory_wanted(*app));
    left += static_cast<double>(app->memory);
  }
  std::sort(wanted.rbegin(), wanted.rend());
  for (; wanted.size() > 1 && wanted.back() * static_cast<double>(wanted.size()) < left; wanted.pop_back())
    left -= wanted.back();
  return left / static_cast<double>(wanted.size());
}

std::map<const User*, double> fair_levels(const Queue& leaf) {
  std::map<const User*, std::vector<const App*>> by_user;
  for (const auto& [id, app] : leaf.apps) by_user[app->user].push_back(app);
  std::map<const User*, double> levels;
  for (const auto& [user, own] : by_user) levels[user] = fair_level(own);
  return levels;
}

// The ordinary limit counts only users who ask, so it would move with each eviction and each placement.
Amounts limit_among_all_users(const Books& books, const QueueLane& leaf) {
  float weights = 0;
  for (const auto& [name, user] : leaf.queue->users) weights += user.runnable_apps > 0 ? user.weight : 0;
  return compute_user_limit(books.shares, leaf.terms, {leaf.load.ratio_sum, leaf.used}, weights,
                            leaf.partition->total);
}

}  // namespace

LeafDonors::LeafDonors(const Books& books, const PreemptionSettings& settings)
    : books_(books), settings_(settings.within_leaves ? &*settings.within_leaves : nullptr) {
  if (settings_ == nullptr) return;
  exempt_.resize(books.queues.size());
  for (const QueueId leaf : settings.protected_leaves) exempt_[index_of(leaf)] = true;
  for (const QueueId leaf : settings_->exempt_leaves) exempt_[index_of(leaf)] = true;
}

const LeafDonors::Survey& LeafDonors::survey(const QueueLane& leaf) {
  const auto [entry, added] = surveys_.try_emplace(&leaf);
  Survey& survey = entry->second;
  if (!added) return survey;
  const std::size_t queue = index_of(leaf.queue->id);
  survey.on = !exempt_[queue] && may_give_notice(leaf, Amounts(books_.shares.types())) &&
              static_cast<float>(leaf.used_share / leaf.guarantee_share) >= settings_->minimum_usage;
  if (!survey.on) return survey;
  survey.used = leaf.used;
  survey.user_limit = limit_among_all_users(books_, leaf);
  if (leaf.queue->spec.order == AppOrder::kFair) survey.levels = fair_levels(*leaf.queue);
  return survey;
}

bool LeafDonors::may_give_notice(const QueueLane& leaf, const Amounts& noticed) const {
  Amounts guarantee(books_.shares.types());
  for (std::size_t type = 0; type < guarantee.size(); ++type) guarantee[type] = guarantee_of(leaf, type);
  const Amounts& total = leaf.partition->total;
  return static_cast<float>(books_.shares.dominant_share(noticed, total)) <
         static_cast<float>(books_.shares.dominant_share(guarantee, total)) * settings_->share_per_round;
}

bool LeafDonors::is_contested(const QueueLane& leaf) {
  const std::map<AppId, App*>& apps = leaf.queue->apps;
  if (apps.size() < 2 || !is_on(leaf)) return false;
  const Survey& known = survey(leaf);
  return !known.levels.empty() || std::any_of(apps.begin(), apps.end(), [&](const auto& entry) {
    return entry.second->priority != apps.begin()->second->priority;
  }) || std::any_of(leaf.members.begin(), leaf.members.end(), [&](const UserLane* user) {
    return is_over(known, *user);
  });
}

bool LeafDonors::has_grown(const QueueLane& leaf) {
  return books_.shares.less(survey(leaf).used, leaf.used, leaf.partition->total);
}

bool LeafDonors::priority_counts(const App& app) const { return !is_fair(app) || settings_->priority_first; }

LeafDonors::Turn LeafDonors::turn_of(const App& app) const {
  return {priority_counts(app) ? lowliness(app) : 0, is_fair(app) ? app.memory : 0, app.id};
}

Amounts LeafDonors::limit_for(const Survey& survey, const User& user) const {
  return weighted_user_limit(books_.shares, survey.user_limit, user.weight);
}

bool LeafDonors::is_over(const Survey& survey, const UserLane& user) const {
  return books_.shares.less(limit_for(survey, *user.user), user.used, books_.cluster_total);
}

void LeafDonors::begin(const Ask& ask) {
  const UserLane& user = *ask.lane->user;
  ask_ = &ask;
  survey_ = &survey(*user.leaf);
  Amounts after = user.used;
  for (std::size_t type = 0; type < after.size(); ++type)
    after[type] += std::min(times(ask.size[type], ask.batch()), kMaxAmount);
  within_limit_ = !books_.shares.less(limit_for(*survey_, *user.user), after, books_.cluster_total);
  level_ = survey_->levels.empty() ? 0 : survey_->levels.at(user.user);
  below_level_ = static_cast<double>(ask.app->memory) < level_;
}

// Fair claimants come the smallest first, so where one has failed the next would too.
Donors::Kind LeafDonors::kind() const {
  return {ask_->lane->user,
          std::int64_t{ask_->app->priority} * 4 + (within_limit_ ? 2 : 0) + (below_level_ ? 1 : 0)};
}

LeafDonors::Rule LeafDonors::rule_against(const App& app) const {
  const App& claimant = *ask_->app;
  const bool same_user = app.user == claimant.user;
  if (app.priority != claimant.priority && (same_user ? priority_counts(app) : settings_->priority_first))
    return app.priority < claimant.priority ? Rule::kPriority : Rule::kNone;
  if (!same_user) return within_limit_ ? Rule::kUserLimit : Rule::kNone;
  return below_level_ ? Rule::kFairness : Rule::kNone;
}

bool LeafDonors::gives(const App& app, const UserLane& user) const {
  const Rule rule = rule_against(app);
  if (rule == Rule::kUserLimit) return is_over(*survey_, user);
  if (rule == Rule::kFairness) return static_cast<double>(app.memory) > level_;
  return rule == Rule::kPriority;
}

bool LeafDonors::gives(const Container& container) {
  return container.payer->leaf == ask_->lane->user->leaf && gives(*container.ask->app, *container.payer);
}

std::vector<const App*> LeafDonors::apps() {
  const QueueLane* leaf = ask_->lane->user->leaf;
  std::vector<const App*> giving;
  for (const auto& [id, app] : leaf->queue->apps) {
    for (const auto& user : app->user->lanes) {
      if (user->leaf == leaf && gives(*app, *user)) giving.push_back(app);
    }
  }
  std::sort(giving.begin(), giving.end(),
            [&](const App* a, const App* b) { return order_of(*a) > order_of(*b); });
  return giving;
}

bool LeafDonors::can_spare(const Container& container, const Amounts& taken) const {
  const App& app = *container.ask->app;
  const Rule rule = rule_against(app);
  if (rule == Rule::kUserLimit) {
    Amounts left = container.payer->used;
    left.add(taken, -1);
    return !books_.shares.less(left, limit_for(*survey_, *app.user), books_.cluster_total);
  }
  return rule == Rule::kPriority ||
         WideSum{app.memory} - taken[kMemory] >=
             WideSum{ask_->app->memory} + times(ask_->size[kMemory], ask_->batch());
}

// The reverse of the leaf's order. Unless priority comes first, other users give before the claimant's own.
Donors::Order LeafDonors::order_of(const App& app) const {
  const bool stranger = !settings_->priority_first && app.user != ask_->app->user;
  const auto [priority, memory, id] = turn_of(app);
  return {(stranger ? std::uint64_t{1} << 32 : 0) | priority, memory, index_of(id)};
}

}  // namespace capsched::alloc
