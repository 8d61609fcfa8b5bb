#include "allocator/stock/preemption/leaf_plan.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "allocator/stock/state/users.hpp"

namespace capsched::stock::preemption {
namespace {

/// Without its AMs.
struct UserShare {
  Amounts used;
  Amounts limit;
  Amounts ideal;
  Amounts selected;
  AppId oldest{};
  bool has_given_to_equals = false;  ///< all that it holds above its limit
};

struct AppShare {
  const App* app = nullptr;
  UserShare* user = nullptr;
  Amounts used;  ///< without its AM
  Amounts ideal;
  Amounts selected;  ///< by preemption between queues
  Amounts lacking;
  Amounts spare;
  Amounts due;

  [[nodiscard]] std::int32_t priority() const { return app->spec.priority; }
};

/// Hadoop's difference, in which only memory and vcores stop at 0.
Amounts less_but_not_negative(const Amounts& amounts, const Amounts& taken) {
  Amounts rest = amounts - taken;
  for (std::size_t type = 0; type <= kVcores && type < rest.size(); ++type)
    rest[type] = std::max<Amount>(rest[type], 0);
  return rest;
}

struct AmCharge {
  const Amounts* size;
  bool has_started;
};

/// Hadoop charges an unmanaged application one minimum allocation on the default partition.
AmCharge am_on(const State& state, const App& app, const Partition& partition) {
  const auto found = app.asks.find(kMasterKey);
  if (found == app.asks.end())
    return {partition.label == kNoLabel ? &state.calculator().minimum_allocation() : &state.zero(), true};
  const Ask& am = found->second;
  AmCharge charge{am.partition == &partition ? &am.size : &state.zero(), !am.containers.empty()};
  if (am.partition != nullptr) return charge;
  am.containers.for_each(state.containers(), [&](Slot slot) {
    const Container& adopted = state.containers()[slot];
    if (adopted.node->partition == &partition) charge.size = &adopted.size;
  });
  return charge;
}

class LeafPlan {
 public:
  LeafPlan(const State& state, PartitionQueue& leaf, const LeafPreemption& rules, const Selection& selection)
      : state_(state), leaf_(leaf), rules_(rules), selection_(selection), cluster_(selection.cluster()) {}

  std::vector<AppDue> make(const QueueShare& share, bool conservative) {
    const Amounts ams = list_apps();
    sort_apps();
    deal(share.used - share.due - ams, conservative);
    const Amounts most = scaled(share.guarantee, rules_.share_per_round);
    find_spare(cluster_.lesser(cluster_.less(share.due, most) ? most - share.due : cluster_.none(),
                               selection_.allowance()));
    for (AppShare& taker : apps_) {
      if (!cluster_.is_positive(taker.lacking)) continue;
      for (auto giver = givers_.begin(); giver != givers_.end() && !is_zero(taker.lacking); ++giver)
        match(taker, **giver);
    }
    return dues();
  }

 private:
  /// Returns what the AMs of the runnable ones are charged.
  Amounts list_apps() {
    const Queue& queue = *leaf_.queue;
    const LabelId label = leaf_.partition->label;
    const Amounts& none = cluster_.none();
    const AllUsersLimit limit(state_, leaf_);
    Amounts ams = none;
    apps_.reserve(queue.runnable.size() + queue.held_back.size());
    for (const AppLine* line : {&queue.held_back, &queue.runnable}) {
      for (const auto& [rank, app] : *line) {
        const auto [entry, is_new] = users_.try_emplace(app->user);
        UserShare& user = entry->second;
        if (is_new) user = {used_by(state_, *app->user, label), limit.of(*app->user), none, none, app->id};
        user.oldest = std::min(user.oldest, app->id);
        const auto usage = app->usage.find(label);
        const AmCharge am = am_on(state_, *app, *leaf_.partition);
        const Amounts& used = usage == app->usage.end() ? none : usage->second.running;
        apps_.push_back({app, &user, am.has_started ? used - *am.size : used, none, none, none, none, none});
        if (!app->spec.runnable) continue;
        ams.add(*am.size);
        user.used.add(*am.size, -1);
        user.limit.add(*am.size, -1);
      }
    }
    return ams;
  }

  /// By priority and age. A fair leaf under userlimit_first goes by what the users hold, then by its own
  /// order.
  void sort_apps() {
    if (leaf_.queue->spec.order == AppOrder::kFifo || rules_.priority_first) {
      std::ranges::sort(apps_, {}, [](const AppShare& app) {
        return std::pair(-std::int64_t{app.priority()}, app.app->id);
      });
      return;
    }
    const auto rank = [](const App& app) { return app.spec.runnable ? app.rank : AppRank{0, app.id}; };
    std::ranges::sort(apps_, [&](const AppShare& a, const AppShare& b) {
      if (a.user == b.user) return rank(*a.app) < rank(*b.app);
      if (cluster_.less(a.user->used, b.user->used)) return true;
      return !cluster_.less(b.user->used, a.user->used) && a.user->oldest < b.user->oldest;
    });
  }

  void deal(Amounts left, bool conservative) {
    std::unordered_map<const App*, Amounts> selected;
    for (const auto& [candidate, wait] : selection_.entries()) {
      const Partition* asked_on =
          candidate.ask->partition != nullptr ? candidate.ask->partition : candidate.node->partition;
      if (&candidate.leaf() == leaf_.queue && asked_on == leaf_.partition)
        selected.try_emplace(&candidate.app(), cluster_.none()).first->second.add(*candidate.size);
    }
    for (AppShare& app : apps_) {
      if (!cluster_.is_positive(left) || (conservative && !cluster_.has_all(left))) return;
      UserShare& user = *app.user;
      if (const auto found = selected.find(app.app); found != selected.end()) app.selected = found->second;
      user.selected.add(app.selected);
      if (!cluster_.less(user.ideal, user.limit)) continue;
      const Amounts staying = app.used - app.selected;
      const Amounts wanted = staying + pending_on(state_, *app.app, *leaf_.partition);
      app.ideal = cluster_.lesser(left, cluster_.lesser(wanted, user.limit - user.ideal));
      user.ideal.add(app.ideal);
      if (cluster_.less(staying, app.ideal)) app.lacking = app.ideal - staying;
      left = less_but_not_negative(left, app.ideal);
    }
  }

  /// From the last application on, up to `most` in all.
  void find_spare(Amounts most) {
    for (auto app = apps_.rbegin(); app != apps_.rend() && cluster_.is_positive(most); ++app) {
      Amounts above = less_but_not_negative(app->used - app->ideal, app->selected);
      if (!rules_.priority_first)
        above = less_but_not_negative(above, state_.calculator().minimum_allocation());
      const auto usage = app->app->usage.find(leaf_.partition->label);
      if (usage == app->app->usage.end() || !cluster_.is_positive(usage->second.running)) continue;
      app->spare = cluster_.lesser(cluster_.greater(above, cluster_.none()), most);
      most = less_but_not_negative(most, app->spare);
      if (cluster_.is_positive(app->spare)) givers_.push_back(&*app);
    }
  }

  void match(AppShare& taker, AppShare& giver) const {
    UserShare& user = *giver.user;
    const bool is_same_user = taker.user == giver.user;
    const bool is_above_limit = cluster_.less(user.limit, user.used);
    if (!cluster_.less(giver.due, giver.spare)) return;
    if (is_same_user ? giver.priority() >= taker.priority() : !is_above_limit && !rules_.priority_first)
      return;
    Amounts offered = giver.spare - giver.due;
    if (!is_same_user && giver.priority() == taker.priority() && is_above_limit) {
      const Amounts above =
          user.has_given_to_equals ? cluster_.none() : user.used - user.selected - user.limit;
      if (cluster_.less(above, offered)) {
        user.has_given_to_equals = true;
        offered = above;
      }
    }
    if (!cluster_.is_positive(offered)) return;
    const Amounts given = cluster_.lesser(taker.lacking, offered);
    taker.lacking.add(given, -1);
    giver.due.add(given);
  }

  /// Hadoop deducts each container that was selected between queues from every application of its leaf.
  std::vector<AppDue> dues() {
    const Scale label(state_.calculator(), leaf_.partition->total);
    std::erase_if(givers_, [](const AppShare* giver) { return is_zero(giver->due); });
    for (const auto& [candidate, wait] : selection_.entries()) {
      if (&candidate.leaf() != leaf_.queue || candidate.node->partition != leaf_.partition) continue;
      for (AppShare* giver : givers_) Selection::deduct(label, *candidate.size, giver->due);
    }
    std::vector<AppDue> dues;
    dues.reserve(givers_.size());
    for (const AppShare* giver : givers_) dues.push_back({giver->app, giver->due});
    return dues;
  }

  const State& state_;
  PartitionQueue& leaf_;
  const LeafPreemption& rules_;
  const Selection& selection_;
  const Scale& cluster_;
  std::unordered_map<const User*, UserShare> users_;
  std::vector<AppShare> apps_;     ///< the first to be served first
  std::vector<AppShare*> givers_;  ///< those with something to spare, the last first
};

}  // namespace

AllUsersLimit::AllUsersLimit(const State& state, PartitionQueue& leaf)
    : calculator_(state.calculator()),
      limit_(
          compute_limit_for_all_users(calculator_, user_limit_terms(state, leaf), user_load(leaf).ratio_sum,
                                      static_cast<float>(leaf.queue->all_weight), leaf.partition->total)) {}

Amounts AllUsersLimit::of(const User& user) const {
  const Amounts limit = weighted_user_limit(calculator_, limit_, user.weight);
  return calculator_.counts(kVcores) ? limit : with_one_vcore(limit);
}

std::vector<AppDue> plan_leaf(const State& state, PartitionQueue& leaf, const QueueShare& share,
                              const LeafPreemption& rules, bool conservative, const Selection& selection) {
  return LeafPlan(state, leaf, rules, selection).make(share, conservative);
}

}  // namespace capsched::stock::preemption
