// An application's containers as the stages of its work.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "simulator/inference/spare_room.hpp"

namespace capsched::sim {

/// A container other than an AM, which was put to work.
struct Worker {
  enum class End : std::uint8_t {
    kDone,    ///< its task was over, or its AM had no more use for it
    kTaken,   ///< by preemption, or with its node or its attempt, so its task ran again
    kCutOff,  ///< by the end of its application, or of the log
  };

  Millis wanted = 0;  ///< the first sign that it had been asked for
  Millis start = 0;
  Millis end = 0;
  End how = End::kDone;
  HistoryIndex size = 0;
  HistoryIndex label = 0;

  [[nodiscard]] Millis duration() const { return end - start; }
};

/// Workers of one kind, such as the maps, by `wanted`. It is never empty.
using Crew = std::vector<Worker>;

/// What becomes one request.
struct Stage {
  HistoryIndex size = 0;
  HistoryIndex label = 0;
  Millis first = 0;  ///< the first sign, in the log, that it had been asked for
  Millis last = 0;   ///< when its work was done there
  std::int64_t count = 0;
  std::vector<Millis> durations;
  std::optional<std::int64_t> tasks;
  bool is_aside = false;  ///< no other stage waits for it
  bool has_executors = false;
  /// Executors that seem to have wanted more than there was room for, so that `count` is only a lower bound.
  bool was_held_back = false;
};

/// SpareRoom, for one application.
struct RoomOf {
  const SpareRoom& room;
  std::size_t app = 0;

  [[nodiscard]] bool at(Millis time, HistoryIndex label) const { return room.at(time, app, label); }
  /// Of kSamples instants, evenly spread from `from` to `to`, how many had room. 0 if `to` is the earlier.
  [[nodiscard]] int samples(Millis from, Millis to, HistoryIndex label) const {
    int found = 0;
    for (int sample = 0; sample < kSamples && from <= to; ++sample)
      found += at(from + (to - from) * sample / (kSamples - 1), label) ? 1 : 0;
    return found;
  }
  static constexpr int kSamples = 8;
};

/// For containers that each ran one task.
[[nodiscard]] std::vector<Stage> task_stages(std::vector<Crew> crews, bool is_map_reduce, const RoomOf& room);

/// For containers that shared their tasks: one stage for each stretch in which demand was about level.
[[nodiscard]] std::vector<Stage> executor_stages(const Crew& crew, const LoggedSize& size,
                                                 const RoomOf& room);

/// The container-milliseconds of a stage that executor_stages() has made.
[[nodiscard]] double work_of(const Stage& executors);
/// Shares that work among `count` executors, in tasks of about `task`. Their last round is so far from full
/// that it ends about `tail` later than if all ended together.
void share_work(Stage& executors, double work, std::int64_t count, Millis task, Millis tail = 0);

}  // namespace capsched::sim
