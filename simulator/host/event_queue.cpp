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

std::size_t EventQueue::far_slot_for(Millis time) const {
  const auto at = static_cast<std::uint64_t>(time);
  const auto level = static_cast<unsigned>(std::bit_width(at ^ static_cast<std::uint64_t>(time_)) - 1) /
                     unsigned{kDigitBits};
  return level * kSlotsPerLevel + (at >> (level * kDigitBits)) % kSlotsPerLevel;
}

[[gnu::noinline]] void EventQueue::file_far_events() {
  constexpr std::size_t kAhead = 8;
  constexpr std::size_t kFirstRoom = 128;
  for (std::size_t at = 0; at < unfiled_.size(); ++at) {
    if (at + kAhead < unfiled_.size()) {
      const std::vector<TimedEvent>& later = slots_[far_slot_for(unfiled_[at + kAhead].at)].events;
      __builtin_prefetch(later.data() + later.size());
    }
    const TimedEvent& event = unfiled_[at];
    const std::size_t position = far_slot_for(event.at);
    Slot& slot = slots_[position];
    if (slot.events.empty()) {
      if (position < 2 * kSlotsPerLevel) slot.events = std::exchange(spare_, {});
      slot.events.reserve(kFirstRoom);
      mark_occupied(position);
    }
    slot.earliest = std::min(slot.earliest, event.at);
    slot.events.push_back(event);
  }
  unfiled_.clear();
}

TimedEvent EventQueue::take() {
  if (peek() == nullptr && !has_near()) refile_first();
  const TimedEvent due = has_near() && first_near_time() == next_time_ ? take_near() : lined_up_[taken_++];
  next_time_ = find_next_time();
  return due;
}

const TimedEvent& EventQueue::take_near() {
  const std::size_t slot = first_slot();
  const Stacked& top = near_[tops_[slot]];
  if ((tops_[slot] = top.below) == kBottom) mark_empty(slot);
  return top.event;
}

Millis EventQueue::find_next_time() {
  const TimedEvent* next = peek();
  if (has_near()) return std::min(first_near_time(), next != nullptr ? next->at : kForever);
  if (next != nullptr) return next->at;
  file_far_events();
  return occupied_words_ == 0 ? kForever : slots_[first_slot()].earliest;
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

[[gnu::noinline, gnu::flatten]] void EventQueue::refile_first() {
  file_far_events();
  const std::size_t slot = first_slot();
  time_ = next_time_;
  near_.clear();
  std::vector<TimedEvent> events = std::exchange(slots_[slot], {}).events;
  mark_empty(slot);
  for (; !events.empty(); events.pop_back()) add(events.back());
  if (slot < 2 * kSlotsPerLevel) spare_ = std::move(events);
  lined_up_.clear();
  taken_ = 0;
  while (has_near()) lined_up_.push_back(take_near());
}

}  // namespace capsched::sim
