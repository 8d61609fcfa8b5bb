#include "allocator/stock/preemption/leaf_plan.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "allocator/stock/preemption/demand.hpp"
#include "allocator/stock/state/users.hpp"

namespace capsched::stock::preemption {
namespace {

/// Without its AMs.
struct UserShare {
  Amounts used;
  Amounts limit;
  Amounts ideal;
  Amounts selected;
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

class LeafPlan {
 public:
  LeafPlan(const State& state, PartitionQueue& leaf, const LeafPreemption& rules, const Selection& selection)
      : state_(state),
        leaf_(leaf),
        rules_(rules),
        selection_(selection),
        cluster_(selection.cluster()),
        limit_(state, leaf) {}

  std::vector<AppDue> make(const QueueShare& share, bool conservative) {
    Amounts left = share.used - share.due;
    for (const auto& [name, user] : leaf_.queue->users)
      left.add(demand_of(state_, user, *leaf_.partition).ams, -1);
    line_up();
    deal(left, conservative);
    if (takers_.empty()) return {};
    const Amounts most = scaled(share.guarantee, rules_.share_per_round);
    find_spare(cluster_.lesser(cluster_.less(share.due, most) ? most - share.due : cluster_.none(),
                               selection_.allowance()));
    for (AppShare* taker : takers_) {
      for (auto giver = givers_.begin(); giver != givers_.end() && !is_zero(taker->lacking); ++giver)
        match(*taker, **giver);
    }
    return dues();
  }

 private:
  UserShare& share_of(const User& user) {
    const auto [entry, is_new] = users_.try_emplace(&user);
    if (!is_new) return entry->second;
    const Amounts& ams = demand_of(state_, user, *leaf_.partition).ams;
    return entry->second = {used_by(state_, user, leaf_.partition->label) - ams, limit_.of(user) - ams,
                            cluster_.none(), cluster_.none()};
  }

  /// Most applications of a long line neither get nor give anything, and have no share made.
  AppShare& share_of(const App& app) {
    const auto [entry, is_new] = apps_.try_emplace(&app);
    if (!is_new) return entry->second;
    const Amounts& none = cluster_.none();
    return entry->second = {&app, &share_of(*app.user), used_without_am(app), none, none, none, none, none};
  }

  [[nodiscard]] const Amounts& running(const App& app) const {
    const auto usage = app.usage.find(leaf_.partition->label);
    return usage == app.usage.end() ? cluster_.none() : usage->second.running;
  }

  [[nodiscard]] Amounts used_without_am(const App& app) const {
    const AmCharge am = am_on(state_, app, *leaf_.partition);
    return am.has_started ? running(app) - *am.size : running(app);
  }

  /// By priority and age. A fair leaf under userlimit_first goes by what the users hold, then by its own
  /// order.
  void line_up() {
    const Queue& queue = *leaf_.queue;
    for (const AppLine* line : {&queue.held_back, &queue.sated, &queue.asking}) {
      const auto before = std::ssize(line_);
      line_.insert(line_.end(), line->begin(), line->end());
      if (queue.spec.order == AppOrder::kFifo)
        std::inplace_merge(line_.begin(), line_.begin() + before, line_.end());
    }
    if (queue.spec.order == AppOrder::kFifo) return;
    for (auto& [rank, app] : line_) {
      if (rules_.priority_first) {
        rank.first = -static_cast<double>(app->spec.priority);
      } else if (!app->spec.runnable) {
        rank.first = 0;
      }
    }
    std::ranges::sort(line_);
    if (rules_.priority_first) return;
    std::unordered_map<const User*, AppId> oldest;
    for (const auto& [name, user] : queue.users)
      oldest[&user] = std::ranges::min(user.apps, {}, &App::id)->id;
    std::ranges::stable_sort(line_, [&](const auto& a, const auto& b) {
      const User* of_a = a.second->user;
      const User* of_b = b.second->user;
      if (cluster_.less(share_of(*of_a).used, share_of(*of_b).used)) return true;
      return !cluster_.less(share_of(*of_b).used, share_of(*of_a).used) && oldest[of_a] < oldest[of_b];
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
    for (const auto& [rank, next] : line_) {
      if (!cluster_.is_positive(left) || (conservative && !cluster_.has_all(left))) return;
      AppShare& app = share_of(*next);
      UserShare& user = *app.user;
      if (const auto found = selected.find(app.app); found != selected.end()) app.selected = found->second;
      user.selected.add(app.selected);
      if (!cluster_.less(user.ideal, user.limit)) continue;
      const Amounts staying = app.used - app.selected;
      const Amounts wanted = staying + pending_on(state_, *app.app, *leaf_.partition);
      app.ideal = cluster_.lesser(left, cluster_.lesser(wanted, user.limit - user.ideal));
      user.ideal.add(app.ideal);
      if (cluster_.less(staying, app.ideal)) app.lacking = app.ideal - staying;
      if (cluster_.is_positive(app.lacking)) takers_.push_back(&app);
      left = less_but_not_negative(left, app.ideal);
    }
  }

  /// From the last application on, up to `most` in all.
  void find_spare(Amounts most) {
    for (auto last = line_.rbegin(); last != line_.rend() && cluster_.is_positive(most); ++last) {
      const App& giver = *last->second;
      if (!cluster_.is_positive(running(giver)) || !cluster_.has_any(used_without_am(giver))) continue;
      AppShare& app = share_of(giver);
      Amounts above = less_but_not_negative(app.used - app.ideal, app.selected);
      if (!rules_.priority_first)
        above = less_but_not_negative(above, state_.calculator().minimum_allocation());
      app.spare = cluster_.lesser(cluster_.greater(above, cluster_.none()), most);
      most = less_but_not_negative(most, app.spare);
      if (cluster_.is_positive(app.spare)) givers_.push_back(&app);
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
  AllUsersLimit limit_;
  std::unordered_map<const User*, UserShare> users_;
  std::unordered_map<const App*, AppShare> apps_;
  std::vector<std::pair<AppRank, const App*>> line_;  ///< the first to be served first
  std::vector<AppShare*> takers_;                     ///< those that lack something, in that order
  std::vector<AppShare*> givers_;                     ///< those with something to spare, the last first
};

}  // namespace

AllUsersLimit::AllUsersLimit(const State& state, PartitionQueue& leaf)
    : calculator_(state.calculator()),
      limit_(compute_limit_for_all_users(calculator_, user_limit_terms(state, leaf),
                                         user_load(state, leaf).ratio_sum,
                                         static_cast<float>(leaf.queue->all_weight), leaf.partition->total)) {
}

Amounts AllUsersLimit::of(const User& user) const {
  const Amounts limit = weighted_user_limit(calculator_, limit_, user.weight);
  return calculator_.counts(kVcores) ? limit : with_one_vcore(limit);
}

std::vector<AppDue> plan_leaf(const State& state, PartitionQueue& leaf, const QueueShare& share,
                              const LeafPreemption& rules, bool conservative, const Selection& selection) {
  return LeafPlan(state, leaf, rules, selection).make(share, conservative);
}

}  // namespace capsched::stock::preemption
