#include "simulator/event_queue.hpp"

#include <utility>

namespace capsched::sim {

void EventQueue::add(const TimedEvent& event) {
  const auto at = static_cast<std::uint64_t>(event.at);
  const std::size_t level = (std::bit_width((at ^ static_cast<std::uint64_t>(time_)) | 1U) - 1) / kDigitBits;
  const std::size_t position = level * kSlotsPerLevel + (at >> (level * kDigitBits)) % kSlotsPerLevel;
  Slot& slot = slots_[position];
  if (slot.events.empty() || event.at <= slot.earliest_at) {
    slot.earliest = slot.events.size();
    slot.earliest_at = event.at;
    occupied_[position / kWordBits] |= std::uint64_t{1} << (position % kWordBits);
    occupied_words_ |= std::uint64_t{1} << (position / kWordBits);
  }
  slot.events.push_back(event);
  ++size_;
}

std::optional<TimedEvent> EventQueue::take_due(Millis now) {
  if (size_ == 0) return std::nullopt;
  std::size_t first = first_slot();
  if (slots_[first].earliest_at > now) return std::nullopt;
  if (first >= kSlotsPerLevel) {
    time_ = slots_[first].earliest_at;
    refile(first);
    first = first_slot();
  }
  // On the lowest level a slot has one time, so its top is its earliest.
  Slot& slot = slots_[first];
  const TimedEvent due = slot.events.back();
  slot.events.pop_back();
  --slot.earliest;
  --size_;
  if (slot.events.empty()) mark_empty(first);
  return due;
}

void EventQueue::mark_empty(std::size_t slot) {
  std::uint64_t& word = occupied_[slot / kWordBits];
  word &= ~(std::uint64_t{1} << (slot % kWordBits));
  if (word == 0) occupied_words_ &= ~(std::uint64_t{1} << (slot / kWordBits));
}

void EventQueue::refile(std::size_t slot) {
  std::vector<TimedEvent> events = std::exchange(slots_[slot].events, {});
  mark_empty(slot);
  size_ -= events.size();
  for (; !events.empty(); events.pop_back()) add(events.back());
}

}  // namespace capsched::sim
