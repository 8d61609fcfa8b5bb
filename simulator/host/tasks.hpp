// The work of one request: its tasks, and the executors that share them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "simulator/host/forever.hpp"

namespace capsched::sim {

/// A position in NodeManagers' table of containers.
using Slot = std::uint32_t;

/// The tasks that have not started. Its memory does not grow with their number.
class TaskQueue {
 public:
  TaskQueue() = default;
  /// `durations` is as in Request, and must outlive this.
  TaskQueue(std::span<const Millis> durations, std::int64_t tasks);

  [[nodiscard]] std::int64_t size() const {
    return fresh_ + std::ssize(again_) - static_cast<std::int64_t>(next_again_);
  }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] bool are_equally_long() const { return durations_.empty(); }
  [[nodiscard]] Millis shortest() const { return shortest_; }

  /// Removes the next task, and returns its duration.
  Millis take();
  /// Removes so many, which must be equally long.
  void skip(std::int64_t tasks) { fresh_ -= tasks; }
  /// A task that was cut off runs again in full, before those that have never started.
  void put_back(Millis duration);

 private:
  std::span<const Millis> durations_;  ///< empty if all are `shortest_`
  Millis shortest_ = kForever;
  std::int64_t fresh_ = 0;
  std::size_t next_ = 0;  ///< in `durations_`
  std::vector<Millis> again_;
  std::size_t next_again_ = 0;
};

/// The containers of a request that run one task after another. Nobody hears of a task's end, so tasks are
/// counted only when somebody asks, and equally long ones by whole rounds.
class Executors {
 public:
  /// It starts at the next launch().
  void grant(Slot executor) { granted_.push_back(executor); }
  /// Ends the tasks that are due by `now`. An executor that then finds no other is idle.
  void run_until(TaskQueue& tasks, Millis now);
  /// Puts back the tasks of lost executors, and starts the granted ones. Call run_until() first.
  void launch(TaskQueue& tasks, Millis now);
  [[nodiscard]] std::vector<Slot> take_idle();

  struct CutOff {
    Slot executor = 0;
    Millis work = 0;  ///< how long its task had run
  };
  /// Forgets these executors, and returns those that were busy. Both are sorted. Call run_until() first.
  std::vector<CutOff> lose(std::span<const Slot> executors, Millis now);

  [[nodiscard]] std::int64_t busy() const { return std::ssize(busy_); }
  [[nodiscard]] bool has_idle() const { return !idle_.empty(); }
  [[nodiscard]] std::int64_t finished_tasks() const { return finished_; }
  /// Of the last task so far.
  [[nodiscard]] Millis last_end() const { return last_end_; }
  /// Until this time, none of them goes idle and at least `spare` tasks are left. kForever if none is busy.
  [[nodiscard]] Millis steady_until(const TaskQueue& tasks, std::int64_t spare) const;

 private:
  struct Busy {
    Millis ends = 0;
    std::int64_t turn = 0;  ///< of two tasks that end together, the one that started first ends first
    Millis duration = 0;
    Slot executor = 0;
    bool operator>(const Busy& other) const {
      return ends != other.ends ? ends > other.ends : turn > other.turn;
    }
  };

  void skip_rounds(TaskQueue& tasks, Millis now);
  void take_task(Slot executor, TaskQueue& tasks, Millis now);

  std::vector<Slot> granted_;
  std::vector<Busy> busy_;  ///< a heap, with the first to end on top
  std::vector<Slot> idle_;
  std::vector<Millis> cut_off_;  ///< the durations of tasks whose loss the AM has not heard of
  std::int64_t turns_ = 0;
  std::int64_t finished_ = 0;
  Millis last_end_ = 0;
};

}  // namespace capsched::sim
