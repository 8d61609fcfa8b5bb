// What befalls applications from outside: a changed tree, and the end of their lifetimes.
#include <fmt/core.h>

#include <utility>

#include "plan/durations.hpp"
#include "plan/remedies.hpp"
#include "simulator/applications.hpp"

namespace capsched::sim {
namespace {

constexpr Millis kMillisPerSecond = 1000;

}  // namespace

void Applications::replace_tree(QueueTree next) {
  const std::vector<Queue> before = host_.tree().queues;
  const Renumbering moved = host_.replace_tree(std::move(next));
  for (std::size_t rank = 0; rank < submitted_; ++rank) {
    App& app = apps_[rank];
    if (app.leaf == kRootQueue) continue;
    const std::optional<QueueId> now = moved[index_of(app.leaf)];
    if (!now) former_queues_.emplace(id_at<AppId>(rank), before[index_of(app.leaf)].path);
    app.leaf = now.value_or(kRootQueue);
  }
  // The waits in a queue that is gone still count for the queues that were above it.
  std::vector<WaitHistogram> waits(host_.tree().queues.size());
  for (std::size_t old = 0; old < moved.size(); ++old) {
    std::size_t heir = old;
    while (!moved[heir]) heir = index_of(before[heir].parent);
    waits[index_of(moved[heir].value_or(kRootQueue))].merge(waits_[old]);
  }
  waits_ = std::move(waits);
  follow_queues(moved);
}

void Applications::follow_queues(const Renumbering& moved) {
  waits_.resize(host_.tree().queues.size());
  usage_.follow_queues(host_.tree(), moved);
  submissions_.follow_queues(moved);
  follow_cluster();
}

/// A lifetime counts from the submission, and a later reload leaves it alone.
void Applications::set_deadline(AppId id) {
  App& app = apps_[index_of(id)];
  const std::int64_t seconds = host_.tree()[app.leaf].default_lifetime_s;
  if (seconds <= 0 || seconds > (kEndOfTime - app.given->submit) / kMillisPerSecond) return;
  app.deadline = app.given->submit + seconds * kMillisPerSecond;
  deadlines_.emplace(app.deadline, id);
}

void Applications::kill(AppId id, Millis now) {
  App& app = apps_[index_of(id)];
  const Queue& leaf = host_.tree()[app.leaf];
  app.refusals = {with_keys(reason::kLifetime,
                            fmt::format("it was killed at the end of its lifetime of {} in {}",
                                        describe_duration(app.deadline - app.given->submit), leaf.path),
                            remedy::lifetime(host_.tree(), leaf))};
  std::vector<ContainerId> appointments;
  for (const RunningContainer& container : checked(host_.allocator().containers(id)))
    appointments.push_back(container.id);
  for (const Ask& ask : asks_of(app)) appointments.push_back(request_token(position_of(id, ask.key)));
  agenda_.cancel(appointments);
  retire(id, AppState::kKilled, now);
}

}  // namespace capsched::sim
