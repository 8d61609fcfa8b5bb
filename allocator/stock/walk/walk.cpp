#include "allocator/stock/walk/walk.hpp"

#include <algorithm>

#include "allocator/stock/state/queue_order.hpp"
#include "allocator/stock/state/users.hpp"
#include "core/prefetch.hpp"

namespace capsched::stock {
namespace {

enum class Outcome : std::uint8_t { kPassed, kBlocked, kTaken };

class Walker {
 public:
  Walker(State& state, const Node& node, bool borrowing, Trail& trail)
      : state_(state),
        calculator_(state.calculator()),
        node_(node),
        partition_(*node.partition),
        wanted_(borrowing ? state.default_partition() : partition_),
        borrowing_(borrowing),
        continues_(state.scheduling().continue_looking),
        is_33_(state.scheduling().release == StockRelease::k33),
        trail_(trail) {}

  void run() {
    Amounts blocked;
    if (wanted_.has_asks()) visit(state_.on(partition_, state_.queues().front()), wanted_.total, blocked);
  }

 private:
  /// `limit` is what the parent lets the queue grow to. If it is blocked, `blocked` is the room that it
  /// keeps.
  Outcome visit(PartitionQueue& queue, const Amounts& limit, Amounts& blocked) {
    if (!borrowing_ && !queue.accessible) return Outcome::kPassed;
    const Amounts& most =
        borrowing_ ? partition_.total : calculator_.lesser(queue.max, limit, state_.cluster_total());
    return queue.queue->is_leaf() ? visit_leaf(queue, limit, most, blocked)
                                  : visit_parent(queue, limit, most, blocked);
  }

  /// A full queue is still visited if it would not be without these reservations, which it may trade.
  [[nodiscard]] bool is_full_only_by(const Amounts& reserved, const Amounts& used,
                                     const Amounts& most) const {
    return continues_ && has_any(calculator_, reserved) && state_.less(used - reserved, most);
  }

  /// Hadoop reads this from its metrics, which have only the default partition's memory and vcores.
  [[nodiscard]] Amounts reserved_in_metrics(const PartitionQueue& parent) const {
    Amounts reserved = state_.zero();
    if (const PartitionQueue* home = state_.default_partition().find(parent.queue->id)) {
      reserved[kMemory] = home->reserved[kMemory];
      reserved[kVcores] = home->reserved[kVcores];
    }
    return reserved;
  }

  Outcome visit_parent(PartitionQueue& parent, const Amounts& limit, const Amounts& most, Amounts& blocked) {
    const Amounts used = parent.used - parent.killable;
    if (!state_.less(used, most) && !is_full_only_by(reserved_in_metrics(parent), used, most))
      return Outcome::kPassed;

    // 3.3 holds each child to its max on the way down, and later releases each parent.
    return visit_children(
        parent, (is_33_ ? limit : calculator_.lesser(limit, parent.max, state_.cluster_total())) - used,
        blocked);
  }

  Outcome visit_children(const PartitionQueue& parent, Amounts room, Amounts& blocked) {
    bool for_traders = is_for_traders(room);
    Outcome outcome = Outcome::kPassed;
    const std::vector<RankedQueue> borrowers =
        borrowing_ ? borrowers_under(parent) : std::vector<RankedQueue>();
    Amounts kept;
    for (const auto& [rank, child] : borrowing_ ? borrowers : parent.asking) {
      if (for_traders && child->traders == 0) continue;
      const Outcome of_child = for_traders && is_held_at_its_usage(*child, room)
                                   ? visit_held(*child, kept)
                                   : visit(*child, limit_of(*child, room), kept);
      if (of_child == Outcome::kTaken) return of_child;
      if (of_child == Outcome::kPassed) continue;
      if (std::exchange(outcome, Outcome::kBlocked) != Outcome::kBlocked) blocked = state_.zero();
      if (state_.less(kept, state_.zero())) continue;
      room.add(kept, -1);
      blocked.add(kept);
      for_traders = is_for_traders(room);
    }
    return outcome;
  }

  [[nodiscard]] Amounts limit_of(const PartitionQueue& child, const Amounts& room) const {
    Amounts limit = room + child.used;
    if (is_33_) limit = calculator_.lesser(limit, calculator_.round_down(child.max), state_.cluster_total());
    for_types(calculator_.counted(), [&](std::size_t type) { limit[type] = round_down(limit, type); });
    return limit;
  }

  [[nodiscard]] Amount round_down(const Amounts& amounts, std::size_t type) const {
    return hadoop::round_down(amounts[type], calculator_.minimum_allocation()[type]);
  }

  /// Whether its limit is exactly what it uses, so that visit_held() needs to compare nothing.
  [[nodiscard]] bool is_held_at_its_usage(const PartitionQueue& child, const Amounts& room) const {
    bool is_held = child.accessible && continues_;
    for_types(calculator_.counted(), [&](std::size_t type) {
      is_held &= room[type] == 0 && child.used[type] <= child.max[type] &&
                 round_down(child.used, type) == child.used[type];
    });
    return is_held;
  }

  Outcome visit_held(PartitionQueue& queue, Amounts& blocked) {
    if (queue.queue->is_leaf()) return visit_leaf(queue, queue.used, queue.used, blocked, /*is_held=*/true);
    return queue.reserved[kMemory] > 0 ? visit_children(queue, state_.zero(), blocked)
                                       : visit(queue, queue.used, blocked);
  }

  /// Whether only traders can get anything under a parent with that room, as is usual on a busy cluster.
  [[nodiscard]] bool is_for_traders(const Amounts& room) const {
    return partition_.label == kNoLabel && !has_any(calculator_, room) && state_.killable().empty();
  }

  /// The children with asks on the default partition, in the order of their usage on the node's.
  std::vector<RankedQueue> borrowers_under(const PartitionQueue& parent) {
    std::vector<RankedQueue> order;
    for (const auto& [rank, at_home] : wanted_.find(parent.queue->id)->asking) {
      PartitionQueue& child = state_.on(partition_, *at_home->queue);
      order.push_back({rank_of(calculator_, child), &child});
    }
    std::sort(order.begin(), order.end(),
              [](const RankedQueue& a, const RankedQueue& b) { return a.rank < b.rank; });
    return order;
  }

  [[gnu::noinline, gnu::flatten]] Outcome visit_leaf(PartitionQueue& leaf, const Amounts& limit,
                                                     const Amounts& most, Amounts& headroom,
                                                     bool is_held = false) {
    Queue& queue = *leaf.queue;
    prefetch_until(&leaf.users.limit, &leaf.users + 1);
    if (!queue.to_reorder.empty()) state_.reorder_apps(queue);
    const bool is_full = is_held || !state_.less(leaf.used, most);
    // A full leaf goes on only as far as its applications, asking or not, have reservations to trade.
    const auto may_trade = [&](const App* app) {
      return continues_ && (is_held || is_full_only_by(reserved_by(state_, *app, kNoLabel), leaf.used, most));
    };
    if (is_full ? queue.trading.empty() || !may_trade(queue.trading.front())
                : queue.asking.empty() && queue.sated.empty())
      return Outcome::kPassed;
    ++queue.visits;
    queue.visited_limit = limit;
    (headroom = most).add(leaf.used, -1);
    Outcome outcome = Outcome::kPassed;
    if (is_full) {
      for (auto app = queue.trading.begin();
           outcome == Outcome::kPassed && app != queue.trading.end() && may_trade(*app); ++app)
        outcome = visit_app(**app, leaf, headroom);
    } else {
      for (auto app = queue.asking.begin(); outcome == Outcome::kPassed && app != queue.asking.end(); ++app)
        outcome = visit_app(*app->second, leaf, headroom);
    }
    return outcome;
  }

  Outcome visit_app(App& app, PartitionQueue& leaf, const Amounts& headroom) {
    prefetch_until(&app, &app.spec);
    prefetch_until(app.user, &app.user->demand);
    __builtin_prefetch(static_cast<const void*>(app.pending.data()));
    const auto usage = app.usage.find(wanted_.label);
    if (usage == app.usage.end() || usage->second.asks == 0) return Outcome::kPassed;
    const Amounts* excess = excess_over_user_limit(app, leaf);
    if (excess == nullptr) return Outcome::kPassed;
    Amounts room = headroom;
    if (continues_) room.add(reserved_by(state_, app, partition_.label));

    for (Ask* ask : app.pending) {
      if (borrowing_ && ask->key == kMasterKey && !state_.settings().masters_borrow) break;
      const bool on_its_label = ask->partition == &wanted_;
      // From 3.5, an ask for another label meets the tests below before it is found not to match.
      if (!on_its_label && state_.scheduling().release < StockRelease::k35) continue;
      if (!continues_ && !may_reserve_more(*ask)) continue;
      // 3.3 compares only the dominant shares.
      if (is_33_ ? state_.less(room, ask->size) : !fits(calculator_, ask->size, room)) {
        if (trail_.first_blocker.ask == nullptr) trail_.first_blocker = {ask, &leaf};
        return Outcome::kBlocked;
      }
      Offer& offer = trail_.steps.emplace_back().offer;
      offer.ask = ask;
      offer.leaf = &leaf;
      offer.borrowing = borrowing_;
      offer.on_its_label = on_its_label;
      if (on_its_label) set_terms(offer, headroom, *excess);
      const Answer answer = judge_last_step();
      if (takes_node(answer)) return Outcome::kTaken;
      if (answer == Answer::kNextApp) break;
    }
    return Outcome::kPassed;
  }

  /// Null if the user is above the limit, and this application's reservations do not explain that. On any
  /// label, Hadoop looks for the explanation in the default partition.
  const Amounts* excess_over_user_limit(const App& app, PartitionQueue& leaf) {
    const User& user = *app.user;
    const Amounts& used = used_by(state_, user, partition_.label);
    if (!has_any(calculator_, used)) return &state_.zero();
    if (!borrowing_ && user.weight == 1 && !state_.less(common_user_limit(state_, leaf), used))
      return &state_.zero();
    const Amounts limit =
        borrowing_ ? borrowing_user_limit(state_, leaf, user) : user_limit(state_, leaf, user);
    if (!state_.less(limit, used)) return &state_.zero();
    if (!continues_ ||
        state_.less(limit, used_by(state_, user, kNoLabel) - reserved_by(state_, app, kNoLabel)))
      return nullptr;
    return &(excess_ = used - limit);
  }

  bool may_reserve_more(Ask& ask) {
    if (std::ssize(ask.reserved) < ask.pending) return true;
    const Millis after = state_.may_reserve_after(ask);
    if (after >= state_.now()) trail_.good_until = std::min(trail_.good_until, after);
    return after < state_.now();
  }

  /// An ask that is past a limit, or has all the reservations that it may, can only trade one.
  void set_terms(Offer& offer, const Amounts& headroom, const Amounts& excess) {
    Ask& ask = *offer.ask;
    ask.offered_version = state_.version();
    offer.may_kill = may_kill(state_, *offer.leaf);
    if (!continues_) return;
    (offer.to_free = ask.size).add(headroom, -1);
    if (state_.less(offer.to_free, excess)) offer.to_free = excess;
    if (!has_any(calculator_, offer.to_free)) {
      if (may_reserve_more(ask)) return;
      offer.to_free = ask.size;
    }
    const auto will_do = [&](const Node* node) {
      return fits(calculator_, offer.to_free, ask.was_resized ? node->reserved->size : ask.size);
    };
    offer.if_it_fits = std::ranges::any_of(ask.reserved, will_do) ? Answer::kTrade : Answer::kNextApp;
    offer.if_it_does_not = Answer::kNextApp;
  }

  Answer judge_last_step() {
    auto& [offer, verdict] = trail_.steps.back();
    const Answer answer = (verdict = judge(state_, offer, node_)).answer;
    const bool can_take = offer.on_its_label && takes_node(offer.if_it_fits);
    if (!can_take && !offer.ask->prefer && !state_.has_lenders()) trail_.steps.pop_back();
    return answer;
  }

  State& state_;
  const ResourceCalculator& calculator_;
  const Node& node_;
  Partition& partition_;
  const Partition& wanted_;  ///< the label of the asks
  bool borrowing_;
  bool continues_;  ///< reservations-continue-look-all-nodes
  bool is_33_;
  Trail& trail_;
  Amounts excess_;  ///< of the application in hand
};

}  // namespace

void walk(State& state, const Node& node, bool borrowing, Trail& trail) {
  trail.steps.clear();
  trail.first_blocker = {};
  trail.good_until = kUnlimited;
  Walker(state, node, borrowing, trail).run();
}

bool may_kill(const State& state, const PartitionQueue& leaf) {
  return !state.killable().empty() && state.less(leaf.used, leaf.min);
}

}  // namespace capsched::stock
