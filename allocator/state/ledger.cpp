#include "allocator/state/ledger.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "allocator/state/lending.hpp"
#include "core/drift.hpp"

namespace capsched::alloc {
namespace {

// Others may only read them, so the ask points to const. They are made in this file, as non-const.
PreferenceCounts& preference_counts(const Ask& ask) { return const_cast<PreferenceCounts&>(**ask.preferred); }

void add_to_counts(Preferences& prefer, const Match& match, std::int64_t change) {
  if (match.locality == Locality::kNode) prefer.nodes[match.node] += change;
  if (match.locality != Locality::kAnywhere) prefer.racks[match.rack].count += change;
}

}  // namespace

Slot Ledger::add_container(const Ask& ask, const Node& node, const Amounts& size) {
  const Slot slot = table().add();
  enter(slot, ask, node, size);
  return slot;
}

void Ledger::enter(Slot slot, const Ask& ask, const Node& node, const Amounts& size) {
  Container& container = table()[slot];
  container.ask = &ask;
  container.node = &node;
  if (&size != &ask.size && size != ask.size) set_own_size(container, size);
  container.proposal = kNoSlot;
  container.started = second_of(state_.now());
  ask.counts.edit().containers.add(table(), slot);
  node.usage.edit().containers.add(table(), slot);
  count_on_node_and_ask(container, 1);
  charge(container, 1);
}

[[gnu::noinline]] void Ledger::set_own_size(Container& container, const Amounts& size) {
  container.own_size = std::make_unique<Amounts>(size);
  container.ask->counts.edit().has_had_other_sizes = true;
}

void Ledger::remove_container(Slot slot) {
  Container& container = table()[slot];
  charge(container, -1);
  count_on_node_and_ask(container, -1);
  container.ask->counts.edit().containers.remove(table(), slot);
  container.node->usage.edit().containers.remove(table(), slot);
  table().remove(slot);
}

[[gnu::always_inline]] inline void Ledger::count_on_node_and_ask(const Container& container, Amount sign) {
  const Node& node = *container.node;
  const Amounts& size = size_of(container);
  node.usage.edit().used.add(size, sign);
  if (node.state == NodeState::kDecommissioning) add_drift(*node.partition, size, sign);
  container.ask->counts.edit().allocated += sign;
  AppUsage& of_app = container.ask->app->usage.edit();
  of_app.containers += static_cast<std::int32_t>(sign);
  of_app.memory += size[kMemory] * sign;
  events_.container_counted(container, sign);
}

[[gnu::always_inline]] inline void Ledger::charge(Container& container, Amount sign) {
  if (sign > 0) {
    const Ask& ask = *container.ask;
    const Partition& partition = *container.node->partition;
    const bool as_asked = ask.home != nullptr && &ask.partition() == &partition;
    container.user = as_asked ? &ask.user() : &state_.on(partition, *ask.app->user);
  }
  add_usage(*container.user, size_of(container), sign, sign > 0 ? UsageChange::kRose : UsageChange::kFell);
}

[[gnu::always_inline]] inline void Ledger::add_usage(const PartitionUser& user, const Amounts& size,
                                                     Amount sign, UsageChange change) {
  const PartitionQueue& leaf = *user.leaf;
  user.usage.edit().used.add(size, sign);
  if (user.user->activity->active) leaf.leaf_usage.edit().load.active_used.add(size, sign);
  for (const PartitionQueue* queue = &leaf; queue != nullptr; queue = queue->parent)
    queue->usage.edit().add(size, sign);
  if (leaf.partition->keeps_room()) [[unlikely]]
    Lending::follow_usage(leaf);
  update_ratio(state_, user);
  forget_user_limit(leaf);
  events_.usage_changed(user, change);
}

void Ledger::update_ratio(const SchedulerState& state, const PartitionUser& user) {
  const UsageRatio ratio = usage_ratio(state.calculator(), user.used(), user.leaf->partition->total());
  user.leaf->leaf_usage.edit().load.ratio_sum += ratio - user.usage->ratio;
  user.usage.edit().ratio = ratio;
}

void Ledger::forget_user_limit(const PartitionQueue& leaf) {
  leaf.leaf_usage.edit().user_limit_known = false;
  events_.user_limit_changed(leaf);
}

void Ledger::add_tentatively(const App& app, const PartitionUser& user, const Node& node, const Amounts& size,
                             Amount sign, UsageChange change) {
  node.usage.edit().used.add(size, sign);
  app.usage.edit().memory += size[kMemory] * sign;
  add_usage(user, size, sign, change);
}

Slot Ledger::add_to_proposal(Slot previous, const Ask& ask, const Node& node) {
  const Slot slot = add_container(ask, node, ask.size);
  table()[slot].proposal = previous == kNoSlot ? slot : table()[previous].proposal;
  return slot;
}

void Ledger::finish_proposal(Slot proposal, std::int64_t count, Locality locality) {
  const Ask& ask = *table()[proposal].ask;
  if (ask.preferences() != nullptr) {
    const Node& node = *table()[proposal].node;
    PreferenceCounts& counts = preference_counts(ask);
    add_to_counts(counts.left, counts.open[proposal] = {locality, node.name, node.rack}, -1);
  }
  if (ask.gang && ask.allocated() - count < ask.gang->min) ask.counts.edit().forming = proposal;
  set_counts(ask, ask.counts->count, ask.counts->proposed + count);
}

Slot Ledger::next_in(Slot proposal, Slot slot) const {
  const Slot next = table()[slot].in_ask.next;
  return next != kNoSlot && table()[next].proposal == proposal ? next : kNoSlot;
}

[[gnu::noinline]] void Ledger::start_all_now() {
  for (const auto& node : state_.nodes()) {
    if (!node) continue;
    node->usage->containers.for_each(table(),
                                     [&](Slot slot) { table()[slot].started = second_of(state_.now()); });
  }
}

void Ledger::confirm(Slot proposal) {
  const Ask& ask = *table()[proposal].ask;
  std::int64_t count = 0;
  for (Slot slot = proposal; slot != kNoSlot; slot = next_in(proposal, slot), ++count)
    table()[slot].proposal = kNoSlot;
  settle(ask, proposal, true);
  set_counts(ask, std::max<std::int64_t>(0, ask.counts->count - count), ask.counts->proposed - count);
}

void Ledger::withdraw(Slot proposal) {
  const Ask& ask = *table()[proposal].ask;
  std::int64_t count = 0;
  for (Slot slot = proposal; slot != kNoSlot; ++count)
    remove_container(std::exchange(slot, next_in(proposal, slot)));
  settle(ask, proposal, false);
  set_counts(ask, ask.counts->count, ask.counts->proposed - count);
}

void Ledger::settle(const Ask& ask, Slot proposal, bool confirmed) {
  if (ask.counts->forming == proposal) ask.counts.edit().forming = kNoSlot;
  if (!*ask.preferred) return;
  PreferenceCounts& counts = preference_counts(ask);
  const auto match = counts.open.extract(proposal);
  if (match && !confirmed) add_to_counts(counts.left, match.mapped(), 1);
}

void Ledger::set_counts(const Ask& ask, std::int64_t count, std::int64_t proposed) {
  const std::int64_t before = ask.pending();
  ask.counts.edit().count = count;
  ask.counts.edit().proposed = proposed;
  if (ask.pending() == before) return;
  const bool asks = ask.pending() > 0;
  std::size_t& asking = ask.app->usage.edit().asking;
  if (asks != (before > 0) && (asks ? asking++ : --asking) == 0) {
    count_asking(*ask.app->user, asks ? 1 : -1);
  }
  events_.pending_changed(ask, before);
}

[[gnu::noinline]] void Ledger::count_asking(const User& user, Amount sign) {
  user.activity.edit().asking_apps += sign;
  user.queue->activity.edit().asking_apps += sign;
  update_activity(user);
}

void Ledger::update_activity(const User& user) {
  UserActivity& activity = user.activity.edit();
  const bool active = activity.runnable_apps > 0 && activity.asking_apps > 0;
  if (std::exchange(activity.active, active) == active) return;
  const Amount sign = active ? 1 : -1;
  user.queue->activity.edit().active_users += sign;
  for (const auto& part : user.partitions)
    part->leaf->leaf_usage.edit().load.active_used.add(part->used(), sign);
  for (const PartitionQueue* leaf : user.queue->partitions) forget_user_limit(*leaf);
}

void Ledger::clear(const Ask& ask) {
  set_counts(ask, 0, 0);
  for (const Slot slot : ask.counts->containers.slots(table())) remove_container(slot);
}

void Ledger::set_preferences(const Ask& ask, const std::optional<Preferences>& prefer) {
  if (!prefer) return ask.preferred.edit().reset();
  if (!*ask.preferred) ask.preferred.edit() = std::make_unique<PreferenceCounts>();
  PreferenceCounts& counts = preference_counts(ask);
  counts.left = *prefer;
  for (const auto& [slot, match] : counts.open) add_to_counts(counts.left, match, -1);
}

std::optional<Preferences> Ledger::stated_preferences(const Ask& ask) {
  if (!*ask.preferred) return std::nullopt;
  Preferences prefer = *ask.preferences();
  for (const auto& [slot, match] : (*ask.preferred)->open) add_to_counts(prefer, match, 1);
  std::erase_if(prefer.nodes, [](const auto& node) { return node.second <= 0; });
  std::erase_if(prefer.racks, [](const auto& rack) { return rack.second.count <= 0; });
  return prefer;
}

void Ledger::keep_sizes(const Ask& ask, const Amounts& new_size) {
  ask.counts->containers.for_each(table(), [&](Slot slot) {
    Container& container = table()[slot];
    if (size_of(container) == new_size) {
      container.own_size.reset();
    } else if (!container.own_size) {
      set_own_size(container, ask.size);
    }
  });
}

void Ledger::set_runnable(const App& app, bool runnable) {
  if (std::exchange(app.usage.edit().runnable, runnable) == runnable) return;
  LeafActivity& leaf = app.user->queue->activity.edit();
  std::size_t& of_user = app.user->activity.edit().runnable_apps;
  if ((runnable ? of_user++ : --of_user) == 0) leaf.runnable_users += runnable ? 1 : -1;
  leaf.runnable_apps += runnable ? 1 : -1;
  update_activity(*app.user);
}

void Ledger::count_app(const App& app, Amount sign) {
  if (app.usage->asking > 0) count_asking(*app.user, sign);
  for (const auto& [key, ask] : app.asks)
    ask.counts->containers.for_each(table(), [&](Slot slot) { charge(table()[slot], sign); });
}

void Ledger::count_node(const Node& node, Amount sign) {
  node.partition->totals.edit().followed.add(node.part_of_total(), sign);
  end_drift(*node.partition);
  events_.total_changed(*node.partition);
}

[[gnu::noinline]] void Ledger::add_drift(const Partition& partition, const Amounts& size, Amount sign) {
  auto& [followed, drift] = partition.totals.edit();
  drift.add(size, sign);
  for (std::size_t type = 0; type < drift.size(); ++type) {
    if (!is_slight_drift(drift[type], followed[type])) return end_drift(partition);
  }
}

void Ledger::end_drift(const Partition& partition) {
  const Amounts none(state_.types());
  if (partition.totals->drift == none) return;
  partition.totals.edit() = {partition.exact_total(), none};
  events_.total_changed(partition);
}

void Ledger::count_containers(const Node& node, Amount sign) {
  node.usage->containers.for_each(table(), [&](Slot slot) { charge(table()[slot], sign); });
}

void Ledger::follow_limits(const PartitionQueue& leaf) {
  leaf.leaf_usage.edit().ratios_known = false;
  forget_user_limit(leaf);
}

const UserLoad& Ledger::load(const SchedulerState& state, const PartitionQueue& leaf) {
  if (!std::exchange(leaf.leaf_usage.edit().ratios_known, true)) {
    for (const PartitionUser* user : leaf.users) __builtin_prefetch(&user->used());
    for (const PartitionUser* user : leaf.users) update_ratio(state, *user);
  }
  return leaf.leaf_usage->load;
}

const Amounts& Ledger::user_limit(const SchedulerState& state, const PartitionQueue& leaf) {
  LeafUsage& usage = leaf.leaf_usage.edit();
  if (!usage.user_limit_known) {
    usage.user_limit = compute_user_limit(state.calculator(), leaf.terms, load(state, leaf),
                                          leaf.queue->active_weight(), leaf.partition->total());
    usage.user_limit_known = true;
  }
  return usage.user_limit;
}

}  // namespace capsched::alloc
