#include <algorithm>
#include <cmath>

#include "simulator/inference/stages.hpp"

namespace capsched::sim {
namespace {

/// Spark gives back an executor that has been idle for this long, so it follows no briefer lull.
constexpr Millis kLull = 60'000;
/// The number of executors has settled if it stays the same for this long.
constexpr Millis kSettled = 10'000;

struct Turn {
  Millis at = 0;
  const Worker* worker = nullptr;
  bool starts = false;
};

/// A stretch of time in which an application wanted about the same number of executors.
struct Stretch {
  Millis first = 0;
  std::int64_t peak = 0;
  Millis peak_reached = 0;
  Millis time_at_peak = 0;
  bool had_enough = false;
  bool had_to_wait = false;          ///< for an executor, on its way to the peak
  double held = 0;                   ///< container-milliseconds
  std::vector<const Worker*> ended;  ///< in the order of their ends
};

/// Walks through the starts and ends of a crew, and cuts them into stretches.
class StretchFinder {
 public:
  StretchFinder(const Crew& crew, const LoggedSize& size, const RoomOf& room)
      : room_(room), size_(size), model_(crew.front()) {
    for (const Worker& worker : crew) {
      turns_.push_back({worker.start, &worker, true});
      turns_.push_back({std::max(worker.end, worker.start + 1), &worker, false});
    }
    std::ranges::stable_sort(turns_, {}, [](const Turn& turn) { return std::pair(turn.at, turn.starts); });
    stretch_.first = model_.wanted;
  }

  std::vector<Stage> stages() {
    for (std::size_t at = 0; at < turns_.size(); ++at) {
      const Turn& turn = turns_[at];
      if (at > 0) pass(turns_[at - 1].at, turn.at);
      turn.starts ? start(turn, at > 0 ? turns_[at - 1].at : turn.at) : end(turn);
      const Millis next = at + 1 < turns_.size() ? turns_[at + 1].at : turn.at;
      if (given_back_ >= held_ && held_ > 0 && next - turn.at >= kSettled &&
          turns_.back().at - turn.at >= kLull) {
        cut(turn.at, turn.at);
        stretch_.had_enough = true;
      }
    }
    cut(turns_.back().at, turns_.back().at);
    return std::move(stages_);
  }

 private:
  void pass(Millis from, Millis to) {
    stretch_.held += static_cast<double>(held_) * static_cast<double>(to - from);
    if (held_ != stretch_.peak || given_back_ > 0) return;
    stretch_.time_at_peak += to - from;
    if (!stretch_.had_enough)
      stretch_.had_enough = room_.samples(from + kRoundTrip, to - kLoggedHeartbeat, model_.label) > 0;
  }

  void start(const Turn& turn, Millis previous) {
    if (to_replace_ > 0) {
      --to_replace_;
    } else if (wants_more_again(turn, previous)) {
      held_ > 0 ? cut(turn.at, turn.at) : cut(previous, std::max(previous, turn.worker->wanted));
    } else if (given_back_ > 0) {
      --given_back_;
    }
    if (++held_ <= stretch_.peak) return;
    stretch_.had_to_wait |=
        stretch_.peak > 0 && turn.at - stretch_.peak_reached > kRoundTrip + kLoggedHeartbeat;
    stretch_.peak = held_;
    stretch_.peak_reached = turn.at;
    stretch_.time_at_peak = 0;
    stretch_.had_enough = false;
  }

  /// It had given back a good part of its executors, or had long done without more although there was room.
  [[nodiscard]] bool wants_more_again(const Turn& turn, Millis previous) const {
    if (given_back_ > 0 && 3 * given_back_ >= held_)
      return held_ == 0 || turn.worker->wanted - previous > 2 * kRoundTrip;
    return held_ > 0 && turn.worker->wanted - previous >= kLull &&
           room_.samples(previous + kRoundTrip, turn.worker->wanted - kRoundTrip, model_.label) ==
               RoomOf::kSamples;
  }

  void end(const Turn& turn) {
    --held_;
    stretch_.ended.push_back(turn.worker);
    if (turn.worker->how == Worker::End::kTaken) {
      ++to_replace_;
    } else {
      ++given_back_;
      to_replace_ = 0;
    }
  }

  /// Executors run out of tasks one after the other, within the length of one task, and each has run at least
  /// one. If they all end together, a tenth of their time is a guess that matters only under preemption.
  [[nodiscard]] Millis task_length() const {
    const auto each = static_cast<Millis>(stretch_.held / static_cast<double>(stretch_.peak));
    std::vector<const Worker*> done = stretch_.ended;
    std::erase_if(done, [](const Worker* one) { return one->how != Worker::End::kDone; });
    const Millis guess = std::min(each / 10, std::max(kLull, each / 1000));
    if (done.size() < 2) return guess;
    const Millis spread = done.back()->end - done.front()->end;
    const Millis briefest = (*std::ranges::min_element(done, {}, &Worker::duration))->duration();
    return std::min(std::max(guess, spread + spread / (std::ssize(done) - 1)), briefest);
  }

  /// How long the last executor outlasted the average one, beyond what its late start explains.
  [[nodiscard]] Millis tail() const {
    double sum = 0;
    double count = 0;
    Millis last_start = kNotLogged;
    Millis last_end = kNotLogged;
    for (const Worker* one : stretch_.ended) {
      if (one->how != Worker::End::kDone) continue;
      sum += static_cast<double>(one->duration());
      ++count;
      last_start = std::max(last_start, one->start);
      last_end = std::max(last_end, one->end);
    }
    return count < 2 ? 0 : std::max<Millis>(last_end - last_start - std::llround(sum / count), 0);
  }

  /// On a busy cluster most applications have no room for more, and yet have all that they asked for. One
  /// that has not goes on gaining executors, unless a limit stops it.
  [[nodiscard]] bool was_held_back(Millis last) const {
    if (stretch_.had_enough) return false;
    const bool was_growing = stretch_.had_to_wait && 3 * stretch_.time_at_peak < last - stretch_.first;
    return was_growing || room_.room.is_at_ceiling(stretch_.peak_reached, room_.app, model_.label, size_);
  }

  void cut(Millis last, Millis next_first) {
    const Millis task = std::max(task_length(), kLoggedHeartbeat);
    double work = stretch_.held;
    // One that was taken lost half a task on average, and one that was done waited for its AM's heartbeat.
    for (const Worker* worker : stretch_.ended) {
      const Millis wasted = worker->how == Worker::End::kTaken ? task / 2 : kLoggedHeartbeat / 2;
      work -= static_cast<double>(std::min(wasted, worker->duration()));
    }
    Stage& stage = stages_.emplace_back(Stage{model_.size, model_.label, stretch_.first, last});
    stage.has_executors = true;
    stage.was_held_back = was_held_back(last);
    share_work(stage, work, stretch_.peak, task, tail());
    stretch_ = {.first = next_first, .peak = held_, .peak_reached = next_first};
    given_back_ = 0;
  }

  const RoomOf& room_;
  const LoggedSize& size_;
  const Worker& model_;
  std::vector<Turn> turns_;
  std::vector<Stage> stages_;
  Stretch stretch_;
  std::int64_t held_ = 0;
  std::int64_t given_back_ = 0;  ///< in this stretch, and not replaced
  std::int64_t to_replace_ = 0;  ///< taken since one was last given back
};

}  // namespace

std::vector<Stage> executor_stages(const Crew& crew, const LoggedSize& size, const RoomOf& room) {
  return StretchFinder(crew, size, room).stages();
}

double work_of(const Stage& executors) {
  return static_cast<double>(executors.tasks.value_or(0)) * static_cast<double>(executors.durations.front());
}

void share_work(Stage& executors, double work, std::int64_t count, Millis task, Millis tail) {
  constexpr std::int64_t kMostTasks = std::numeric_limits<std::int32_t>::max();
  const double each = std::max(work / static_cast<double>(count), 1.0);
  const double span = each + static_cast<double>(tail);
  const std::int64_t rounds = std::clamp<std::int64_t>(std::llround(span / static_cast<double>(task)), 1,
                                                       std::max<std::int64_t>(kMostTasks / count, 1));
  const auto slots = static_cast<double>(rounds * count);
  const std::int64_t tasks =
      std::max({count, (rounds - 1) * count + 1, std::int64_t{std::llround(slots * each / span)}});
  executors.count = count;
  executors.tasks = tasks;
  executors.durations = {
      std::max<Millis>(std::llround(each * static_cast<double>(count) / static_cast<double>(tasks)), 1)};
}

}  // namespace capsched::sim
