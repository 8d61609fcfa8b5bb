#include "simulator/host/application_masters.hpp"

#include <fmt/core.h>

#include "config/keys.hpp"
#include "core/prefetch.hpp"
#include "plan/durations.hpp"
#include "simulator/checked.hpp"

namespace capsched::sim {
namespace {

using Stage = AskRun::Stage;

/// How many more containers the request has work for.
std::int64_t wanted_by(const AskRun& ask) {
  if (ask.stage != Stage::kMade) return 0;
  return ask.executors ? std::min(ask.tasks.size(), ask.given->count - ask.executors->busy())
                       : ask.tasks.size();
}

Reason am_lost(bool preempted, Millis now) {
  return {reason::kAmLost,
          fmt::format("its AM was {} at {}, and it may make only one attempt",
                      preempted ? "preempted" : "lost with its node", describe_duration(now)),
          std::string(name_of(Key::kAmMaxAttempts))};
}

}  // namespace

[[gnu::noinline]] void ApplicationMasters::wake(AskRun& ask, Millis earliest) {
  if (ask.wake <= earliest) return;
  const Millis at = next_heartbeat(ask, earliest);
  if (at >= ask.wake) return;
  ask.wake = at;
  wakes_.emplace(at, parts_.table.position_of(ask));
}

void ApplicationMasters::drop_void_wakes() {
  while (!wakes_.empty() && parts_.table[wakes_.top().second].wake != wakes_.top().first) wakes_.pop();
}

void ApplicationMasters::begin_attempt(AppRun& app, Millis now) {
  AskRun& am = parts_.table[app.first_ask];
  containers_.set_lacking(am, app.given->am || app.open_requests > 0, now);
  if (app.given->am) {
    containers_.set_backlog(am, 1, now);
  } else {
    wake(am, now);
  }
}

void ApplicationMasters::adopt(AskRun& ask, ContainerId container, NodeId node, Millis now) {
  containers_.add(ask, container, node, now, now).adopted = true;
  if (ask.executors) ask.executors->launch(ask.tasks, now);
  ask.outcome.started = now;
}

void ApplicationMasters::grant(const Allocation& allocation, Millis now) {
  AskRun& ask = parts_.table.ask_of(allocation.app, allocation.key);
  prefetch_until(&ask, &ask.key);
  const bool is_am = ask.given == nullptr;
  parts_.recorder.note_allocation(ask.leaf, allocation, now - ask.backlog.take());
  parts_.pending.note(ask, -1);
  // The AMs of endless applications that get their containers within one second start together.
  const Millis starts = next_heartbeat(ask, is_am && ask.app->is_endless ? now + 1 : now);
  const Slot slot = containers_.add(ask, allocation.container, allocation.node, starts, now).slot;
  if (is_am) ask.app->am_container = slot;
  if (is_am || ask.executors || !ask.outcome.started || ask.tasks.empty()) wake(ask, starts);
  if (ask.held <= ask.most_held) return;
  ask.most_held = ask.held;
  ++progress_;
}

void ApplicationMasters::release_exited(const Container& container, Millis now) {
  containers_.release(container, now);
  ++progress_;
  if (const AskRun& ask = parts_.table[container.ask]; ask.given == nullptr) exited_.push_back(ask.app);
}

void ApplicationMasters::remove_exited(Millis now) {
  for (AppRun* app : exited_) containers_.remove(*app, now);
  exited_.clear();
}

[[gnu::noinline]] void ApplicationMasters::play_heartbeats(Millis now) {
  // Hadoop offers a node before it removes the attempt whose AM has exited there.
  remove_exited(now);
  while (next_time() == now) {
    AppRun& app = *parts_.table[wakes_.top().second].app;
    looked_at_.clear();
    while (next_time() == now && parts_.table[wakes_.top().second].app == &app) {
      looked_at_.emplace_back(&parts_.table[wakes_.top().second])->wake = kForever;
      drop_void_wakes();
    }
    heartbeat(app, now);
  }
}

void ApplicationMasters::heartbeat(AppRun& app, Millis now) {
  const std::span<AskRun> asks = parts_.table.asks_of(app);
  std::erase(looked_at_, &asks.front());
  if (std::exchange(app.stage, AppRun::Stage::kRunning) == AppRun::Stage::kWithoutAm) {
    if (app.given->am && !app.outcome.am_started) app.outcome.am_started = now;
    for (AskRun& ask : asks.subspan(1)) looked_at_.push_back(&ask);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): a request that is done appends those that follow it
  for (std::size_t at = 0; at < looked_at_.size(); ++at) catch_up(*looked_at_[at], now);
  bool has_asked = false;
  for (AskRun* ask : looked_at_) {
    has_asked |= containers_.ask_for(*ask, wanted_by(*ask), now);
    containers_.set_lacking(*ask, wanted_by(*ask) > 0, now);
  }
  containers_.set_lacking(asks.front(), false, now);
  for (AskRun* ask : looked_at_) {
    // Executors that came too late for any task go back with the next message to the scheduler.
    if (has_asked) containers_.release_idle_executors(*ask, now);
    plan_wake(*ask, now);
  }
  finish_if_due(app, now);
}

void ApplicationMasters::catch_up(AskRun& ask, Millis now) {
  if (ask.executors) {
    ask.executors->run_until(ask.tasks, now);
    containers_.release_idle_executors(ask, now);
    ask.executors->launch(ask.tasks, now);
  }
  if (!ask.outcome.started && ask.held > 0) ask.outcome.started = now;
  if (ask.stage == Stage::kFollowing && ask.unfinished_before == 0) {
    ask.stage = Stage::kDue;
    ask.due = now + ask.given->after;
  }
  if (ask.stage == Stage::kDue && ask.due <= now) {
    ask.stage = Stage::kMade;
    ask.outcome.made = now;
    ++progress_;
  }
  if (ask.stage != Stage::kMade || !ask.tasks.empty()) return;
  if (ask.executors ? ask.executors->busy() == 0 : ask.last_start < now && ask.last_end <= now)
    complete(ask, ask.executors ? ask.executors->last_end() : ask.last_end);
}

void ApplicationMasters::complete(AskRun& ask, Millis last_end) {
  ask.stage = Stage::kDone;
  ask.outcome.finished = std::max(last_end, ask.outcome.made.value_or(0));
  containers_.lower_gang_min(ask, 0);
  --ask.app->open_requests;
  for (const std::uint32_t position : ask.followers) {
    if (--parts_.table[position].unfinished_before == 0) looked_at_.push_back(&parts_.table[position]);
  }
}

void ApplicationMasters::plan_wake(AskRun& ask, Millis now) {
  if (ask.stage == Stage::kDue) wake(ask, ask.due);
  if (ask.executors) {
    const Executors& executors = *ask.executors;
    if (executors.has_idle()) wake(ask, now);
    wake(ask, executors.steady_until(ask.tasks, ask.given->count - executors.busy()));
  } else if (ask.stage == Stage::kMade && ask.tasks.empty()) {
    wake(ask, ask.last_end);
  }
}

void ApplicationMasters::finish_if_due(AppRun& app, Millis now) {
  const Application& given = *app.given;
  if (app.open_requests > 0 || given.never_ends || (given.requests.empty() && !given.linger)) return;
  if (!app.finish_at) app.finish_at = now + given.linger.value_or(0);
  if (*app.finish_at > now) return wake(parts_.table[app.first_ask], *app.finish_at);
  settle(app, AppState::kFinished, now);
  if (given.am) {
    parts_.nodes.exit(app.am_container, now);
  } else {
    containers_.remove(app, now);
  }
}

void ApplicationMasters::kill(AppRun& app, Millis now) {
  settle(app, AppState::kKilled, now);
  containers_.remove(app, now);
}

void ApplicationMasters::settle(AppRun& app, AppState state, Millis now) {
  app.stage = AppRun::Stage::kExiting;
  app.outcome.state = state;
  app.outcome.admitted = checked(parts_.scheduler.status(*app.id)).stage == AppStage::kActive;
  app.outcome.finished = now;
  forget_asks(app, now);
}

void ApplicationMasters::forget_asks(AppRun& app, Millis now) {
  for (AskRun& ask : parts_.table.asks_of(app)) {
    ask.wake = kForever;
    containers_.set_backlog(ask, 0, now);
    containers_.set_lacking(ask, false, now);
  }
  drop_void_wakes();
}

[[gnu::noinline]] std::int64_t ApplicationMasters::lose(std::span<const RunningContainer> containers,
                                                        bool preempted, Millis now) {
  const std::vector<Container> lost = parts_.nodes.remove(containers);
  std::vector<AppRun*> without_am;
  for (const Container& container : lost) {
    const AskRun& ask = parts_.table[container.ask];
    if (ask.given == nullptr) (ask.app->outcome.finished ? exited_ : without_am).push_back(ask.app);
  }
  for (AppRun* app : without_am) app->stage = AppRun::Stage::kWithoutAm;
  hear_of(lost, preempted, now);
  std::int64_t count = std::ssize(lost);
  for (AppRun* app : without_am) count += end_attempt(*app, preempted, now);
  return count;
}

void ApplicationMasters::hear_of(std::span<const Container> lost, bool preempted, Millis now) {
  while (!lost.empty()) {
    AskRun& ask = parts_.table[lost.front().ask];
    const std::span of_ask(lost.begin(),
                           std::ranges::upper_bound(lost, lost.front().ask, {}, &Container::ask));
    lost = lost.subspan(of_ask.size());
    const std::int64_t unfetched = containers_.lose(of_ask, preempted, std::max(now, first_unplayed_), now);
    if (ask.app->stage != AppRun::Stage::kRunning) continue;
    // The scheduler itself asks again for what the AM has never seen.
    containers_.ask_for(ask, ask.backlog.size() + unfetched, now);
    wake(ask, now);
  }
}

/// Neither preemption nor a lost node counts towards the limit on attempts, but a limit of 1 allows no
/// second.
std::int64_t ApplicationMasters::end_attempt(AppRun& app, bool preempted, Millis now) {
  Scheduler& scheduler = parts_.scheduler;
  const std::vector<Container> rest =
      parts_.nodes.remove(checked(restarts_ ? scheduler.restart(*app.id) : scheduler.containers(*app.id)));
  hear_of(rest, preempted, now);
  if (restarts_) {
    forget_asks(app, now);
    begin_attempt(app, now);
  } else {
    app.outcome.waiting = {am_lost(preempted, now)};
    settle(app, AppState::kFailed, now);
    containers_.remove(app, now);
  }
  return std::ssize(rest);
}

}  // namespace capsched::sim
