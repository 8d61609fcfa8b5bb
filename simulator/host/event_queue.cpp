#include "simulator/host/event_queue.hpp"

#include <utility>

namespace capsched::sim {

TimedEvent EventQueue::take() {
  std::size_t first = first_slot();
  if (first >= kSlotsPerLevel) {
    time_ = next_.at;
    refile(first);
    first = first_slot();
  }
  // On the lowest level a slot has one time.
  std::vector<TimedEvent>& events = slots_[first].events;
  const TimedEvent due = events.back();
  events.pop_back();
  if (events.empty()) {
    mark_empty(first);
    next_ = occupied_words_ == 0 ? TimedEvent{kForever} : slots_[first_slot()].earliest;
  } else {
    next_ = slots_[first].earliest = events.back();
  }
  return due;
}

void EventQueue::mark_empty(std::size_t slot) {
  slots_[slot].earliest.at = kForever;
  std::uint64_t& word = occupied_[slot / kWordBits];
  word &= ~(std::uint64_t{1} << (slot % kWordBits));
  if (word == 0) occupied_words_ &= ~(std::uint64_t{1} << (slot / kWordBits));
}

void EventQueue::refile(std::size_t slot) {
  std::vector<TimedEvent> events = std::exchange(slots_[slot].events, {});
  mark_empty(slot);
  for (; !events.empty(); events.pop_back()) add(events.back());
}

}  // namespace capsched::sim
