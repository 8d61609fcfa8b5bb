#include "allocator/apps.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "allocator/admission.hpp"
#include "allocator/demand_index.hpp"
#include "allocator/holds.hpp"
#include "allocator/ledger.hpp"
#include "allocator/preferences.hpp"
#include "allocator/reporting.hpp"
#include "allocator/reservations.hpp"
#include "allocator/shunning.hpp"

namespace capsched::alloc {
namespace {

void forget_user(User& user) {
  for (const auto& lane : user.lanes) {
    unblock_user(*lane);
    std::vector<UserLane*>& members = lane->leaf->members;
    members.back()->member = lane->member;
    members[lane->member] = members.back();
    members.pop_back();
  }
  user.queue->weighted_users.erase(user.name);
  user.queue->users.erase(user.queue->users.find(user.name));
}

// An application that is not runnable has no seats.
void set_runnable(Books& books, App& app, bool runnable) {
  if (runnable == app.runnable) return;
  app.runnable = runnable;
  app.user->runnable_apps += runnable ? 1 : -1;
  update_activity(books, *app.user);
  seat_lanes(app);
}

// The application must have left admission.
void take_terms(Books& books, App& app, const AppSpec& spec) {
  app.cleared = spec.runnable;
  app.minimum = spec.minimum;
  app.has_gang = std::any_of(spec.minimum.begin(), spec.minimum.end(),
                             [](const MinimumPart& part) { return part.gang; });
  app.admitted |= spec.admitted;
  if (app.priority != spec.priority) {
    app.priority = spec.priority;
    seat_lanes(app);
  }
  if (app.blacklist != spec.blacklist) {
    app.blacklist = spec.blacklist;
    for (const auto& lane : app.lanes) follow_blacklist(*lane);
    for (auto& [key, ask] : app.asks) {
      tally(books, ask);
      reconsider(books, ask);
    }
  }
  enter_admission(books, app);
  update_runnable(books, app);
}

User& user_in(Queue& queue, const std::string& name) {
  const auto [entry, added] = queue.users.try_emplace(name);
  User& user = entry->second;
  if (!added) return user;
  user.queue = &queue;
  user.name = name;
  const auto weight = queue.spec.user_weights.find(name);
  if (weight != queue.spec.user_weights.end()) user.weight = weight->second;
  if (user.weight != 1) queue.weighted_users.emplace(name, &user);
  return user;
}

AppLane& app_lane(Books& books, App& app, Partition& partition) {
  for (const auto& lane : app.lanes) {
    if (lane->partition == &partition) return *lane;
  }
  AppLane& lane = *app.lanes.emplace_back(std::make_unique<AppLane>());
  lane.app = &app;
  lane.partition = &partition;
  lane.user = &lane_of(books, *app.user, partition);
  return lane;
}

bool has_custom_resource(const Amounts& size) {
  for (std::size_t type = kVcores + 1; type < size.size(); ++type) {
    if (size[type] > 0) return true;
  }
  return false;
}

// Its containers keep the size that they have.
void resize(Books& books, Ask& ask, const Amounts& size) {
  for (const Slot slot : ask.containers.slots(books.containers)) {
    Container& container = books.containers[slot];
    if (size_of(container) == size) {
      container.own_size.reset();
    } else if (!container.own_size) {
      container.own_size = std::make_unique<Amounts>(ask.size);
    }
  }
  ask.size = size;
  ask.packs = has_custom_resource(size);
}

}  // namespace

double App::memory_by_size() const {
  if (memory == 0) return 0;
  auto demand = static_cast<double>(memory);
  for (const auto& [key, ask] : asks) {
    if (ask.pending() > 0)
      demand += static_cast<double>(ask.size[kMemory]) * static_cast<double>(ask.pending());
  }
  return static_cast<double>(memory) / (std::log1p(demand) / std::numbers::ln2);
}

void set_app(Books& books, AppId id, const AppSpec& spec) {
  std::unique_ptr<App>& app = books.apps[id];
  if (!app) {
    app = std::make_unique<App>();
    app->id = id;
    app->runnable = false;
    attach(books, *app, spec);
  } else if (app->user->queue->id != spec.queue || app->user->name != spec.user) {
    detach(books, *app);
    attach(books, *app, spec);
  } else {
    leave_admission(books, *app);
    take_terms(books, *app, spec);
  }
}

std::vector<RunningContainer> remove_app(Books& books, App& app) {
  std::vector<RunningContainer> released = running_containers(books, app);
  while (!app.asks.empty()) {
    Ask& ask = app.asks.begin()->second;
    set_counts(books, ask, 0, 0);
    for (const Slot slot : ask.containers.slots(books.containers)) unbook(books, slot);
    drop_if_spent(ask);
  }
  detach(books, app);
  books.apps.erase(AppId{app.id});
  return released;
}

void set_ask(Books& books, App& app, AskKey key, const AskSpec& spec) {
  Ask& ask = ask_of(books, app, key);
  reconsider(books, ask);
  Partition& partition = partition_of(books, spec.label);
  const Amounts size(spec.size, books.shares.types());
  if (ask.lane == nullptr || ask.lane->partition != &partition || ask.size != size) {
    set_counts(books, ask, 0, ask.proposed);
    ask.lane = &app_lane(books, app, partition);
    resize(books, ask, size);
  }
  if (spec.gang) {
    end_holds(books, ask);
    end_reservations(books, ask);
  }
  ask.gang = spec.gang;
  set_preferences(books, ask, spec.prefer);
  set_counts(books, ask, spec.count, ask.proposed);
  tally(books, ask);
  if (ask.pending() > 0) note_if_obstructing(books, ask);
  seat_ask(ask);
  drop_if_spent(ask);
}

void adopt(Books& books, Slot slot, const ContainerSpec& spec) {
  book(books, slot, ask_of(books, *books.find(spec.app), spec.ask), *books.find(spec.node),
       Amounts(spec.size, books.shares.types()));
}

void release(Books& books, Slot slot) {
  Ask& ask = *books.containers[slot].ask;
  unbook(books, slot);
  drop_if_spent(ask);
}

void detach(Books& books, App& app) {
  leave_admission(books, app);
  set_runnable(books, app, false);
  for (auto& [key, ask] : app.asks) {
    reconsider(books, ask);
    end_holds(books, ask);
    end_reservations(books, ask);
    for (const Slot slot : ask.containers.slots(books.containers)) refund(books, books.containers[slot]);
  }
  User& user = *app.user;
  if (app.asking > 0) --user.asking_apps;
  update_activity(books, user);
  user.queue->apps.erase(app.id);
  if (--user.apps == 0) forget_user(user);
  app.user = nullptr;
}

void attach(Books& books, App& app, const AppSpec& spec) {
  Queue& queue = books.queues[index_of(spec.queue)];
  User& user = user_in(queue, spec.user);
  ++user.apps;
  queue.apps.emplace(app.id, &app);
  if (app.asking > 0) ++user.asking_apps;
  update_activity(books, user);
  app.user = &user;
  app.order = queue.spec.order;
  for (const auto& lane : app.lanes) lane->user = &lane_of(books, user, *lane->partition);
  for (auto& [key, ask] : app.asks) {
    for (const Slot slot : ask.containers.slots(books.containers)) charge(books, books.containers[slot]);
  }
  take_terms(books, app, spec);
}

void update_runnable(Books& books, App& app) { set_runnable(books, app, app.cleared && app.holds_promise()); }

AppSpec spec_of(const App& app) {
  return {app.user->queue->id, app.user->name, app.cleared,  app.priority,
          app.minimum,         app.admitted,   app.blacklist};
}

std::vector<RunningContainer> running_containers(const Books& books, const App& app) {
  std::vector<RunningContainer> running;
  for (const auto& [key, ask] : app.asks) {
    for (const Slot slot : ask.containers.slots(books.containers)) {
      if (books.containers[slot].proposal == kNoSlot) running.push_back(describe(books.containers[slot]));
    }
  }
  return running;
}

}  // namespace capsched::alloc
