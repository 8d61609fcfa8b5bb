#include "simulator/inference/demand.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/text.hpp"
#include "simulator/inference/logged_cluster.hpp"

namespace capsched::sim {
namespace {

// MapReduce's priorities.
constexpr std::int32_t kMapPriority = 20;
constexpr std::int32_t kReducePriority = 10;
constexpr std::int32_t kFailedMapPriority = 5;

/// A stage follows no more than this many of those that ended last.
constexpr std::size_t kMostFollowed = 4;

bool was_taken(const LoggedContainer& container) {
  return container.end == ContainerEnd::kPreempted || container.end == ContainerEnd::kLost;
}

/// An AM gives back at its next heartbeat what arrives after it has stopped wanting it.
bool was_surplus(const LoggedContainer& container, Millis held) {
  if (container.end != ContainerEnd::kReleased) return container.end == ContainerEnd::kExpired;
  return held < (container.running == kNotLogged ? 2 * kRoundTrip : kLoggedHeartbeat * 3 / 2);
}

Worker::End how_it_ended(const LoggedContainer& container, std::int32_t last_attempt) {
  if (container.end == ContainerEnd::kCompleted || container.end == ContainerEnd::kReleased)
    return Worker::End::kDone;
  return was_taken(container) || container.attempt < last_attempt ? Worker::End::kTaken
                                                                  : Worker::End::kCutOff;
}

/// Logs of 2.x have no types, but they have priorities.
bool is_map_reduce_job(const LoggedApplication& app) {
  if (!app.type.empty()) return to_lower(app.type) == "mapreduce";
  return std::ranges::count(app.containers, std::optional(kMapPriority), &LoggedContainer::priority) > 0 &&
         std::ranges::all_of(app.containers, [](const LoggedContainer& one) {
           const std::int32_t priority = one.priority.value_or(kMapPriority);
           return one.is_am || priority == kMapPriority || priority == kReducePriority ||
                  priority == kFailedMapPriority;
         });
}

/// In the order of their first workers.
std::vector<Crew> crews_of(const LoggedApplication& app, const ClusterHistory& history, bool is_map_reduce) {
  const std::vector<HistoryIndex> unlabelled = unlabelled_sizes(app);
  std::int32_t last_attempt = 0;
  for (const LoggedContainer& one : app.containers) last_attempt = std::max(last_attempt, one.attempt);
  std::map<std::tuple<HistoryIndex, HistoryIndex, std::int32_t>, Crew> by_kind;
  for (const LoggedContainer& one : app.containers) {
    const Millis end = end_of(one, app, history);
    const Millis start = one.acquired == kNotLogged ? one.allocated : std::min(one.acquired, end);
    if (one.is_am || was_surplus(one, end - start)) continue;
    const HistoryIndex label = std::ranges::binary_search(unlabelled, one.size) ? 0 : one.label;
    // Other frameworks use priorities for what a log cannot tell apart, such as Tez for its vertices.
    const std::int32_t priority = is_map_reduce && one.priority == kReducePriority ? kReducePriority : 0;
    by_kind[{one.size, label, priority}].push_back(
        {wanted_by(one), start, end, how_it_ended(one, last_attempt), one.size, label});
  }
  std::vector<Crew> crews;
  for (auto& [kind, crew] : by_kind) {
    std::ranges::stable_sort(crew, {}, &Worker::wanted);
    crews.push_back(std::move(crew));
  }
  std::ranges::stable_sort(crews, {}, [](const Crew& crew) { return crew.front().wanted; });
  return crews;
}

/// A task's container exits by itself, after its own time. An executor is held until its AM gives it back or
/// ends, so those that started late end with the rest.
bool has_executors(const LoggedApplication& app, const std::vector<Crew>& crews) {
  const std::string type = to_lower(app.type);
  if (type == "spark" || type == "tez") return true;
  std::int64_t exits = 0;
  std::int64_t stops = 0;
  for (const LoggedContainer& one : app.containers) {
    if (one.is_am) continue;
    exits += one.end == ContainerEnd::kCompleted ? 1 : 0;
    stops += one.end == ContainerEnd::kReleased || one.end == ContainerEnd::kKilled ? 1 : 0;
  }
  return exits == 0 || exits < stops || std::ranges::all_of(crews, [](const Crew& crew) {
           const auto [first, last] = std::ranges::minmax(crew, {}, &Worker::end);
           return last.end - first.end <= kRoundTrip &&
                  crew.back().wanted - crew.front().wanted > 2 * kRoundTrip;
         });
}

std::vector<Stage> stages_of(const LoggedApplication& app, const ClusterHistory& history,
                             const RoomOf& room) {
  const bool is_map_reduce = is_map_reduce_job(app);
  std::vector<Crew> crews = crews_of(app, history, is_map_reduce);
  std::vector<Stage> stages;
  if (is_map_reduce || !has_executors(app, crews)) {
    stages = task_stages(std::move(crews), is_map_reduce, room);
  } else {
    for (const Crew& crew : crews)
      std::ranges::move(executor_stages(crew, history.sizes[crew.front().size], room),
                        std::back_inserter(stages));
  }
  std::ranges::stable_sort(stages, {}, &Stage::first);
  return stages;
}

/// A replay has heartbeats of its own, so only what they do not explain is kept of a gap.
Millis beyond_heartbeats(Millis gap) { return gap > kRoundTrip ? gap - kLoggedHeartbeat : 0; }

/// The time from `ready` that an AM let pass by itself. Once there was no more room, the rest was waiting.
Millis idle_time(Millis ready, const Stage& stage, const RoomOf& room) {
  const Millis span = stage.first - kRoundTrip - ready;
  if (span <= 0) return 0;
  const int with_room = room.samples(ready, ready + span, stage.label);
  if (with_room == RoomOf::kSamples) return beyond_heartbeats(stage.first - ready);
  return span * std::max(with_room - 1, 0) / (RoomOf::kSamples - 1);
}

/// When an attempt's AM started, and when it could first ask for containers.
struct AmStart {
  Millis started = 0;
  Millis registered = 0;
};

std::vector<AmStart> am_starts(const LoggedApplication& app) {
  const auto start = [&](std::int32_t number, Millis started) {
    const auto attempt = std::ranges::lower_bound(app.attempts, number, {}, &LoggedAttempt::number);
    const bool is_logged = attempt != app.attempts.end() && attempt->number == number;
    return AmStart{started, is_logged ? std::max(started, attempt->registered) : started};
  };
  std::vector<AmStart> starts{app.unmanaged ? start(1, app.submitted)
                                            : AmStart{app.submitted, app.submitted}};
  for (const LoggedContainer& one : app.containers) {
    if (one.is_am) starts.push_back(start(one.attempt, one.allocated));
  }
  return starts;
}

/// How long a stage takes if it gets all that it asks for.
Millis unhindered_length(const Stage& stage) {
  return std::ranges::max(stage.durations) * ((stage.tasks.value_or(stage.count) - 1) / stage.count + 1);
}

/// Each stage follows those that had last ended when it began.
std::vector<Demand::Step> in_sequence(std::vector<Stage> stages, std::span<const AmStart> ams,
                                      const RoomOf& room) {
  std::vector<Demand::Step> steps;
  std::multimap<Millis, std::uint32_t> running;  // by their ends
  std::vector<std::uint32_t> ended;
  Millis ended_at = kNotLogged;
  Millis longest_running = 0;
  for (Stage& stage : stages) {
    const auto has_ended = [&](const Stage& earlier) {
      return earlier.last <= stage.first + (stage.first - earlier.first > kRoundTrip ? kRoundTrip : 0);
    };
    for (bool is_first = true; !running.empty() && has_ended(steps[running.begin()->second].stage);) {
      if (std::exchange(is_first, false)) ended.clear();
      if (ended.size() == kMostFollowed) ended.erase(ended.begin());
      ended_at = running.begin()->first;
      ended.push_back(running.extract(running.begin()).mapped());
    }
    const AmStart& am =
        *std::prev(std::ranges::upper_bound(ams.subspan(1), stage.first, {}, &AmStart::started));
    const Millis from = std::max(ended_at, am.started);
    const Millis ready = std::max(from, std::min(am.registered, stage.first));
    Millis idle = idle_time(ready, stage, room);
    // Beside a stage that was held back, it began late by the old configuration's fault.
    if (running.empty()) longest_running = 0;
    if (!running.empty()) idle = std::min(idle, longest_running + steps.back().after);
    longest_running = std::max(longest_running, unhindered_length(stage));
    if (!stage.is_aside) running.emplace(stage.last, static_cast<std::uint32_t>(steps.size()));
    steps.push_back({std::move(stage), ended, ready - from + idle});
    std::ranges::sort(steps.back().follows);
  }
  return steps;
}

Millis linger_of(const LoggedApplication& app, const ClusterHistory& history, Millis work_ended) {
  if (app.unmanaged) return beyond_heartbeats(end_of(app, history) - work_ended);
  Millis time = 0;
  for (const LoggedContainer& one : app.containers) {
    if (one.is_am && !was_taken(one))
      time += std::max<Millis>(end_of(one, app, history) - std::max(one.allocated, work_ended), 0);
  }
  return beyond_heartbeats(time);
}

}  // namespace

Demand demand_of(const LoggedApplication& app, const ClusterHistory& history, const RoomOf& room) {
  Demand demand{in_sequence(stages_of(app, history, room), am_starts(app), room)};
  Millis work_ended = app.submitted;
  for (const Demand::Step& step : demand.steps) work_ended = std::max(work_ended, step.stage.last);
  demand.linger = linger_of(app, history, work_ended);
  return demand;
}

}  // namespace capsched::sim
