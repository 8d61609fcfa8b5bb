#include "allocator/capped_queues.hpp"

#include <vector>

#include "allocator/node_index.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

// The subtree's first ask whose user is within its limit.
const Ask* first_ask(const Books& books, const QueueLane& lane) {
  const Ask* ask = nullptr;
  lane.children.find(kAnySize,
                     [&](const auto& child) { return (ask = first_ask(books, *child.item)) != nullptr; });
  lane.users.find(kAnySize, [&](const auto& user) {
    if (!over_user_limit(books, *user.item)) ask = user.item->apps.front().item->asks.front().item;
    return ask != nullptr;
  });
  return ask;
}

// Hadoop hands a limit down the tree: at each queue, its max or what the parent has left for it. It takes
// the one with the lower dominant share whole, even where the other is lower in some resource.
class CappedWalk {
 public:
  explicit CappedWalk(const Books& books) : books_(books) {}

  CappedSearch run(const Partition& partition) {
    const QueueLane& root = *partition.root();
    visit(root, partition.total, partition.emptiest.mask());
    return result_;
  }

 private:
  [[nodiscard]] bool done() const { return result_.turn.ask != nullptr || result_.stalled; }
  [[nodiscard]] bool less(const Amounts& a, const Amounts& b) const {
    return books_.shares.less(a, b, books_.cluster_total);
  }

  // Returns the room that the subtree keeps from later queues.
  Amounts visit(const QueueLane& lane, const Amounts& inherited, SizeMask fitting) {
    const Amounts& limit = less(inherited, lane.max) ? inherited : lane.max;
    if (lane.at_max()) return press_on_max(lane, limit);
    if (!lane.capped.empty()) return visit_children(lane, limit, fitting & lane.within_max);
    fitting &= lane.seat.mask & lane.partition->sizes.fitting(limit, lane.used);
    if (fitting != 0) result_.turn = turn_in_queue(books_, lane, fitting);
    return Amounts(limit.size());
  }

  Amounts visit_children(const QueueLane& lane, const Amounts& limit, SizeMask fitting) {
    Amounts kept(limit.size());
    const auto try_child = [&](const QueueLane& child) {
      Amounts left = limit;
      left.add(kept, -1);
      left.add(lane.used, -1);
      left.add(child.used);
      kept.add(visit(child, books_.shares.whole_steps(left), fitting));
      kept.cap(kMaxAmount);
      return done();
    };
    std::vector<QueueLane*> capped;
    lane.capped.collect(kAnySize, ~std::uint64_t{0}, capped);
    auto next = capped.begin();
    const auto try_capped_up_to = [&](const Rank* rank) {
      for (; next != capped.end() && (rank == nullptr || !(*rank < (*next)->rank)); ++next) {
        if (try_child(**next)) return true;
      }
      return false;
    };
    const bool ended = lane.children.find(fitting, [&](const auto& child) {
      return try_capped_up_to(&child.rank) || (child.item->among_capped.mask == 0 && try_child(*child.item));
    });
    if (!ended) try_capped_up_to(nullptr);
    return kept;
  }

  // If the limit has room for the ask, Hadoop proposes it, finds it over the max, and proposes it again at
  // every heartbeat. If not, the queue keeps what room it has.
  Amounts press_on_max(const QueueLane& lane, const Amounts& limit) {
    Amounts none(limit.size());
    const Ask* ask = less(lane.used, limit) ? first_ask(books_, lane) : nullptr;
    if (ask == nullptr) return none;
    Amounts room(limit.size());
    bool fits = true;
    for (std::size_t type = 0; type < books_.shares.counted(); ++type) {
      room[type] = std::max<Amount>(0, limit[type] - lane.used[type]);
      fits &= ask->size[type] <= limit[type] - lane.used[type];
    }
    if (fits && choose_node(books_, *ask) == nullptr) return none;
    result_.stalled = fits;
    if (fits || result_.obstacle == nullptr) result_.obstacle = &lane;
    return fits ? none : room;
  }

  const Books& books_;
  CappedSearch result_;
};

}  // namespace

CappedSearch search_past_capped(const Books& books, const Partition& partition) {
  return CappedWalk(books).run(partition);
}

}  // namespace capsched::alloc
