#include "simulator/host/app_containers.hpp"

#include <algorithm>
#include <utility>

#include "core/prefetch.hpp"
#include "simulator/checked.hpp"

namespace capsched::sim {

bool AppContainers::ask_for(AskRun& ask, std::int64_t count, Millis now) {
  if (count == ask.backlog.size()) return false;
  set_backlog(ask, count, now);
  checked(parts_.scheduler.set_count(ask.app_id, ask.key, count));
  return true;
}

void AppContainers::set_backlog(AskRun& ask, std::int64_t count, Millis now) {
  parts_.pending.note(ask, count - ask.backlog.size());
  ask.backlog.resize(count, now);
}

void AppContainers::set_lacking(AskRun& ask, bool lacking, Millis now) {
  if (std::exchange(ask.is_lacking, lacking) == lacking) return;
  AppRun& app = *ask.app;
  if (lacking ? app.lacking_asks++ == 0 : --app.lacking_asks == 0)
    parts_.ledger.set_lacking(*app.id, lacking, now);
}

[[gnu::noinline]] void AppContainers::lower_gang_min(AskRun& ask, std::int64_t min) {
  if (ask.gang_min == 0) return;
  ask.gang_min = min;
  checked(parts_.scheduler.set_gang_min(ask.app_id, ask.key, min));
}

Container& AppContainers::add(AskRun& ask, ContainerId id, NodeId node, Millis starts, Millis now) {
  Container& container = parts_.nodes.add(id, node);
  container.starts = starts;
  container.ask = parts_.table.position_of(ask);
  if (ask.given != nullptr && !ask.executors) {
    const Millis duration = ask.tasks.take();
    if (duration != kForever) container.ends = container.starts + duration;
    ask.last_start = container.starts;
    ask.last_end = std::max(ask.last_end, container.ends);
  }
  ++ask.held;
  parts_.recorder.note_start(ask.leaf, container.node, *ask.size, now);
  parts_.ledger.note_held(ask.app_id, (*ask.size)[kMemory]);
  parts_.nodes.plan_report(container);
  if (ask.executors) ask.executors->grant(container.slot);
  return container;
}

void AppContainers::note_end(const Container& container, Millis now) {
  AskRun& ask = parts_.table[container.ask];
  --ask.held;
  parts_.recorder.note_end(ask.leaf, container.node, *ask.size, now);
  parts_.ledger.note_held(ask.app_id, -(*ask.size)[kMemory]);
}

void AppContainers::release(const Container& container, Millis now) {
  AskRun& ask = parts_.table[container.ask];
  prefetch_until(&ask, &ask.backlog);
  checked(parts_.scheduler.release(container.id));
  note_end(container, now);
  if (ask.gang_min != 0) lower_gang_min(ask, ask.gang_min - 1);
}

void AppContainers::release_idle_executors(AskRun& ask, Millis now) {
  if (!ask.executors) return;
  for (const Slot executor : ask.executors->take_idle()) {
    const Container container = parts_.nodes.remove(executor);
    release(container, now);
    parts_.cleanup.add(container, *ask.size, now, now + 1);
  }
}

void AppContainers::note_loss(const Container& container, bool preempted, Millis work, Millis now) {
  AskRun& ask = parts_.table[container.ask];
  parts_.ledger.note_loss({ask.app_id, ask.key, container.node, ask.size->resources()}, preempted, work, now);
  if (ask.stage == AskRun::Stage::kMade) set_lacking(ask, true, now);
}

std::int64_t AppContainers::lose(std::span<const Container> lost, bool preempted, Millis unfetched_from,
                                 Millis now) {
  AskRun& ask = parts_.table[lost.front().ask];
  if (ask.executors) cut_off_executors(ask, lost, preempted, now);
  std::int64_t unfetched = 0;
  for (const Container& container : lost) {
    note_end(container, now);
    parts_.cleanup.add(container, *ask.size, now, now);
    const bool is_fetched = container.adopted || container.starts < unfetched_from;
    unfetched += is_fetched ? 0 : 1;
    if (ask.executors) continue;
    if (is_fetched && container.ends <= now) {
      lower_gang_min(ask, ask.gang_min - 1);
      continue;
    }
    const bool is_am = ask.given == nullptr;
    if (!is_am) ask.tasks.put_back(container.ends == kForever ? kForever : container.ends - container.starts);
    if (is_fetched || is_am)
      note_loss(container, preempted, std::max<Millis>(now - container.starts, 0), now);
  }
  return unfetched;
}

void AppContainers::cut_off_executors(AskRun& ask, std::span<const Container> lost, bool preempted,
                                      Millis now) {
  std::vector<Slot> slots;
  slots.reserve(lost.size());
  for (const Container& container : lost) slots.push_back(container.slot);
  ask.executors->run_until(ask.tasks, now);
  for (const auto [executor, work] : ask.executors->lose(slots, now))
    note_loss(*std::ranges::lower_bound(lost, executor, {}, &Container::slot), preempted, work, now);
}

[[gnu::noinline]] void AppContainers::remove(AppRun& app, Millis now) {
  for (const Container& container : parts_.nodes.remove(checked(parts_.scheduler.finish(*app.id)))) {
    note_end(container, now);
    parts_.cleanup.add(container, *parts_.table[container.ask].size, now, now);
  }
  app.id.reset();
}

}  // namespace capsched::sim
