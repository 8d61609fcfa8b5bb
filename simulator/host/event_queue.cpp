#include "simulator/host/event_queue.hpp"

#include <algorithm>
#include <utility>

namespace capsched::sim {

TimedEvent& EventQueue::make_near(Millis time) {
  const std::size_t slot = static_cast<std::size_t>(time) % kSlotsPerLevel;
  mark_occupied(slot);
  Stacked& made = near_.emplace_back();
  made.below = std::exchange(tops_[slot], static_cast<std::uint32_t>(near_.size() - 1));
  return made.event;
}

void EventQueue::file_far_events() {
  for (const TimedEvent& event : unfiled_) {
    const auto at = static_cast<std::uint64_t>(event.at);
    const std::size_t level = (std::bit_width(at ^ static_cast<std::uint64_t>(time_)) - 1) / kDigitBits;
    const std::size_t position = level * kSlotsPerLevel + (at >> (level * kDigitBits)) % kSlotsPerLevel;
    Slot& slot = slots_[position];
    if (slot.events.empty()) {
      if (level == 1) slot.events = std::exchange(spare_, {});
      mark_occupied(position);
    }
    slot.earliest = std::min(slot.earliest, event.at);
    slot.events.push_back(event);
  }
  unfiled_.clear();
}

TimedEvent EventQueue::take() {
  if (!has_near()) refile_first();
  const std::size_t slot = static_cast<std::size_t>(next_time_) % kSlotsPerLevel;
  const auto [due, below] = near_[tops_[slot]];
  if ((tops_[slot] = below) != kBottom) return due;
  mark_empty(slot);
  if (has_near()) {
    next_time_ += static_cast<Millis>(first_slot() - slot);
  } else {
    file_far_events();
    next_time_ = occupied_words_ == 0 ? kForever : slots_[first_slot()].earliest;
  }
  return due;
}

void EventQueue::mark_occupied(std::size_t slot) {
  occupied_[slot / kWordBits] |= std::uint64_t{1} << (slot % kWordBits);
  occupied_words_ |= std::uint64_t{1} << (slot / kWordBits);
}

void EventQueue::mark_empty(std::size_t slot) {
  std::uint64_t& word = occupied_[slot / kWordBits];
  word &= ~(std::uint64_t{1} << (slot % kWordBits));
  if (word == 0) occupied_words_ &= ~(std::uint64_t{1} << (slot / kWordBits));
}

void EventQueue::refile_first() {
  file_far_events();
  const std::size_t slot = first_slot();
  time_ = next_time_;
  near_.clear();
  std::vector<TimedEvent> events = std::exchange(slots_[slot], {}).events;
  mark_empty(slot);
  for (; !events.empty(); events.pop_back()) add(events.back());
  if (slot < 2 * kSlotsPerLevel) spare_ = std::move(events);
}

}  // namespace capsched::sim
