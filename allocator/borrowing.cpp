#include "allocator/borrowing.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "allocator/ledger.hpp"
#include "allocator/node_index.hpp"
#include "allocator/preferences.hpp"

namespace capsched::alloc {
namespace {

class BorrowerSearch {
 public:
  BorrowerSearch(Books& books, Partition& lender, const BorrowerTest& is_due)
      : books_(books), lender_(lender), is_due_(is_due), fitting_(lender.spare_emptiest.mask()) {}

  // `home` is the queue's lane without a label. Queues that may use the lender go before the others.
  Turn in_queue(const QueueLane& home) {
    if (home.queue->leaf) return in_leaf(home);
    std::vector<std::pair<std::pair<bool, Rank>, const QueueLane*>> children;
    home.borrowing_children.find(fitting_, [&](const auto& child) {
      const QueueLane& lent = queue_lane(books_, lender_, *child.item->queue);
      children.push_back({{!lent.accessible, lent.rank}, child.item});
      return false;
    });
    while (!children.empty()) {
      const auto first = std::min_element(children.begin(), children.end());
      if (const Turn turn = in_queue(*first->second); turn.ask != nullptr) return turn;
      children.erase(first);
    }
    return {};
  }

 private:
  Turn in_leaf(const QueueLane& home) {
    const Amounts limit = borrowing_user_limit(books_, queue_lane(books_, lender_, *home.queue));
    Turn turn;
    home.borrowing_apps.find(fitting_, [&](const auto& app) {
      const UserLane& user = lane_of(books_, *app.item->app->user, lender_);
      if (books_.shares.less(weighted_user_limit(books_.shares, limit, user.user->weight), user.used,
                             books_.cluster_total))
        return false;
      return app.item->borrowing_asks.find(fitting_, [&](const auto& ask) {
        if (Node* node = node_for(*ask.item)) turn = {ask.item, node};
        return turn.ask != nullptr;
      });
    });
    return turn;
  }

  Node* node_for(Ask& ask) {
    if (is_due_ && !is_due_(ask)) return nullptr;
    Node* node = borrowing_refusal(books_, ask, lender_) ? nullptr : choose_node(books_, ask, lender_);
    return node != nullptr && ask.preferred ? take_turn_at(books_, ask, lender_) : node;
  }

  Books& books_;
  Partition& lender_;
  const BorrowerTest& is_due_;
  SizeMask fitting_;
};

void start_borrowing(Books& books, Partition& home) {
  if (std::exchange(home.borrows, true)) return;
  home.masters_borrow = books.settings.masters_borrow;
  for (const auto& [id, app] : books.apps) {
    for (auto& [key, ask] : app->asks) {
      if (ask.lane != nullptr && ask.lane->partition == &home) seat_borrower(ask);
    }
  }
}

}  // namespace

void set_exclusive(Books& books, LabelId label, bool exclusive) {
  Partition& partition = partition_of(books, label);
  if (exclusive == (partition.lends_to == nullptr)) return;
  for (const auto& node : books.nodes) {
    if (node && node->partition == &partition) unseat_node(*node);
  }
  books.stale = partition.nodes_stale = true;
  if (exclusive) {
    partition.lends_to = nullptr;
    std::erase(books.lenders, &partition);
    return;
  }
  partition.lends_to = &partition_of(books, kNoLabel);
  books.lenders.push_back(&partition);
  start_borrowing(books, *partition.lends_to);
}

bool wants_to_borrow(const Ask& ask) {
  const Partition& home = *ask.lane->partition;
  return home.borrows && ask.pending() > 0 && !ask.gang && (!ask.is_master() || home.masters_borrow) &&
         (ask.parked_in == nullptr || ask.parked_in == &home.delayed);
}

void seat_borrower(Ask& ask) {
  if (ask.lane->borrowing_asks.place(ask, ask.borrowing,
                                     {ask.rank(), wants_to_borrow(ask) ? ask.size_class : 0}))
    seat_borrower(*ask.lane);
}

void seat_borrower(AppLane& lane) {
  const App& app = *lane.app;
  QueueLane* queue = lane.user->leaf;
  bool changed = queue->borrowing_apps.place(lane, lane.borrowing,
                                             {app.rank(), app.runnable ? lane.borrowing_asks.mask() : 0});
  for (; changed && queue->parent != nullptr; queue = queue->parent) {
    changed = queue->parent->borrowing_children.place(*queue, queue->borrowing,
                                                      {{0, index_of(queue->queue->id)}, queue->borrowers()});
  }
}

// A queue that its capability disables for the ask must not get round that by borrowing.
std::optional<QueueRefusal> borrowing_refusal(Books& books, const Ask& ask, Partition& lender) {
  const QueueLane* lent = &queue_lane(books, lender, *ask.app->user->queue);
  for (const QueueLane* home = ask.lane->user->leaf; home != nullptr;
       home = home->parent, lent = lent->parent) {
    for (std::size_t type = 0; type < ask.size.size(); ++type) {
      if (ask.size[type] == 0) continue;
      if (home->capability.size() != 0 && ask.size[type] > home->capability[type])
        return QueueRefusal{home, type, true};
      if (lent->capability.size() != 0 && ask.size[type] > lent->capability[type] - lent->used[type])
        return QueueRefusal{lent, type, true};
    }
  }
  return std::nullopt;
}

bool may_lend(const Partition& lender) {
  const QueueLane* home = lender.lends_to->root();
  return home != nullptr && (home->borrowers() & lender.spare_emptiest.mask()) != 0;
}

Turn borrower_at(Books& books, Partition& lender, const BorrowerTest& is_due) {
  return BorrowerSearch(books, lender, is_due).in_queue(*lender.lends_to->root());
}

Turn next_borrower(Books& books) {
  std::vector<std::pair<Rank, Partition*>> lenders;
  for (Partition* lender : books.lenders) {
    if (!may_lend(*lender)) continue;
    const double used = queue_lane(books, *lender, books.queues.front()).used_share;
    lenders.push_back({{ordinal(used), index_of(lender->label)}, lender});
  }
  std::sort(lenders.begin(), lenders.end());
  for (const auto& [rank, lender] : lenders) {
    const Turn turn = borrower_at(books, *lender, {});
    if (turn.ask != nullptr) return turn;
  }
  return {};
}

}  // namespace capsched::alloc
