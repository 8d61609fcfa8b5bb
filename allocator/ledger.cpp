#include "allocator/ledger.hpp"

#include <memory>
#include <utility>

#include "allocator/demand_index.hpp"
#include "allocator/holds.hpp"
#include "allocator/node_index.hpp"
#include "allocator/preferences.hpp"
#include "allocator/reporting.hpp"
#include "allocator/reservations.hpp"
#include "core/prefetch.hpp"

namespace capsched::alloc {
namespace {

void add_to_node_and_app(Books& books, const Container& container, Amount sign) {
  Node& node = *container.node;
  node.used.add(size_of(container), sign);
  seat_node(books, node);
  if (node.state == NodeState::kDecommissioning) {
    node.partition->total.add(size_of(container), sign);
    mark_lanes_stale(books, *node.partition);
  }
  Ask& ask = *container.ask;
  ask.held += sign;
  reconsider(books, ask);
  App& app = *ask.app;
  app.memory += size_of(container)[kMemory] * sign;
  if (app.order != AppOrder::kFifo) seat_lanes(app);
}

void add_to_sums(Books& books, UserLane& user, const Amounts& size, Amount sign) {
  QueueLane& leaf = *user.leaf;
  user.used.add(size, sign);
  if (user.user->active) leaf.load.active_used.add(size, sign);
  for (QueueLane* lane = &leaf; lane != nullptr; lane = lane->parent) lane->used.add(size, sign);
  user_usage_moved(books, user);
}

// An ask is in a size class while it has something pending.
void update_size_class(Books& books, Ask& ask) {
  Partition& partition = *ask.lane->partition;
  if (ask.pending() > 0) {
    ask.size_class = partition.sizes.join(ask.size);
    note_if_obstructing(books, ask);
  } else {
    partition.sizes.leave(ask.size);
  }
  const bool first_to_pack = ask.packs && !std::exchange(partition.packs, true);
  if (!partition.sizes.take_change() && !first_to_pack) return;
  partition.nodes_stale = true;
  mark_lanes_stale(books, partition);
}

}  // namespace

Partition& partition_of(Books& books, LabelId label) {
  Partition*& partition = books.labels[label];
  if (partition != nullptr) return *partition;
  partition = books.partitions.emplace_back(std::make_unique<Partition>(label, books.shares)).get();
  partition->predicts_hadoop = books.settings.predicts_hadoop;
  return *partition;
}

QueueLane& queue_lane(Books& books, Partition& partition, Queue& queue) {
  partition.lanes.resize(books.queues.size());
  std::unique_ptr<QueueLane>& lane = partition.lanes[index_of(queue.id)];
  if (lane) return *lane;
  QueueLane* parent = queue.id == kRootQueue
                          ? nullptr
                          : &queue_lane(books, partition, books.queues[index_of(queue.spec.parent)]);
  lane = std::make_unique<QueueLane>();
  lane->parent = parent;
  lane->partition = &partition;
  lane->queue = &queue;
  lane->used = lane->load.active_used = Amounts(books.shares.types());
  queue.lanes.push_back(lane.get());
  load_limits(books, *lane);
  rerank_path(books, *lane);
  return *lane;
}

UserLane& lane_of(Books& books, User& user, Partition& partition) {
  for (const auto& lane : user.lanes) {
    if (lane->leaf->partition == &partition) return *lane;
  }
  UserLane& lane = *user.lanes.emplace_back(std::make_unique<UserLane>());
  lane.user = &user;
  lane.leaf = &queue_lane(books, partition, *user.queue);
  lane.used = Amounts(books.shares.types());
  lane.member = lane.leaf->members.size();
  lane.leaf->members.push_back(&lane);
  return lane;
}

Ask& ask_of(Books& books, App& app, AskKey key) {
  const auto [entry, added] = app.asks.try_emplace(key);
  Ask& ask = entry->second;
  if (added) {
    ask.app = &app;
    ask.key = key;
    ask.serial = books.asks_made++;
  }
  return ask;
}

void mark_lanes_stale(Books& books, Partition& partition) { books.stale = partition.lanes_stale = true; }

void book(Books& books, Slot slot, Ask& ask, Node& node, const Amounts& size) {
  Container& container = books.containers[slot];
  container.ask = &ask;
  container.node = &node;
  if (&size != &ask.size && size != ask.size) container.own_size = std::make_unique<Amounts>(size);
  container.proposal = container.next_proposed = kNoSlot;
  ask.containers.add(books.containers, slot);
  node.containers.add(books.containers, slot);
  add_to_node_and_app(books, container, 1);
  charge(books, container);
}

void unbook(Books& books, Slot slot) {
  Container& container = books.containers[slot];
  prefetch_until(container.ask, &container.ask->parking);
  prefetch_until(container.node, &container.node->name);
  prefetch(*container.payer);
  for (const Slot other : {container.on_node.previous, container.on_node.next, container.in_ask.next}) {
    if (other != kNoSlot) prefetch(books.containers[other]);
  }
  prefetch_until(container.payer->leaf, &container.payer->leaf->members);
  __builtin_prefetch(&container.ask->app->memory);
  if (!container.node->partition->reserved.empty()) end_reservations(books, *container.node->partition);
  refund(books, container);
  add_to_node_and_app(books, container, -1);
  if (container.node->holder != nullptr) books.holds_to_check.insert(container.node->id);
  container.node->partition->churned = container.node->partition->ended = true;
  container.ask->containers.remove(books.containers, slot);
  container.node->containers.remove(books.containers, slot);
  books.containers.remove(slot);
}

void add_usage(Books& books, UserLane& user, const Amounts& size, Amount sign) {
  add_to_sums(books, user, size, sign);
  rerank_leaf_alone(books, *user.leaf);
}

void charge(Books& books, Container& container) {
  const Ask& ask = *container.ask;
  Partition& partition = *container.node->partition;
  const bool as_asked = ask.lane != nullptr && ask.lane->partition == &partition;
  container.payer = as_asked ? ask.lane->user : &lane_of(books, *ask.app->user, partition);
  add_to_sums(books, *container.payer, size_of(container), 1);
  rerank_path(books, *container.payer->leaf);
}

void refund(Books& books, Container& container) {
  add_to_sums(books, *container.payer, size_of(container), -1);
  rerank_path_later(books, *container.payer->leaf);
  container.node->partition->room_grew = true;
}

void note_if_obstructing(Books& books, const Ask& ask) {
  Partition& partition = *ask.lane->partition;
  if (!partition.predicts_hadoop || ask.gang) return;
  if ((partition.obstructing & ask.size_class) != 0) return;
  partition.obstructing |= ask.size_class;
  mark_lanes_stale(books, partition);
}

void set_counts(Books& books, Ask& ask, std::int64_t count, std::int64_t proposed) {
  const std::int64_t before = ask.pending();
  const bool asked = before > 0;
  ask.count = count;
  ask.proposed = proposed;
  if (ask.contests) ask.lane->partition->contest.containers += ask.pending() - before;
  if (ask.holding) end_holds(books, ask, ask.pending());
  if (ask.reserved > 0) end_reservations(books, ask, ask.pending());
  if (ask.app->order == AppOrder::kFairBySize) seat_lanes(*ask.app);
  if (asked == (ask.pending() > 0)) return;
  ask.holding.reset();
  ask.overtaken = false;
  ask.missed_loans = 0;
  if (ask.preferred) follow_pending(books, ask);
  tally(books, ask);
  update_size_class(books, ask);
  seat_ask(ask);
  App& app = *ask.app;
  if (asked ? --app.asking > 0 : app.asking++ > 0) return;
  app.user->asking_apps += asked ? -1 : 1;
  update_activity(books, *app.user);
}

void update_activity(Books& books, User& user) {
  const bool active = user.runnable_apps > 0 && user.asking_apps > 0;
  if (active == user.active) return;
  user.active = active;
  user.queue->active_users += active ? 1 : -1;
  for (const auto& lane : user.lanes) lane->leaf->load.active_used.add(lane->used, active ? 1 : -1);
  for (QueueLane* leaf : user.queue->lanes) user_limit_moved(books, *leaf);
}

void drop_if_spent(Ask& ask) {
  if (ask.count > 0 || ask.held > 0) return;
  unpark(ask);
  ask.app->asks.erase(AskKey{ask.key});
}

RunningContainer describe(const Container& container) {
  return {container.id,
          {container.ask->app->id, container.ask->key, container.node->id, size_of(container).resources()}};
}

}  // namespace capsched::alloc
