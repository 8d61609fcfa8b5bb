#include "simulator/application_masters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plan/durations.hpp"
#include "plan/reasons.hpp"
#include "plan/remedies.hpp"
#include "plan/scheduler/app.hpp"
#include "plan/scheduler/state.hpp"
#include "plan/scheduler/submission_checks.hpp"
#include "simulator/checked.hpp"

namespace capsched::sim {
namespace {

constexpr Millis kMillisPerSecond = 1000;

/// With a count of 0: its containers are wanted only once the request is made.
ContainerRequest request_of(const Application& app, std::size_t index) {
  const Request& request = app.requests[index];
  const AskKey key{request.priority, static_cast<std::int64_t>(index + 1)};
  return {key, request.size, 0, request.label, request.gang, request.prefer};
}

AppSubmission submission_of(const Application& app) {
  AppSubmission submission{app.user,     app.groups, app.queue, app.name,
                           app.priority, app.am,     app.label, app.blacklist};
  submission.placed = app.placed;
  for (std::size_t index = 0; index < app.requests.size(); ++index) {
    if (!app.requests[index].gang) continue;
    submission.gangs.push_back(request_of(app, index));
    // A gang that already runs was admitted before the run began.
    if (!app.requests[index].running_on.empty()) submission.admitted = true;
  }
  return submission;
}

Reason refusal_in(const Diagnostic& error) {
  std::optional<Reason> refusal = scheduling::as_refusal(error);
  if (!refusal) cannot_simulate(error);
  return std::move(*refusal);
}

}  // namespace

ApplicationMasters::ApplicationMasters(Scheduler& scheduler, Recorder& recorder, const Cluster& cluster,
                                       const Workload& workload)
    : scheduler_(scheduler), host_(scheduler.state().host), recorder_(recorder), cluster_(cluster) {
  runs_.reserve(workload.apps.size());
  std::size_t asks = 0;
  for (const Application& given : workload.apps) {
    runs_.push_back({.given = &given, .first_ask = static_cast<std::uint32_t>(asks)});
    asks += given.requests.size() + 1;
  }
  asks_.resize(asks);
  std::ranges::stable_sort(runs_, {}, [](const AppRun& app) { return app.given->submit; });
}

std::optional<Millis> ApplicationMasters::next_time() const {
  std::optional<Millis> due = events_.next_time();
  if (!deadlines_.empty()) due = earlier(deadlines_.begin()->first, due);
  return submitted_ == runs_.size() ? due : earlier(runs_[submitted_].given->submit, due);
}

void ApplicationMasters::submit_due(Millis now) {
  while (submitted_ < runs_.size() && runs_[submitted_].given->submit <= now)
    submit(runs_[submitted_++], now);
}

void ApplicationMasters::submit(AppRun& app, Millis now) {
  const Application& given = *app.given;
  const Result<AppId> id = scheduler_.submit(submission_of(given));
  recorder_.follow_new_queues();
  if (!id) {
    app.outcome = {.state = AppState::kRejected, .waiting = {refusal_in(id.error())}};
    return;
  }
  const AppStatus status = checked(scheduler_.status(*id));
  accepted_.push_back(&app);
  app.id = *id;
  app.leaf = host_.tree().by_path.at(status.queue);
  app.outcome.queue = status.queue;
  app.open_requests = given.requests.size() + (given.never_ends ? 1 : 0);
  // A lifetime counts from the submission, and a later reload leaves it alone.
  if (status.lifetime_seconds && *status.lifetime_seconds <= (kEndOfTime - now) / kMillisPerSecond) {
    app.deadline = now + *status.lifetime_seconds * kMillisPerSecond;
    deadlines_.emplace(app.deadline, *id);
  }
  for (std::size_t index = 0; index < given.requests.size(); ++index) open_request(*id, index, now);
  if (!given.am) return start_am(app, now);
  asks_[app.first_ask] = {.app = *id, .key = kMasterKey, .size = status.am, .unfinished = 1, .made = true};
  asks_[app.first_ask].backlog.add(1, now);
}

/// Has a request checked, and takes in its containers that already run. A refused one never ends.
void ApplicationMasters::open_request(AppId id, std::size_t index, Millis now) {
  AppRun& app = run_of(id);
  const Request& given = app.given->requests[index];
  const ContainerRequest request = request_of(*app.given, index);
  const std::uint32_t position = position_of(id, request.key);
  AskRun& ask = asks_[position] = {.app = id, .key = request.key};
  if (!given.durations.empty()) ask.duration = given.durations.front();
  const Result<Resources> size = scheduler_.request(id, request);
  if (!size) {
    const Reason refusal = refusal_in(size.error());
    app.outcome.waiting.push_back(
        {refusal.code, scheduling::describe(ask.key) + " is refused: " + refusal.message, refusal.key});
    ask.made = true;
    return;
  }
  ask.size = *size;
  ask.unfinished = given.count;
  if (given.gang) ask.gang_min = given.gang->min;
  for (const NodeId node : given.running_on) {
    if (keeps_containers(cluster_.nodes[index_of(node)].state))
      run_container(position, checked(scheduler_.adopt(id, ask.key, node)), node, now);
  }
}

void ApplicationMasters::start_am(AppRun& app, Millis now) {
  app.am_started = now;
  std::uint32_t position = app.first_ask;
  for (const Request& request : app.given->requests) {
    if (!asks_[++position].made) events_.add({now + request.after, request_token(position), position});
  }
}

void ApplicationMasters::make_request(AskRun& ask, Millis now) {
  ask.made = true;
  if (ask.unfinished == 0) return end_request(ask, now);
  if (ask.unfinished == ask.running) return;
  ask.backlog.add(ask.unfinished - ask.running, now);
  checked(scheduler_.set_count(ask.app, ask.key, ask.backlog.size()));
}

void ApplicationMasters::start(const Allocation& allocation, Millis now) {
  AppRun& app = run_of(allocation.app);
  const std::uint32_t position = position_of(allocation.app, allocation.key);
  recorder_.note_allocation(app.leaf, allocation, now - asks_[position].backlog.take());
  run_container(position, allocation.container, allocation.node, now);
  if (!app.am_started) start_am(app, now);
}

void ApplicationMasters::run_container(std::uint32_t position, ContainerId container, NodeId node,
                                       Millis now) {
  AskRun& ask = asks_[position];
  AppRun& app = run_of(ask.app);
  const LabelId label = host_.label_of(node);
  ++ask.running;
  recorder_.note_start(app.leaf, label, ask.size, now);
  if (ask.duration) events_.add({now + *ask.duration, container, position, label});
  if (!app.outcome.started) app.outcome.started = now;
}

void ApplicationMasters::play_due(Millis now) {
  while (const std::optional<TimedEvent> due = events_.take_due(now))
    due->container == request_token(due->ask) ? make_request(asks_[due->ask], now) : end_container(*due);
  while (!deadlines_.empty() && deadlines_.begin()->first <= now) kill(deadlines_.begin()->second, now);
}

void ApplicationMasters::end_container(const TimedEvent& due) {
  AskRun& ask = asks_[due.ask];
  checked(scheduler_.release(due.container));
  recorder_.note_end(run_of(ask.app).leaf, due.label, ask.size, due.at);
  --ask.running;
  --ask.unfinished;
  if (ask.gang_min > 0) checked(scheduler_.set_gang_min(ask.app, ask.key, --ask.gang_min));
  if (ask.unfinished == 0 && ask.made) end_request(ask, due.at);
}

void ApplicationMasters::end_request(const AskRun& ask, Millis now) {
  if (--run_of(ask.app).open_requests == 0) finish(ask.app, AppState::kFinished, now);
}

void ApplicationMasters::kill(AppId id, Millis now) {
  AppRun& app = run_of(id);
  const Queue& leaf = host_.tree()[app.leaf];
  app.outcome.waiting = {
      with_keys(reason::kLifetime,
                fmt::format("it was killed at the end of its lifetime of {} in {}",
                            describe_duration(app.deadline - app.given->submit), leaf.path),
                remedy::lifetime(host_.tree(), leaf))};
  std::vector<ContainerId> cancelled;
  for (const RunningContainer& container : finish(id, AppState::kKilled, now))
    cancelled.push_back(container.id);
  for (std::uint32_t at = 1; at <= app.given->requests.size(); ++at)
    cancelled.push_back(request_token(app.first_ask + at));
  events_.cancel(cancelled);
}

std::vector<RunningContainer> ApplicationMasters::finish(AppId id, AppState state, Millis now) {
  AppRun& app = run_of(id);
  app.outcome.state = state;
  app.outcome.admitted = checked(scheduler_.status(id)).stage == AppStage::kActive;
  app.outcome.finished = now;
  app.id.reset();
  deadlines_.erase({app.deadline, id});
  std::vector<RunningContainer> released = checked(scheduler_.finish(id));
  for (const auto& [container, spec] : released)
    recorder_.note_end(app.leaf, host_.label_of(spec.node), spec.size, now);
  return released;
}

void ApplicationMasters::lose(const std::vector<RunningContainer>& containers, Millis now) {
  std::vector<ContainerId> timed;
  std::set<std::uint32_t> wanting;
  for (const auto& [container, spec] : containers) {
    const std::uint32_t position = position_of(spec.app, spec.ask);
    AskRun& ask = asks_[position];
    --ask.running;
    recorder_.note_end(run_of(spec.app).leaf, host_.label_of(spec.node), ask.size, now);
    if (ask.duration) timed.push_back(container);
    if (!ask.made) continue;
    ask.backlog.add(1, now);
    wanting.insert(position);
  }
  events_.cancel(timed);
  for (const std::uint32_t position : wanting) {
    const AskRun& ask = asks_[position];
    checked(scheduler_.set_count(ask.app, ask.key, ask.backlog.size()));
  }
}

void ApplicationMasters::follow_queues(const scheduling::Renumbering& moved) {
  for (AppRun* app : accepted_) {
    if (app->id) app->leaf = moved[index_of(app->leaf)].value();
  }
}

}  // namespace capsched::sim
