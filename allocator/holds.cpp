#include "allocator/holds.hpp"

#include <algorithm>
#include <utility>

#include "allocator/demand_index.hpp"
#include "allocator/node_index.hpp"
#include "allocator/rules.hpp"

namespace capsched::alloc {
namespace {

constexpr std::int64_t kPatiencesPerHold = 12;
constexpr int kMostLapses = 32;

Millis span_of(const Books& books, const Holding& holding) {
  return times(books.settings.patience, kPatiencesPerHold << holding.lapses);
}

void renew_hold(Books& books, Node& node) {
  const Millis until = after(books.now, span_of(books, *node.holder->holding));
  books.holds.place(node, node.among_held, {{ordinal(until), index_of(node.id)}, kAnySize});
}

void keep_queue_room(Books& books, const Ask& ask, Amount sign) {
  QueueLane& leaf = *ask.lane->user->leaf;
  for (QueueLane* lane = &leaf; lane != nullptr; lane = lane->parent) {
    if (lane->holds == 0) lane->kept = Amounts(books.shares.types());
    lane->holds += sign;
    lane->kept.add(ask.size, sign);
  }
  follow_queue_room(books, leaf);
}

bool may_take(const Books& books, const Node& node, const Ask& ask) {
  for (const QueueLane* lane = ask.lane->user->leaf; lane != nullptr; lane = lane->parent) {
    if (!lane->accessible) return false;
  }
  return ask.app->runnable && ask.parked_in != &books.backing_off && is_usable(node, ask) &&
         table_has_room(books, 1) && !over_user_limit(books, *ask.lane->user);
}

void lapse(Books& books, Node& node) {
  Ask& ask = *node.holder;
  ask.holding->lapsed.insert(node.id);
  ask.overtaken = false;
  if (ask.holding->rest_until <= books.now) rest(books, ask);
  end_hold(books, node);
}

}  // namespace

void hold(Books& books, Node& node, Ask& ask) {
  node.holder = &ask;
  node.closed = true;
  ask.holding->nodes.push_back(&node);
  renew_hold(books, node);
  if (has_room(books, node, ask.size)) books.holds_to_check.insert(node.id);
  seat_node(books, node);
  keep_queue_room(books, ask, 1);
}

void end_hold(Books& books, Node& node) {
  const Ask* ask = std::exchange(node.holder, nullptr);
  if (ask == nullptr) return;
  node.closed = false;
  std::erase(ask->holding->nodes, &node);
  books.holds.place(node, node.among_held, {});
  books.holds_to_check.erase(node.id);
  seat_node(books, node);
  node.partition->room_grew = true;
  keep_queue_room(books, *ask, -1);
}

void end_holds(Books& books, Ask& ask, std::int64_t most) {
  while (ask.holding && std::ssize(ask.holding->nodes) > most) end_hold(books, *ask.holding->nodes.back());
}

void rest(const Books& books, Ask& ask) {
  Holding& holding = *ask.holding;
  holding.rest_until = after(books.now, span_of(books, holding));
  holding.lapses = std::min(holding.lapses + 1, kMostLapses);
}

Turn next_cleared(Books& books) {
  for (auto next = books.holds_to_check.begin(); next != books.holds_to_check.end();) {
    Node& node = *books.find(*next++);
    Ask& ask = *node.holder;
    if (!has_room(books, node, ask.size)) {
      books.holds_to_check.erase(node.id);
      renew_hold(books, node);
    } else if (!queue_refusal(ask, 1)) {
      end_hold(books, node);
      if (!may_take(books, node, ask)) continue;
      ++ask.holding->width;
      return {&ask, &node};
    }
  }
  while (!books.holds.empty() && books.holds.front().rank.value <= ordinal(books.now))
    lapse(books, *books.holds.front().item);
  return {};
}

std::vector<Node*> lift_holds(Books& books) {
  std::vector<Node*> lifted;
  books.holds.collect(kAnySize, ~std::uint64_t{0}, lifted);
  for (Node* node : lifted) {
    node->closed = false;
    seat_node(books, *node);
  }
  return lifted;
}

void restore_holds(Books& books, const std::vector<Node*>& lifted) {
  for (Node* node : lifted) {
    if (node->held) end_hold(books, *node);
    node->closed = node->holder != nullptr;
    seat_node(books, *node);
  }
}

}  // namespace capsched::alloc
