// Queues, nodes, applications and asks coming, changing and going.
#include <utility>

#include "allocator/coordinator.hpp"

namespace capsched::alloc {

void Coordinator::set_now(Millis now) {
  state_.set_now(now);
  if (!std::exchange(has_time_, true)) ledger_.start_all_now();
  lifetimes_.follow_time();
}

void Coordinator::set_queues(std::span<const QueueSpec> specs) {
  // Auto-created queues come one by one, so this leaves what runs where it is.
  if (state_.only_appends(specs)) return add_queues(specs.subspan(state_.queues().size()));
  std::vector<std::pair<const App*, AppSpec>> detached;
  for (const auto& [id, app] : state_.apps()) {
    detached.emplace_back(&app, admission_.spec_of(app));
    detach(app);
  }
  demand_.forget_queues();
  blocked_users_.forget_queues();
  gangs_.forget_queues();
  queue_refresh_.forget_queues();
  backfill_.forget_queues();
  turnover_.forget_queues();
  const std::map<QueueId, QueueId> new_ids = state_.replace_queues(specs);
  for (const auto& partition : state_.partitions()) {
    if (partition->keeps_room()) follow_lending(*partition);
  }
  for (auto& [app, spec] : detached) {
    spec.queue = new_ids.at(spec.queue);
    attach(*app, spec);
  }
}

void Coordinator::add_queues(std::span<const QueueSpec> added) {
  if (!state_.add_queues(added)) return;
  for (const auto& partition : state_.partitions()) demand_.mark_stale(*partition);
}

void Coordinator::follow_lending(const Partition& partition) {
  Lending::mark_stale(partition);
  demand_.mark_stale();
}

// A cap on a type that the calculator ignores can keep asks out of the search only if size classes know it.
void Coordinator::follow_caps(const Partition& partition, const QueueLimits& limits) {
  if (partition.keeps_room() || !limits.unlent.is_zero()) follow_lending(partition);
  for (const ResourceCap& cap : limits.capability) {
    if (cap.resource < partition.sizes().known_types()) continue;
    shared_classes_.forget(partition);
    demand_.widen_size_classes(partition, cap.resource + 1);
  }
}

void Coordinator::set_limits(LabelId label, std::span<const QueueLimits> limits) {
  const Partition& partition = state_.partition(label);
  state_.set_limits(partition, limits);
  ledger_.end_drift(partition);
  for (const QueueLimits& queue : limits) follow_caps(partition, queue);
  demand_.mark_stale(partition);
}

void Coordinator::update_limits(LabelId label, std::span<const LimitsUpdate> updates) {
  const Partition& partition = state_.partition(label);
  for (const LimitsUpdate& update : updates) {
    state_.set_limits(partition, update);
    if (update.queue == kRootQueue) ledger_.end_drift(partition);
    follow_caps(partition, update.limits);
    if (const PartitionQueue* queue = partition.find(update.queue)) queue_refresh_.outdate(*queue);
  }
  // A gang may have been left waiting for the root's max.
  gangs_.follow_freed_room(partition);
  admission_.reopen_all();
}

void Coordinator::set_exclusive(LabelId label, bool exclusive) {
  const Partition& partition = state_.partition(label);
  if (exclusive == (partition.lends_to == nullptr)) return;
  for (const auto& node : state_.nodes()) {
    if (node && node->partition == &partition) nodes_.remove(*node);
  }
  nodes_.mark_stale(partition);
  demand_.mark_stale();
  state_.set_exclusive(partition, exclusive);
  if (!exclusive) borrowing_.start(*partition.lends_to);
}

void Coordinator::set_locality_delay(const LocalityDelay& delay) {
  delays_.set(delay);
  demand_.mark_stale();
}

void Coordinator::count_node(const Node& node, Amount sign) {
  ledger_.count_node(node, sign);
  empty_.forget();
  racks_.forget();
}

void Coordinator::forget_topology() {
  empty_.forget();
  racks_.forget();
  demand_.mark_stale();
  if (planner_.forget_topology()) gangs_.follow_topology();
}

// Ends its reservation and its part in holds, and takes off it what it can no longer have.
std::vector<RunningContainer> Coordinator::vacate(const Node& node, bool of_proposals, bool of_containers) {
  reservations_.cancel(node);
  holds_.leave(node);
  std::vector<RunningContainer> lost;
  if (!of_proposals) return lost;
  const ContainerTable& table = state_.containers();
  for (const Slot slot : node.usage->containers.slots(table)) {
    // An earlier container of the same gang may have taken this one with it.
    if (table[slot].id != ContainerId{} && table[slot].proposal != kNoSlot) withdraw(table[slot].proposal);
  }
  if (!of_containers) return lost;
  for (const Slot slot : node.usage->containers.slots(table)) {
    lost.push_back(describe(table[slot]));
    release(slot);
  }
  return lost;
}

std::vector<RunningContainer> Coordinator::set_node(NodeId id, const NodeSpec& spec) {
  const Partition& partition = state_.partition(spec.label);
  const bool is_new = state_.find(id) == nullptr;
  const Node& node = is_new ? state_.add_node(id, partition) : *state_.find(id);
  extremes_.follow_terms(node);
  if (is_new) count_node(node, 1);
  if (is_new || node.rack != spec.rack) forget_topology();
  if (is_new || node.name != spec.name) {
    nodes_.mark_names_stale();
    racks_.forget();
    demand_.mark_stale();
  }
  // For a gang whose blacklist has the old name or rack.
  if (node.name != spec.name || node.rack != spec.rack) gangs_.follow_freed_room(partition);
  state_.rename(node, spec);

  const bool relabelled = node.partition != &partition;
  if (!relabelled && node.state == spec.state && node.capacity == Amounts(spec.capacity, state_.types()))
    return {};
  std::vector<RunningContainer> lost =
      vacate(node, relabelled || !takes_containers(spec.state), !keeps_containers(spec.state));
  count_node(node, -1);
  if (relabelled) {
    ledger_.count_containers(node, -1);
    nodes_.remove(node);
  }
  state_.set_terms(node, spec);
  if (relabelled) ledger_.count_containers(node, 1);
  count_node(node, 1);
  nodes_.update(node);
  return lost;
}

std::vector<RunningContainer> Coordinator::remove_node(const Node& node) {
  room_.set_stopping(node, Amounts(state_.types()));
  room_.announce();
  std::vector<RunningContainer> lost = vacate(node, true, true);
  count_node(node, -1);
  nodes_.remove(node);
  extremes_.follow_terms(node);
  forget_topology();
  state_.remove(node);
  return lost;
}

void Coordinator::set_stopping(const Node& node, const Amounts& stopping) {
  room_.set_stopping(node, stopping);
  room_.announce();
  reservations_.follow_end(node);
  claims_.follow_stopping(node);
}

void Coordinator::set_runnable(const App& app, bool runnable) {
  if (runnable == app.runnable()) return;
  ledger_.set_runnable(app, runnable);
  demand_.update(app);
}

// The application must have left admission.
void Coordinator::set_terms(const App& app, const AppSpec& spec) {
  const bool new_priority = app.priority != spec.priority;
  const bool new_blacklist = app.blacklist != spec.blacklist;
  if (new_priority || new_blacklist) state_.set_terms(app, spec);
  if (new_priority) demand_.update(app);
  if (new_blacklist) {
    for (const auto& part : app.partitions) CommonBlacklist::follow(*part);
    for (const auto& [key, ask] : app.asks) demand_.reconsider(ask);
  }
  queue_refresh_.follow_demand(*app.user->queue);
  admission_.enter(app, spec);
  set_runnable(app, admission_.may_run(app));
}

void Coordinator::attach(const App& app, const AppSpec& spec) {
  state_.attach(app, spec.queue, spec.user);
  ledger_.count_app(app, 1);
  holds_.count_in_queue(app, 1);
  set_terms(app, spec);
}

// Takes all that the application holds and wants out of its queue, until attach() puts it into one.
void Coordinator::detach(const App& app) {
  admission_.leave(app);
  set_runnable(app, false);
  for (const auto& [key, ask] : app.asks) {
    demand_.reconsider(ask);
    reservations_.cancel(ask);
  }
  holds_.count_in_queue(app, -1);
  ledger_.count_app(app, -1);
  if (app.user->apps.size() == 1) {
    for (const auto& user : app.user->partitions) blocked_users_.unblock(*user);
  }
  state_.detach(app);
}

void Coordinator::set_app(AppId id, const AppSpec& spec) {
  const App* app = state_.find(id);
  if (app == nullptr) {
    attach(state_.add_app(id), spec);
  } else if (app->user->queue->id != spec.queue || app->user->name != spec.user) {
    detach(*app);
    attach(*app, spec);
  } else {
    admission_.leave(*app);
    set_terms(*app, spec);
  }
}

std::vector<RunningContainer> Coordinator::remove_app(const App& app) {
  std::vector<RunningContainer> released = state_.running_containers(app);
  while (!app.asks.empty()) {
    const Ask& ask = app.asks.begin()->second;
    hold_review_.forget(ask);
    ledger_.clear(ask);
    drop_if_spent(ask);
  }
  detach(app);
  admission_.forget(app);
  state_.remove(app);
  return released;
}

// A wait that has begun goes on under the new counts.
void Coordinator::set_preferences(const Ask& ask, const std::optional<Preferences>& prefer) {
  if (ask.preferences() != nullptr) {
    rack_watch_.watch(ask, false);
    if (!prefer) delays_.end_wait(ask);
  }
  ledger_.set_preferences(ask, prefer);
  racks_.forget(ask);
}

void Coordinator::set_ask(const App& app, AskKey key, const AskSpec& spec) {
  const Ask& ask = state_.ask(app, key);
  demand_.reconsider(ask);
  const Partition& partition = state_.partition(spec.label);
  const Amounts size(spec.size, state_.types());
  if (ask.home == nullptr || &ask.partition() != &partition || ask.size != size) {
    hold_review_.forget(ask);
    if (ask.home != nullptr) ledger_.set_count(ask, 0);
    ledger_.keep_sizes(ask, size);
    state_.set_terms(ask, partition, size);
  }
  if (spec.gang) {
    reservations_.cancel(ask);
    lifetimes_.follow_asks();
  } else if (ask.gang) {
    hold_review_.forget(ask);
  }
  state_.set_gang(ask, spec.gang);
  set_preferences(ask, spec.prefer);
  ledger_.set_count(ask, spec.count);
  if (spec.gang || HoldReview::knows(ask)) hold_review_.follow(ask);
  demand_.update(ask);
  drop_if_spent(ask);
}

void Coordinator::drop_if_spent(const Ask& ask) {
  if (ask.counts->count > 0 || ask.allocated() > 0) return;
  demand_.unpark(ask);
  state_.remove(ask);
}

ContainerId Coordinator::adopt(const ContainerSpec& spec, std::optional<ContainerId> restored) {
  const Ask& ask = state_.ask(*state_.find(spec.app), spec.ask);
  const Node& node = *state_.find(spec.node);
  const Amounts size(spec.size, state_.types());
  if (!restored) return state_.containers()[ledger_.add_container(ask, node, size)].id;
  ledger_.enter(state_.containers().find(*restored), ask, node, size);
  return *restored;
}

void Coordinator::finish(Slot slot) {
  const Container& container = state_.containers()[slot];
  next_release_.catch_up(container);
  const PartitionQueue& leaf = *container.user->leaf;
  if (turnover_.is_in_use()) turnover_.follow_end(leaf, size_of(container));
  lifetimes_.follow_end(*container.ask, *leaf.partition, container.started);
  release(slot);
}

void Coordinator::release(Slot container) {
  const Ask& ask = *state_.containers()[container].ask;
  ledger_.remove_container(container);
  drop_if_spent(ask);
}

}  // namespace capsched::alloc
