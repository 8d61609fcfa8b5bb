#include "simulator/host/tasks.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "plan/durations.hpp"

namespace capsched::sim {

TaskQueue::TaskQueue(std::span<const Millis> durations, std::int64_t tasks) : fresh_(tasks) {
  if (durations.empty()) return;
  const auto [shortest, longest] = std::ranges::minmax(durations);
  shortest_ = shortest;
  if (shortest != longest) durations_ = durations;
}

Millis TaskQueue::take() {
  if (!again_.empty()) {
    const Millis duration = again_[next_again_++];
    if (next_again_ == again_.size()) {
      again_.clear();
      next_again_ = 0;
    }
    return duration;
  }
  --fresh_;
  return are_equally_long() ? shortest_ : durations_[next_++ % durations_.size()];
}

void TaskQueue::put_back(Millis duration) {
  if (are_equally_long()) {
    ++fresh_;
  } else {
    again_.push_back(duration);
  }
}

void Executors::run_until(TaskQueue& tasks, Millis now) {
  if (busy_.empty() || busy_.front().ends > now) return;
  if (tasks.are_equally_long()) skip_rounds(tasks, now);
  while (!busy_.empty() && busy_.front().ends <= now) {
    std::ranges::pop_heap(busy_, std::greater());
    const Busy ended = busy_.back();
    busy_.pop_back();
    ++finished_;
    last_end_ = ended.ends;
    take_task(ended.executor, tasks, ended.ends);
  }
}

/// All the running tasks end within one duration of the first, so the executors keep their order.
void Executors::skip_rounds(TaskQueue& tasks, Millis now) {
  const Millis duration = tasks.shortest();
  std::int64_t rounds = tasks.size() / busy();
  if (duration > 0) rounds = std::min(rounds, (now - busy_.front().ends) / duration);
  if (rounds == 0) return;
  for (Busy& executor : busy_) executor.ends += rounds * duration;
  tasks.skip(rounds * busy());
  finished_ += rounds * busy();
}

void Executors::take_task(Slot executor, TaskQueue& tasks, Millis now) {
  if (tasks.empty()) return idle_.push_back(executor);
  const Millis duration = tasks.take();
  busy_.push_back({now + duration, turns_++, duration, executor});
  std::ranges::push_heap(busy_, std::greater());
}

void Executors::launch(TaskQueue& tasks, Millis now) {
  for (const Millis duration : cut_off_) tasks.put_back(duration);
  cut_off_.clear();
  for (const Slot executor : granted_) take_task(executor, tasks, now);
  granted_.clear();
}

std::vector<Slot> Executors::take_idle() { return std::exchange(idle_, {}); }

std::vector<Executors::CutOff> Executors::lose(std::span<const Slot> executors, Millis now) {
  const auto is_lost = [&](Slot executor) { return std::ranges::binary_search(executors, executor); };
  std::erase_if(granted_, is_lost);
  std::erase_if(idle_, is_lost);
  std::vector<CutOff> were_busy;
  for (const Busy& task : busy_) {
    if (!is_lost(task.executor)) continue;
    cut_off_.push_back(task.duration);
    were_busy.push_back({task.executor, now - (task.ends - task.duration)});
  }
  std::erase_if(busy_, [&](const Busy& task) { return is_lost(task.executor); });
  std::ranges::make_heap(busy_, std::greater());
  std::ranges::sort(were_busy, {}, &CutOff::executor);
  return were_busy;
}

Millis Executors::steady_until(const TaskQueue& tasks, std::int64_t spare) const {
  if (busy_.empty()) return kForever;
  const std::int64_t rounds = std::max<std::int64_t>(tasks.size() - spare, 0) / busy();
  const Millis shortest = tasks.shortest();
  return busy_.front().ends +
         (shortest > 0 && rounds > kEndOfTime / shortest ? kEndOfTime : rounds * shortest);
}

}  // namespace capsched::sim
