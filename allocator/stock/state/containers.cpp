// The State's containers, and the usage that they add up to.
#include <algorithm>

#include "allocator/stock/state/queue_order.hpp"
#include "allocator/stock/state/state.hpp"
#include "allocator/stock/state/users.hpp"

namespace capsched::stock {

RunningContainer State::describe(Slot slot) const {
  const Container& container = table_[slot];
  return {container.id,
          {container.ask->app->id, container.ask->key, container.node->id, container.size.resources()}};
}

std::vector<RunningContainer> State::running_containers(const App& app) const {
  std::vector<RunningContainer> running;
  for (const auto& [key, ask] : app.asks) {
    ask.containers.for_each(table_, [&](Slot slot) {
      if (table_[slot].proposal == kNoSlot) running.push_back(describe(slot));
    });
  }
  return running;
}

Slot State::adopt(Ask& ask, Node& node, const Amounts& size, std::optional<ContainerId> restored) {
  mark_for_reordering(*ask.app);
  return add_container(restored ? ContainerTable::slot_of(*restored) : table_.add(), ask, node, size);
}

Slot State::propose(Ask& ask, Node& node, Locality locality) {
  std::optional<std::uint64_t> number;
  // Hadoop leaves the user's ratios alone when a reservation becomes a container.
  std::optional<float> ratio_sum;
  PartitionQueue& leaf = on(*node.partition, *ask.app->leaf);
  LeafUsers& users = leaf.users;
  if (node.reserved) {
    catch_up_ratios(calculator_, leaf);
    number = node.reserved->number;
    if (node.reserved->size == ask.size) ratio_sum = users.ratio_sum;
    end_reservation(node);
  } else {
    mark_for_reordering(*ask.app);
  }
  const Slot slot = add_container(table_.add(), ask, node, ask.size);
  if (ratio_sum) users.ratio_sum = *ratio_sum;
  Container& container = table_[slot];
  container.number = number.value_or(container.number);
  container.proposal = slot;
  container.locality = locality;
  count_places(container, -1);
  ++ask.unsettled;
  follow_count(ask);
  return slot;
}

void State::confirm(Slot proposal) {
  Container& container = table_[proposal];
  container.proposal = kNoSlot;
  --container.ask->unsettled;
  container.ask->count = std::max<std::int64_t>(container.ask->count - 1, 0);
}

Slot State::add_container(Slot slot, Ask& ask, Node& node, const Amounts& size) {
  Container& container = table_[slot];
  container = {container.id, &ask, &node, size, ++totals_.numbers, now_};
  ask.containers.add(table_, slot);
  node.containers.add(table_, slot);
  node.free.add(size, -1);
  if (!adds_all_to_total(node.spec.state)) add_to_total(*node.partition, size, 1);
  charge(container, 1);
  follow_room(node);
  return slot;
}

void State::release(Slot slot) {
  const Container& container = table_[slot];
  Ask& ask = *container.ask;
  Node& node = *container.node;
  charge(container, -1);
  mark_for_reordering(*ask.app);
  ask.containers.remove(table_, slot);
  node.containers.remove(table_, slot);
  node.free.add(container.size);
  if (!adds_all_to_total(node.spec.state)) add_to_total(*node.partition, container.size, -1);
  if (container.killable) {
    node.killable.add(container.size, -1);
    killable_.erase(container.number);
  }
  follow_room(node);
  // The leaf may have fallen below its guarantee, and so may now kill for its reservations.
  for (const auto& [number, marked] : killable_) {
    Node& other = *table_[marked].node;
    if (other.reserved && other.reserved->ask->app->leaf == ask.app->leaf) follow_room(other);
  }
  if (container.proposal != kNoSlot) {
    count_places(container, 1);
    --ask.unsettled;
    follow_count(ask);
  }
  table_.remove(slot);
}

RunningContainer State::kill(Slot container) {
  RunningContainer killed = describe(container);
  release(container);
  return killed;
}

void State::mark_killable(Slot slot) {
  Container& container = table_[slot];
  if (std::exchange(container.killable, true)) return;
  Node& node = *container.node;
  killable_.emplace(container.number, slot);
  node.killable.add(container.size);
  for (PartitionQueue* queue = &on(*node.partition, *container.ask->app->leaf); queue != nullptr;
       queue = queue->parent)
    queue->killable.add(container.size);
  follow_room(node);
  note_change();
}

void State::charge(const Container& container, int sign) {
  App& app = *container.ask->app;
  Partition& partition = *container.node->partition;
  PartitionQueue& leaf = on(partition, *app.leaf);
  auto usage = app.usage.find(partition.label);
  if (usage == app.usage.end()) usage = app.usage.emplace(partition.label, AppUsage{zero_, zero_}).first;
  usage->second.running.add(container.size, sign);
  if (container.ask->key == kMasterKey) app.user->demand.clear();
  for (PartitionQueue* queue = &leaf; container.killable && queue != nullptr; queue = queue->parent)
    queue->killable.add(container.size, sign);
  charge_user(app, leaf, container.size, sign);
}

/// And its queues.
[[gnu::flatten]] void State::charge_user(App& app, PartitionQueue& leaf, const Amounts& size, int sign) {
  User& user = *app.user;
  auto usage = user.usage.find(leaf.partition->label);
  if (usage == user.usage.end()) usage = user.usage.emplace(leaf.partition->label, UserUsage{zero_}).first;
  catch_up_ratios(calculator_, leaf);
  usage->second.used.add(size, sign);
  if (user.activating_apps > 0) leaf.users.active_used.add(size, sign);
  follow_usage(calculator_, leaf, usage->second);
  for (PartitionQueue* queue = &leaf; queue != nullptr; queue = queue->parent) {
    queue->used.add(size, sign);
    if (queue->asks > 0 && queue->parent != nullptr) reorder(calculator_, *queue);
  }
  note_change();
}

}  // namespace capsched::stock
