#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>

#include "simulator/inference/stages.hpp"

namespace capsched::sim {
namespace {

using Workers = std::span<const Worker>;

/// A node reports a container's end half a heartbeat late on average, and a replay adds that again.
Millis task_time(const Worker& worker) {
  return std::max<Millis>(worker.duration() - kLoggedHeartbeat / 2, 1);
}

Millis last_end(Workers workers) { return std::ranges::max(workers, {}, &Worker::end).end; }

/// One duration if they differ by no more than the heartbeats explain.
std::vector<Millis> task_times(Workers workers) {
  std::vector<Millis> times(workers.size());
  std::ranges::transform(workers, times.begin(), task_time);
  const auto [shortest, longest] = std::ranges::minmax(times);
  if (longest - shortest > kLoggedHeartbeat) return times;
  return {std::reduce(times.begin(), times.end()) / std::ssize(times)};
}

std::int64_t most_at_once(Workers workers) {
  std::priority_queue<Millis, std::vector<Millis>, std::greater<>> ends;
  std::size_t most = 0;
  for (const Worker& worker : workers) {
    while (!ends.empty() && ends.top() <= worker.start) ends.pop();
    ends.push(worker.end);
    most = std::max(most, ends.size());
  }
  return static_cast<std::int64_t>(most);
}

/// What a task costs beyond its task_time(), as its successor needs a new container. Executors pay no such
/// time.
Millis pause_between_turns(Workers workers, std::int64_t at_once) {
  std::vector<Millis> ends(workers.size());
  std::ranges::transform(workers, ends.begin(), &Worker::end);
  std::ranges::sort(ends);
  const Workers successors = workers.subspan(static_cast<std::size_t>(at_once));
  Millis sum = 0;
  for (std::size_t at = 0; at < successors.size(); ++at) sum += successors[at].start - ends[at];
  return std::clamp<Millis>(sum / std::ssize(workers), 0, 2 * kRoundTrip) + kLoggedHeartbeat / 2;
}

/// All its tasks were wanted at once, unless it ran them in turns although there was room all along. An AM
/// does that under a limit of its own, such as mapreduce.job.running.map.limit.
Stage stage_of(Workers workers, const RoomOf& room) {
  const Worker& first = workers.front();
  Stage stage{first.size,        first.label,         first.wanted,
              last_end(workers), std::ssize(workers), task_times(workers)};
  const std::int64_t at_once = most_at_once(workers);
  if (2 * at_once > stage.count) return stage;
  // With shorter tasks, the pace of the heartbeats can be what kept their number down.
  const Worker& last_of_first_turn = workers[static_cast<std::size_t>(at_once - 1)];
  const Millis filled = last_of_first_turn.wanted + 2 * kRoundTrip;
  if (filled < std::max(first.end, workers[static_cast<std::size_t>(at_once)].wanted) &&
      room.samples(filled, workers.back().wanted - kRoundTrip, first.label) == RoomOf::kSamples) {
    stage.tasks = stage.count;
    stage.count = at_once;
    const Millis pause = pause_between_turns(workers, at_once);
    for (Millis& duration : stage.durations) duration += pause;
  }
  return stage;
}

/// The positions before which all had ended. There a new stage began, or only the next wave of one stage.
std::vector<std::size_t> barriers_in(Workers workers) {
  std::vector<std::size_t> barriers;
  Millis ended = workers.front().end;
  for (std::size_t at = 1; at < workers.size(); ++at) {
    const Millis wanted = workers[at].wanted;
    if (ended <= wanted || (ended <= wanted + kRoundTrip && wanted > workers[at - 1].wanted + kRoundTrip))
      barriers.push_back(at);
    ended = std::max(ended, workers[at].end);
  }
  return barriers;
}

/// The barrier that explains most of the variance in the durations, if it explains nearly all of it.
std::optional<std::size_t> change_of_duration(Workers workers, std::span<const std::size_t> barriers) {
  const auto count = static_cast<double>(workers.size());
  std::vector<double> sums{0};
  for (const Worker& worker : workers) sums.push_back(sums.back() + static_cast<double>(worker.duration()));
  double variance = 0;
  for (const Worker& worker : workers)
    variance += std::pow(static_cast<double>(worker.duration()) - sums.back() / count, 2);
  std::optional<std::size_t> best;
  double explained = 0.7 * variance;
  for (const std::size_t at : barriers) {
    const auto before = static_cast<double>(at);
    const double step = sums[at] / before - (sums.back() - sums[at]) / (count - before);
    const double here = step * step * before * (count - before) / count;
    if (std::abs(step) <= kRoundTrip || here <= explained) continue;
    best = at;
    explained = here;
  }
  return best;
}

/// Where a job's maps have run out: tasks ended one after the other and none took their place, until all had.
/// Of such barriers, the one after most of those ends that leaves no more reduces than maps.
std::optional<std::size_t> end_of_maps(Workers workers, std::span<const std::size_t> barriers) {
  std::optional<std::size_t> best;
  std::ptrdiff_t most = 1;
  std::size_t from = 0;
  for (const std::size_t at : barriers) {
    const Workers before = workers.subspan(from, at - from);
    const Millis last = last_end(before);
    const auto unreplaced = std::ranges::count_if(before, [&](const Worker& one) {
      return one.end > before.back().wanted && one.end < last - kRoundTrip;
    });
    if (unreplaced >= most && 2 * at >= workers.size()) {
      best = at;
      most = unreplaced;
    }
    from = at;
  }
  return best;
}

/// The positions at which a stage begins, the first apart: where the durations change, and where the next
/// container could have started well before it did.
std::vector<std::size_t> stage_starts(Workers workers, bool is_map_reduce, const RoomOf& room) {
  std::vector<std::size_t> starts = barriers_in(workers);
  const std::optional<std::size_t> change = change_of_duration(workers, starts);
  if (is_map_reduce) {
    if (const std::optional<std::size_t> reduces = change ? change : end_of_maps(workers, starts))
      return {*reduces};
  }
  std::erase_if(starts, [&](std::size_t at) {
    const Millis from = workers[at - 1].wanted + kLoggedHeartbeat;
    const Millis pause = workers[at].wanted - workers[at - 1].wanted;
    const Millis to = std::max(from, workers[at].wanted - kRoundTrip);
    return at != change &&
           (pause <= kRoundTrip || 2 * room.samples(from, to, workers[at].label) <= RoomOf::kSamples);
  });
  // A job has two stages at most. More such barriers are the turns of a job that limits itself.
  if (is_map_reduce && starts.size() > 1) starts.clear();
  return starts;
}

/// Takes out reducers of the maps' own size that started early: they end last, and last far longer.
Crew take_early_reducers(Crew& crew) {
  Crew sorted = crew;
  const auto middle = sorted.begin() + (std::ssize(sorted) - 1) / 2;
  std::ranges::nth_element(sorted, middle, {}, &Worker::duration);
  const Millis longest_map = 3 * middle->duration() + kRoundTrip;
  Millis maps_end = kNotLogged;
  for (const Worker& worker : crew) {
    if (worker.duration() <= longest_map) maps_end = std::max(maps_end, worker.end);
  }
  const auto rest =
      std::stable_partition(crew.begin(), crew.end(), [&](const Worker& one) { return one.end <= maps_end; });
  Crew reducers(rest, crew.end());
  crew.erase(rest, crew.end());
  return reducers;
}

/// With slow start, reducers hold containers while the maps run, for as long as the old configuration made
/// the maps take. That time is kept as work beside the maps, in pieces that are no longer than a map. What a
/// reducer does after the last map follows the maps.
void add_reducers(Crew reducers, std::vector<Stage>& stages, const RoomOf& room) {
  const Stage maps = stages.front();
  Stage shuffle{reducers.front().size, reducers.front().label, maps.first, maps.last};
  const Millis longest_map = std::ranges::max(maps.durations);
  const Millis piece = std::min(longest_map, maps.last - reducers.front().start);
  Millis held = 0;
  for (Worker& reducer : reducers) {
    if (reducer.wanted >= maps.last - kRoundTrip) continue;
    held += std::max<Millis>(std::min(reducer.end, maps.last) - reducer.start, 0);
    reducer.wanted = reducer.start = maps.last;
  }
  if (piece > kRoundTrip && 2 * held >= piece) {
    shuffle.count = (held + piece - 1) / piece;
    shuffle.durations = {held / shuffle.count};
    shuffle.is_aside = true;
    stages.push_back(std::move(shuffle));
  }
  // Its AM stopped such a reducer to make room for maps, and ran it again.
  std::erase_if(reducers, [](const Worker& reducer) { return reducer.duration() < 0; });
  std::ranges::stable_sort(reducers, {}, &Worker::wanted);
  if (!reducers.empty()) stages.push_back(stage_of(reducers, room));
}

}  // namespace

std::vector<Stage> task_stages(std::vector<Crew> crews, bool is_map_reduce, const RoomOf& room) {
  for (Crew& crew : crews)
    std::erase_if(crew, [](const Worker& one) { return one.how == Worker::End::kTaken; });
  std::erase_if(crews, [](const Crew& crew) { return crew.empty(); });
  std::vector<Stage> stages;
  if (is_map_reduce && crews.size() == 2) {
    stages.push_back(stage_of(crews.front(), room));
    add_reducers(std::move(crews.back()), stages, room);
    return stages;
  }
  for (Crew& crew : crews) {
    std::vector<std::size_t> starts = stage_starts(crew, is_map_reduce, room);
    Crew reducers = is_map_reduce && crews.size() == 1 && starts.empty() ? take_early_reducers(crew) : Crew();
    starts.push_back(crew.size());
    std::size_t from = 0;
    for (const std::size_t to : starts) {
      stages.push_back(stage_of(Workers(crew).subspan(from, to - from), room));
      from = to;
    }
    if (!reducers.empty()) add_reducers(std::move(reducers), stages, room);
  }
  return stages;
}

}  // namespace capsched::sim
