// Lends the idle nodes of non-exclusive labels to asks that have no label.
//
// Those asks have a second index, from which no limit of their own label removes them. The search sorts the
// queues by their rank on the lending label as it goes.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "allocator/index/search.hpp"
#include "allocator/locality/delay_scheduling.hpp"
#include "allocator/state/waits.hpp"

namespace capsched::alloc {

class Borrowing {
 public:
  Borrowing(const SchedulerState& state, DelayScheduling& delays) : state_(state), delays_(delays) {}

  /// Call it when a label becomes non-exclusive. Until then no index is kept.
  void start(const Partition& unlabelled) {
    if (std::exchange(unlabelled_, &unlabelled) != nullptr) return;
    for (const auto& [id, app] : state_.apps()) {
      for (const auto& [key, ask] : app.asks) {
        if (ask.home != nullptr) follow(ask);
      }
    }
  }

  void follow(const Ask& ask) {
    if (&ask.partition() == unlabelled_) update(ask);
  }
  void follow(const PartitionApp& app) {
    if (app.partition == unlabelled_) update(app);
  }

  /// Whether the ask is of a kind that borrows, has something pending, and is not backing off.
  [[nodiscard]] bool wants_to_borrow(const Ask& ask) const {
    return &ask.partition() == unlabelled_ && ask.pending() > 0 && !ask.gang &&
           (!ask.is_am() || state_.settings().masters_borrow) && !ask.is_backing_off();
  }

  /// For when no ask can be served on its own label. The least used lender goes first. `instead` is given an
  /// ask and its best node, and returns the one that it takes, or null.
  [[gnu::noinline]] Turn next_turn(const auto& instead) {
    std::vector<std::pair<Rank, const Partition*>> lenders;
    for (const Partition* lender : state_.lenders()) {
      if (!may_lend(*lender)) continue;
      const double used = state_.on(*lender, state_.queues().front()).index->used_share;
      lenders.push_back({{ordinal(used), index_of(lender->label)}, lender});
    }
    std::sort(lenders.begin(), lenders.end());
    for (const auto& [rank, lender] : lenders) {
      if (const Turn turn = turn_in_queue(*lender->lends_to->root(), *lender, instead); turn.ask != nullptr)
        return turn;
    }
    return {};
  }

  [[nodiscard]] bool has_node_for(const Ask& ask, const Partition& lender) const {
    return (ask.preferences() != nullptr ? delays_.racks().best_match(ask, lender)
                                         : choose_node(state_, ask, lender)) != nullptr;
  }

  /// What keeps the ask from such a node.
  [[nodiscard]] Wait explain(const Ask& ask, const Partition& lender) const {
    if (const auto refusal = borrowing_refusal(ask, lender)) {
      Wait wait = stopped_by_queue(ask, *refusal);
      wait.label = refusal->queue->partition->label;
      return wait;
    }
    const PartitionUser& user = state_.on(lender, *ask.app->user);
    if (const auto kept = unlent_for(ask, lender))
      return stopped_by_lending(*user.leaf, *kept, ask.size[kept->resource], WaitCause::kLendingLimit);
    const Amounts limit =
        weighted_user_limit(state_.calculator(), borrowing_user_limit(*user.leaf), user.user->weight);
    if (!state_.less(limit, user.used())) return delays_.explain(ask, lender).value_or(Wait{});
    return stopped_by_user_limit(state_, ask, user, {.used = user.used(), .limit = limit});
  }

  void audit(Audit& audit) const {
    audit.asks([&](const Ask& ask) {
      if (ask.home == nullptr) return;
      audit.check_entry(apps_.of(*ask.home).asks, ask, asks_.of(ask), wanted_by(ask));
    });
    audit.apps([&](const App& app) {
      for (const auto& each : app.partitions) {
        audit.check_ranking(apps_.of(*each).asks, "its order of asks that borrow");
        audit.check_entry(queues_.of(*each->user->leaf).apps, *each, apps_.of(*each).entry, wanted_by(*each));
      }
    });
    audit.queues([&](const PartitionQueue& queue) {
      const QueuePart& part = queues_.of(queue);
      audit.check_ranking(part.children, "its list of children that borrow");
      audit.check_ranking(part.apps, "its order of applications that borrow");
      if (queue.parent == nullptr) return;
      audit.check_entry(queues_.of(*queue.parent).children, queue, part.entry, part.wanted());
    });
  }

 private:
  struct AppPart {
    IndexEntry entry;
    Ranking<Ask, 1> asks;
  };
  struct QueuePart {
    SizeMask wanted() const { return children.mask() | apps.mask(); }
    IndexEntry entry;
    Ranking<PartitionQueue, 1> children;  // in no useful order
    Ranking<PartitionApp, 1> apps;
  };

  SizeMask wanted_by(const Ask& ask) const { return wants_to_borrow(ask) ? ask.size_class() : 0; }
  SizeMask wanted_by(const PartitionApp& app) const {
    return app.app->runnable() ? apps_.of(app).asks.mask() : 0;
  }

  void update(const Ask& ask) {
    if (apps_[*ask.home].asks.place(ask, asks_[ask], {ask.rank(), wanted_by(ask)})) update(*ask.home);
  }

  void update(const PartitionApp& app) {
    const PartitionQueue* queue = app.user->leaf;
    bool changed = queues_[*queue].apps.place(app, apps_[app].entry, {app.app->rank(), wanted_by(app)});
    for (; changed && queue->parent != nullptr; queue = queue->parent) {
      QueuePart& child = queues_[*queue];
      changed = queues_[*queue->parent].children.place(*queue, child.entry,
                                                       {{0, index_of(queue->id())}, child.wanted()});
    }
  }

  // `home` is the queue without a label. Queues that may use the lender go before the others.
  Turn turn_in_queue(const PartitionQueue& home, const Partition& lender, const auto& instead) {
    if (home.queue->leaf) return turn_in_leaf(home, lender, instead);
    std::vector<std::pair<std::pair<bool, Rank>, const PartitionQueue*>> children;
    queues_.of(home).children.find(lendable(lender), [&](const auto& child) {
      const PartitionQueue& lent = state_.on(lender, *child.item->queue);
      children.push_back({{!lent.accessible, lent.rank()}, child.item});
      return false;
    });
    while (!children.empty()) {
      const auto first = std::min_element(children.begin(), children.end());
      if (const Turn turn = turn_in_queue(*first->second, lender, instead); turn.ask != nullptr) return turn;
      children.erase(first);
    }
    return {};
  }

  Turn turn_in_leaf(const PartitionQueue& home, const Partition& lender, const auto& instead) {
    const auto node_for = [&](const Ask& ask) -> const Node* {
      if (borrowing_refusal(ask, lender) || unlent_for(ask, lender)) return nullptr;
      const Node* node = choose_node(state_, ask, lender);
      if (node != nullptr && ask.preferences() != nullptr) node = delays_.take_turn_at(ask, lender);
      return node != nullptr ? instead(ask, *node) : nullptr;
    };
    const Amounts limit = borrowing_user_limit(state_.on(lender, *home.queue));
    Turn turn;
    queues_.of(home).apps.find(lendable(lender), [&](const auto& app) {
      const User& user = *app.item->app->user;
      if (state_.less(weighted_user_limit(state_.calculator(), limit, user.weight),
                      state_.on(lender, user).used()))
        return false;
      return apps_.of(*app.item).asks.find(lendable(lender), [&](const auto& ask) {
        if (const Node* node = node_for(*ask.item)) turn = {ask.item, node};
        return turn.ask != nullptr;
      });
    });
    return turn;
  }

  // Whether one of its nodes has room for a size that would borrow.
  bool may_lend(const Partition& lender) const {
    const PartitionQueue* home = lender.lends_to->root();
    return home != nullptr && (queues_.of(*home).wanted() & lendable(lender)) != 0;
  }

  // The classes without a label that fit on one of its nodes.
  static SizeMask lendable(const Partition& lender) { return lender.nodes->lent.emptiest.mask(); }

  // For a user of weight 1 on the lender's label, where only the label's total caps it.
  Amounts borrowing_user_limit(const PartitionQueue& leaf) const {
    UserLimitTerms terms = leaf.terms;
    terms.ceiling = leaf.partition->total();
    return compute_user_limit(state_.calculator(), terms, Ledger::load(state_, leaf),
                              leaf.queue->active_weight(), leaf.partition->total());
  }

  // No queue's max applies to a borrower, so only the label as a whole can refuse it.
  std::optional<LendingRefusal> unlent_for(const Ask& ask, const Partition& lender) const {
    if (!lender.keeps_room()) return std::nullopt;
    return lending_refusal(state_.on(lender, *ask.app->user->queue), ask.size, 1, false,
                           [](const auto& queue, std::size_t type) {
                             return queue.parent == nullptr
                                        ? queue.used()[type] + limit_on_label(queue, type) -
                                              queue.partition->total()[type]
                                        : -2 * kMaxAmount;
                           });
  }

  // A queue that its capability disables for the ask must not get round that by borrowing.
  std::optional<QueueRefusal> borrowing_refusal(const Ask& ask, const Partition& lender) const {
    const PartitionQueue* lent = &state_.on(lender, *ask.app->user->queue);
    for (const PartitionQueue* home = &ask.leaf(); home != nullptr;
         home = home->parent, lent = lent->parent) {
      for (std::size_t type = 0; type < ask.size.size(); ++type) {
        if (ask.size[type] == 0) continue;
        if (home->capability.size() != 0 && ask.size[type] > home->capability[type])
          return QueueRefusal{home, type, true};
        if (lent->capability.size() != 0 && ask.size[type] > lent->capability[type] - lent->used()[type])
          return QueueRefusal{lent, type, true};
      }
    }
    return std::nullopt;
  }

  const SchedulerState& state_;
  DelayScheduling& delays_;
  const Partition* unlabelled_ = nullptr;  // once a label has lent
  SideTable<Ask, IndexEntry> asks_;
  SideTable<PartitionApp, AppPart> apps_;
  SideTable<PartitionQueue, QueuePart> queues_;
};

}  // namespace capsched::alloc
