#include "simulator/host/clients.hpp"

#include <fmt/core.h>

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
ContainerRequest request_of(const AskRun& ask) {
  const Request& request = *ask.given;
  return {ask.key, request.size, 0, request.label, request.gang, request.prefer};
}

Reason refusal_in(const Diagnostic& error) {
  std::optional<Reason> refusal = scheduling::as_refusal(error);
  if (!refusal) cannot_simulate(error);
  return std::move(*refusal);
}

}  // namespace

Clients::Clients(const RunParts& parts, ApplicationMasters& ams, const Cluster& cluster,
                 const Workload& workload, Phases& phases)
    : parts_(parts),
      ams_(ams),
      cluster_(cluster),
      workload_(workload),
      phases_(phases),
      unsubmitted_(parts.table.apps()) {}

[[gnu::noinline]] void Clients::play_due(Millis now) {
  while (next_time() == now) {
    if (!deadlines_.empty() && deadlines_.top().first == now) {
      kill(*deadlines_.top().second, now);
    } else {
      submit(unsubmitted_.front(), now);
      unsubmitted_ = unsubmitted_.subspan(1);
    }
  }
}

AppSubmission Clients::submission_of(const AppRun& app) const {
  const Application& given = *app.given;
  AppSubmission submission{given.user,     given.groups, given.queue, given.name,
                           given.priority, given.am,     given.label, given.blacklist};
  submission.placed = given.placed;
  for (const AskRun& ask : parts_.table.asks_of(app).subspan(1)) {
    if (!ask.given->gang) continue;
    submission.gangs.push_back(request_of(ask));
    // A gang that already runs was admitted before the run began.
    if (!ask.given->running_on.empty()) submission.admitted = true;
  }
  return submission;
}

void Clients::submit(AppRun& app, Millis now) {
  const Result<AppId> id = parts_.scheduler.submit(submission_of(app));
  parts_.recorder.follow_new_queues();
  if (!id) {
    app.outcome = {.state = AppState::kRejected, .waiting = {refusal_in(id.error())}};
    return;
  }
  const AppStatus status = checked(parts_.scheduler.status(*id));
  const Millis phase = phases_.draw(now, kAmHeartbeatInterval).phase;
  // Who holds what for ever should not depend on which AM happens to heartbeat first.
  parts_.table.accept(app, *id, parts_.host.tree().by_path.at(status.queue), app.is_endless ? 0 : phase);
  parts_.ledger.accept(*id, static_cast<std::size_t>(app.given - workload_.apps.data()));
  app.outcome.queue = status.queue;
  // A lifetime counts from the submission, and a later reload leaves it alone.
  if (status.lifetime_seconds && *status.lifetime_seconds <= (kEndOfTime - now) / kMillisPerSecond)
    deadlines_.emplace(now + *status.lifetime_seconds * kMillisPerSecond, &app);
  const std::span<AskRun> asks = parts_.table.asks_of(app);
  parts_.table.set_size(asks.front(), Amounts(status.am, parts_.host.tree().settings.types.size()));
  if (parts_.pending.is_watched()) asks.front().label = parts_.scheduler.state().apps.at(*id).am_label;
  for (AskRun& ask : asks.subspan(1)) open_request(ask, *id, now);
  ams_.begin_attempt(app, now);
}

/// Has a request checked, and takes in its containers that already run.
void Clients::open_request(AskRun& ask, AppId id, Millis now) {
  const ContainerRequest request = request_of(ask);
  const Result<Resources> size = parts_.scheduler.request(id, request);
  if (!size) {
    const Reason refusal = refusal_in(size.error());
    ask.app->outcome.waiting.push_back(
        {refusal.code, scheduling::describe(ask.key) + " is refused: " + refusal.message, refusal.key});
    ask.stage = AskRun::Stage::kRefused;
    return;
  }
  parts_.table.set_size(ask, Amounts(*size, parts_.host.tree().settings.types.size()));
  if (parts_.pending.is_watched())
    ask.label = parts_.scheduler.state().apps.at(id).asks.at(ask.key).spec.label;
  if (request.gang) ask.gang_min = request.gang->min;
  for (const NodeId node : ask.given->running_on) {
    if (keeps_containers(cluster_.nodes[index_of(node)].state))
      ams_.adopt(ask, checked(parts_.scheduler.adopt(id, ask.key, node)), node, now);
  }
}

void Clients::kill(AppRun& app, Millis now) {
  const QueueTree& tree = parts_.host.tree();
  const Queue& leaf = tree[parts_.table[app.first_ask].leaf];
  app.outcome.waiting = {with_keys(reason::kLifetime,
                                   fmt::format("it was killed at the end of its lifetime of {} in {}",
                                               describe_duration(now - app.given->submit), leaf.path),
                                   remedy::lifetime(tree, leaf))};
  ams_.kill(app, now);
}

}  // namespace capsched::sim
