#include "allocator/starvation.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <tuple>
#include <utility>

#include "allocator/holds.hpp"
#include "allocator/node_index.hpp"
#include "allocator/preferences.hpp"
#include "allocator/rules.hpp"
#include "allocator/search.hpp"

namespace capsched::alloc {
namespace {

// At most one node in this many is held, but always one.
constexpr std::int64_t kNodesPerHold = 10;

class Overtaken {
 public:
  Overtaken(Books& books, const Ask& winner, const Partition& partition)
      : books_(books),
        partition_(partition),
        winner_(winner.lane->partition == &partition ? &winner : nullptr) {
    const QueueLane* lane = winner_ == nullptr ? partition.root() : winner.lane->user->leaf;
    for (; lane != nullptr; lane = lane->parent) path_.push_back(lane);
  }

  std::vector<Ask*> find() && {
    if (partition_.root() != nullptr) visit(*partition_.root());
    partition_.delayed.find(kAnySize, [&](const auto& ask) { return consider(*ask.item); });
    std::sort(found_.begin(), found_.end(), comes_before);
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool on_path(const QueueLane* lane) const { return std::ranges::count(path_, lane) > 0; }

  void visit(const QueueLane& lane) {
    lane.children.find(kAnySize, [&](const auto& child) {
      visit(*child.item);
      return on_path(child.item);
    });
    const bool own_leaf = winner_ != nullptr && winner_->lane->user->leaf == &lane;
    lane.users.find(kAnySize, [&](const auto& user) {
      user.item->apps.find(kAnySize, [&](const auto& app) {
        if (own_leaf && winner_->lane->seat.rank < app.rank) return true;
        return app.item->asks.find(kAnySize, [&](const auto& ask) { return consider(*ask.item); });
      });
      return false;
    });
  }

  // Returns false, so that the search goes on.
  bool consider(Ask& ask) {
    if (ask.gang || !ask.app->runnable || (winner_ != nullptr && !comes_before(&ask, winner_))) return false;
    if (queues_could_allow(ask) && lacks_room(ask) && !over_user_limit(books_, *ask.lane->user))
      found_.push_back(&ask);
    return false;
  }

  // A queue that the winner does not share must have room now, and one that it shares when empty.
  [[nodiscard]] bool queues_could_allow(const Ask& ask) const {
    for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent) {
      if (!lane->accessible) return false;
      for (std::size_t type = 0; type < ask.size.size(); ++type) {
        if (ask.size[type] > lane->limit(type)) return false;
      }
    }
    const std::optional<QueueRefusal> refusal = queue_refusal(ask, 1);
    return !refusal || on_path(refusal->lane);
  }

  bool lacks_room(const Ask& ask) {
    if (queue_refusal(ask, 1) || choose_node(books_, ask) == nullptr) return true;
    return ask.preferred && best_match(books_, ask, partition_) == nullptr;
  }

  Books& books_;
  const Partition& partition_;
  const Ask* winner_;
  std::vector<const QueueLane*> path_;
  std::vector<Ask*> found_;
};

// The least part of the container, over the counted resources, that is free on the node.
double part_free(const Books& books, const Node& node, const Amounts& size) {
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    if (size[type] > 0)
      least = std::min(least, static_cast<double>(free_on(node, type)) / static_cast<double>(size[type]));
  }
  return least;
}

// Masters end after their applications' other containers, which a held node would keep waiting.
bool can_be_cleared(const Books& books, const Node& node, const Amounts& size) {
  Amounts room = node.capacity;
  for (const Slot slot : node.containers.slots(books.containers)) {
    const Container& container = books.containers[slot];
    if (container.ask->is_master()) room.add(size_of(container), -1);
  }
  for (std::size_t type = 0; type < books.shares.counted(); ++type) {
    if (size[type] > room[type]) return false;
  }
  return true;
}

// Returns whether the label's review is over.
bool hold_nodes_for(Books& books, Partition& partition, Ask& ask) {
  if (!ask.holding) ask.holding = std::make_unique<Holding>();
  Holding& holding = *ask.holding;
  const std::int64_t wanted = std::min(ask.pending(), holding.width) - std::ssize(holding.nodes);
  if (wanted <= 0 || books.now < holding.rest_until) return false;
  std::int64_t running = 0;
  std::vector<std::tuple<bool, double, std::uint32_t, Node*>> nodes;
  for (const auto& node : books.nodes) {
    if (!node || node->partition != &partition || !takes_containers(node->state)) continue;
    ++running;
    if (node->held || !is_usable(*node, ask)) continue;
    nodes.emplace_back(holding.lapsed.contains(node->id), -part_free(books, *node, ask.size), node->name_rank,
                       node.get());
  }
  const std::int64_t allowed =
      std::min(wanted, std::max<std::int64_t>(1, running / kNodesPerHold) - partition.root()->holds);
  if (allowed <= 0) return true;
  std::int64_t taken = 0;
  std::make_heap(nodes.begin(), nodes.end(), std::greater{});
  for (; taken < allowed && !nodes.empty(); nodes.pop_back()) {
    std::pop_heap(nodes.begin(), nodes.end(), std::greater{});
    Node& node = *std::get<Node*>(nodes.back());
    if (!can_be_cleared(books, node, ask.size)) continue;
    hold(books, node, ask);
    ++taken;
  }
  if (taken == 0) rest(books, ask);
  return taken > 0;
}

}  // namespace

std::vector<Ask*> overtaken_by(Books& books, const Ask& winner, const Partition& partition) {
  return Overtaken(books, winner, partition).find();
}

void review_starvation(Books& books, Partition& partition, const std::vector<Ask*>& overtaken) {
  if (!overtaken.empty()) partition.next_winner = 0;
  bool over = false;
  for (Ask* ask : overtaken) {
    if (std::exchange(ask->overtaken, true)) {
      over = over || hold_nodes_for(books, partition, *ask);
    } else if (ask->holding) {
      ask->holding->width = 1;
    }
  }
}

}  // namespace capsched::alloc
