// The State's applications, their users and their asks.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "allocator/stock/state/places.hpp"
#include "allocator/stock/state/state.hpp"
#include "allocator/stock/state/users.hpp"

namespace capsched::stock {
namespace {

AppRank app_rank(const App& app) {
  const AppOrder order = app.leaf->spec.order;
  if (order == AppOrder::kFifo || !app.spec.runnable)
    return {-static_cast<double>(app.spec.priority), app.id};
  double memory = 0;
  for (const auto& [label, usage] : app.usage) memory += static_cast<double>(usage.running[kMemory]);
  if (order == AppOrder::kFair || memory == 0) return {memory, app.id};
  double demand = memory;
  for (const Ask* ask : app.pending)
    demand += static_cast<double>(ask->size[kMemory]) * static_cast<double>(ask->pending);
  return {memory / (std::log1p(demand) / std::numbers::ln2), app.id};
}

void move_into(AppLine& to, AppLine& from, App& app) {
  auto entry = from.extract(app.place);
  entry.key() = app.rank;
  app.place = to.insert(std::move(entry)).position;
}

}  // namespace

App* State::find(AppId app) {
  const auto found = apps_.find(app);
  return found == apps_.end() ? nullptr : &found->second;
}

void State::set_app(AppId id, const AppSpec& spec) {
  const auto [entry, is_new] = apps_.try_emplace(id);
  App& app = entry->second;
  const bool moves = is_new || spec.queue != app.spec.queue || spec.user != app.spec.user;
  for (auto& [key, ask] : app.asks) {
    while (!spec.runnable && !ask.reserved.empty()) unreserve(*ask.reserved.back());
    wake_reservations(ask);
  }
  if (!is_new) moves ? detach(app) : file(app, false);
  app.id = id;
  app.spec = spec;
  app.blacklist.clear();
  for (const std::string& name : spec.blacklist) app.blacklist.push_back(place_of(name));
  std::ranges::sort(app.blacklist);
  moves ? attach(app) : file(app, true);
  note_change();
}

std::vector<RunningContainer> State::remove_app(App& app) {
  std::vector<RunningContainer> released = running_containers(app);
  for (auto& [key, ask] : app.asks) {
    ask.count = 0;
    follow_count(ask);
    for (const Slot slot : ask.containers.slots(table_)) release(slot);
    while (!ask.reserved.empty()) unreserve(*ask.reserved.back());
  }
  detach(app);
  apps_.erase(AppId{app.id});
  note_change();
  return released;
}

void State::attach(App& app) {
  Queue& leaf = queues_[index_of(app.spec.queue)];
  app.leaf = &leaf;
  app.user = &leaf.users[app.spec.user];
  app.position = app.user->apps.size();
  app.user->apps.push_back(&app);
  if (app.position == 0) {
    const auto weight = leaf.spec.user_weights.find(app.spec.user);
    if (weight != leaf.spec.user_weights.end()) app.user->weight = weight->second;
    leaf.all_weight += app.user->weight;
  }
  file(app, true);
  set_activates_user(app, std::exchange(app.activates_user, false));
  count_app(app, 1);
}

/// It keeps its containers, reservations and asks, and whether it makes its user active.
void State::detach(App& app) {
  count_app(app, -1);
  const bool activated = app.activates_user;
  set_activates_user(app, false);
  app.activates_user = activated;
  file(app, false);
  std::vector<App*>& apps = app.user->apps;
  apps.back()->position = app.position;
  apps[app.position] = apps.back();
  apps.pop_back();
  if (!apps.empty()) return;
  app.leaf->all_weight -= app.user->weight;
  app.leaf->users.erase(app.spec.user);
}

void State::count_app(App& app, int sign) {
  for (auto& [key, ask] : app.asks) {
    ask.containers.for_each(table_, [&](Slot slot) { charge(table_[slot], sign); });
    for (const Node* node : ask.reserved) charge(*node, *node->reserved, sign);
    if (ask.pending > 0) count_asks(on(*ask.partition, *app.leaf), sign);
    ask.may_reserve_after.reset();
  }
}

/// Puts an application into its leaf's lines, or takes it out.
void State::file(App& app, bool in) {
  Queue& leaf = *app.leaf;
  AppLine& line = app.spec.runnable ? leaf.line_of(app) : leaf.held_back;
  if (app.spec.runnable) app.user->runnable_apps += in ? 1 : -1;
  if (in) {
    app.rank = app_rank(app);
    app.place = line.emplace(app.rank, &app).first;
  } else {
    line.erase(app.place);
    if (std::exchange(app.is_to_reorder, false)) std::erase(leaf.to_reorder, &app);
  }
  app.user->demand.clear();
  follow_traders(leaf);
}

void State::follow_traders(Queue& leaf) {
  leaf.trading.clear();
  leaf.find_runnable([&](App& app) {
    const bool has_reserved = has_any(calculator_, reserved_by(*this, app, kNoLabel));
    if (has_reserved) leaf.trading.push_back(&app);
    return !has_reserved;
  });
  const bool may_trade = !leaf.trading.empty() || !leaf.to_reorder.empty();
  if (std::exchange(leaf.may_trade, may_trade) == may_trade) return;
  for (PartitionQueue* queue = &on(default_partition(), leaf); queue != nullptr; queue = queue->parent)
    queue->traders += may_trade ? 1 : -1;
}

void State::mark_for_reordering(App& app) {
  if (!app.spec.runnable || app.leaf->spec.order == AppOrder::kFifo || std::exchange(app.is_to_reorder, true))
    return;
  app.leaf->to_reorder.push_back(&app);
  if (!app.leaf->may_trade) follow_traders(*app.leaf);
}

void State::reorder_apps(Queue& leaf) {
  for (App* app : leaf.to_reorder) {
    app->is_to_reorder = false;
    const AppRank before = std::exchange(app->rank, app_rank(*app));
    if (before != app->rank) move_into(leaf.line_of(*app), leaf.line_of(*app), *app);
  }
  leaf.to_reorder.clear();
  follow_traders(leaf);
}

void State::set_activates_user(App& app, bool activates) {
  if (std::exchange(app.activates_user, activates) == activates) return;
  User& user = *app.user;
  const int sign = activates ? 1 : -1;
  user.activating_apps += sign;
  if (user.activating_apps != (activates ? 1 : 0)) return;
  app.leaf->active_weight += sign * static_cast<double>(user.weight);
  ++app.leaf->users_version;
  for (const auto& [label, usage] : user.usage)
    on(partition(label), *app.leaf).users.active_used.add(usage.used, sign);
}

Ask& State::ask(App& app, AskKey key) {
  const auto [entry, is_new] = app.asks.try_emplace(key);
  if (is_new) entry->second = {.app = &app, .key = key, .size = zero_};
  return entry->second;
}

void State::set_ask(Ask& ask, const AskSpec& spec) {
  Partition& partition = this->partition(spec.label);
  const Amounts size = calculator_.amounts(spec.size);
  if (ask.partition != &partition) {
    while (!ask.reserved.empty()) unreserve(*ask.reserved.back());
    ask.count = 0;
    follow_count(ask);
    ask.partition = &partition;
  }
  ask.was_resized |= ask.size != size && !ask.reserved.empty();
  if (std::exchange(ask.size, size) != size || ask.prefer) wake_reservations(ask);
  ask.prefer.reset();
  if (spec.prefer) {
    PreferredPlaces& places = ask.prefer.emplace(PreferredPlaces{.relax = spec.prefer->relax});
    places.nodes.reserve(spec.prefer->nodes.size());
    for (const auto& [name, count] : spec.prefer->nodes)
      places.nodes.push_back({place_of(name), true, count});
    for (const auto& [name, rack] : spec.prefer->racks)
      places.racks.push_back({place_of(name), rack.relax, rack.count});
    for (std::vector<PlaceCount>* counts : {&places.nodes, &places.racks}) {
      std::ranges::sort(*counts, {}, &PlaceCount::place);
      places.open += std::ssize(*counts);
    }
    if (ask.unsettled > 0) {
      ask.containers.for_each(table_, [&](Slot slot) {
        if (table_[slot].proposal != kNoSlot) count_places(table_[slot], -1);
      });
    }
  }
  if (ask.app->leaf->spec.order == AppOrder::kFairBySize) mark_for_reordering(*ask.app);
  ask.count = spec.count;
  follow_count(ask);
}

std::optional<Preferences> State::preferences_of(const Ask& ask) const {
  if (!ask.prefer) return std::nullopt;
  Preferences stated{.relax = ask.prefer->relax};
  for (const auto& [place, relax, count] : ask.prefer->nodes)
    stated.nodes[*place_names_[index_of(place)]] = count;
  for (const auto& [place, relax, count] : ask.prefer->racks)
    stated.racks[*place_names_[index_of(place)]] = {count, relax};
  ask.containers.for_each(table_, [&](Slot slot) {
    const Container& container = table_[slot];
    if (container.proposal == kNoSlot || container.locality == Locality::kAnywhere) return;
    ++stated.racks[container.node->spec.rack].count;
    if (container.locality == Locality::kNode) ++stated.nodes[container.node->spec.name];
  });
  return stated;
}

/// Takes a proposal off the counts that its locality names, or gives it back.
void State::count_places(const Container& container, int sign) {
  std::optional<PreferredPlaces>& places = container.ask->prefer;
  if (!places || container.locality == Locality::kAnywhere) return;
  const auto count = [&](std::vector<PlaceCount>& counts, Place place) {
    PlaceCount* entry = find_place(counts, place);
    if (entry == nullptr || entry->count + sign < 0) return;
    if (entry->count == (sign < 0 ? 1 : 0)) places->open += sign;
    entry->count += sign;
  };
  count(places->racks, container.node->rack);
  if (container.locality == Locality::kNode) count(places->nodes, container.node->name);
}

/// Call it when the ask's `count` or `unsettled` has changed.
void State::follow_count(Ask& ask) {
  const std::int64_t before =
      std::exchange(ask.pending, std::max<std::int64_t>(ask.count - ask.unsettled, 0));
  if ((before > 0) != (ask.pending > 0)) count_pending(ask, ask.pending > 0 ? 1 : -1);
  if (ask.pending == 0 || ask.prefer) wake_reservations(ask);
  ask.may_reserve_after.reset();
  ask.app->user->demand.clear();
  note_change();
}

void State::count_pending(Ask& ask, int sign) {
  App& app = *ask.app;
  app.usage.try_emplace(ask.partition->label, AppUsage{zero_, zero_}).first->second.asks += sign;
  count_asks(on(*ask.partition, *app.leaf), sign);
  const auto position = std::ranges::lower_bound(app.pending, ask.key, AskOrder(), &Ask::key);
  if (sign > 0) {
    app.pending.insert(position, &ask);
    if (app.pending.size() == 1 && app.spec.runnable) move_into(app.leaf->asking, app.leaf->sated, app);
    if (app.user->runnable_apps > 0) set_activates_user(app, true);
    return;
  }
  app.pending.erase(position);
  if (!app.pending.empty()) return;
  if (app.spec.runnable) move_into(app.leaf->sated, app.leaf->asking, app);
  set_activates_user(app, false);
}

}  // namespace capsched::stock
