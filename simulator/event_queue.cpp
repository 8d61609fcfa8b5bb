#include "simulator/event_queue.hpp"

#include <algorithm>
#include <utility>

namespace capsched::sim {

// The fields come in registers: copying a record whose fields have just been stored stalls the processor.
void EventQueue::file(Millis time, ContainerId container, std::uint32_t ask, LabelId label) {
  const auto at = static_cast<std::uint64_t>(time);
  const std::size_t level = (std::bit_width((at ^ static_cast<std::uint64_t>(time_)) | 1U) - 1) / kDigitBits;
  const std::size_t position = level * kSlotsPerLevel + (at >> (level * kDigitBits)) % kSlotsPerLevel;
  Slot& slot = slots_[position];
  const bool was_empty = slot.top == kNone;
  static_assert((kNone + 1) % kPageSize == 0);
  slot.top = (slot.top + 1) % kPageSize == 0 ? open_page(slot.top) : slot.top + 1;
  // On the lowest level a slot has one time, and its top goes first.
  if (was_empty || time <= slot.earliest_at) {
    slot.earliest = slot.top;
    slot.earliest_at = time;
  }
  TimedEvent& filed = pages_[slot.top];
  filed.at = time;
  filed.container = container;
  filed.ask = ask;
  filed.label = label;
  occupied_[position / kWordBits] |= std::uint64_t{1} << (position % kWordBits);
  occupied_words_ |= std::uint64_t{1} << (position / kWordBits);
  ++size_;
}

inline std::uint32_t EventQueue::open_page(std::uint32_t below) {
  if (free_page_ == kNone) [[unlikely]] {
    free_page_ = static_cast<std::uint32_t>(below_.size());
    below_.push_back(kNone);
    pages_.resize(pages_.size() + kPageSize);
  }
  const std::uint32_t page = free_page_;
  free_page_ = std::exchange(below_[page], below);
  return page * kPageSize;
}

inline std::uint32_t EventQueue::pop(std::uint32_t top) {
  --size_;
  if (top % kPageSize != 0) return top - 1;
  const std::uint32_t page = top / kPageSize;
  return std::exchange(below_[page], std::exchange(free_page_, page));
}

std::optional<TimedEvent> EventQueue::take_due(Millis now) {
  if (size_ == 0) return std::nullopt;
  std::size_t first = first_slot();
  if (slots_[first].earliest_at > now) return std::nullopt;
  if (first >= kSlotsPerLevel) {
    time_ = slots_[first].earliest_at;
    refile(first, false);
    drop_cancelled_from_front();
    first = first_slot();
  }
  Slot& slot = slots_[first];
  const TimedEvent due = pages_[slot.top];
  slot.earliest = slot.top = pop(slot.top);
  if (slot.top == kNone) mark_empty(first);
  if (!cancelled_.empty()) drop_cancelled_from_front();
  return due;
}

void EventQueue::mark_empty(std::size_t slot) {
  std::uint64_t& word = occupied_[slot / kWordBits];
  word &= ~(std::uint64_t{1} << (slot % kWordBits));
  if (word == 0) occupied_words_ &= ~(std::uint64_t{1} << (slot / kWordBits));
}

void EventQueue::refile(std::size_t slot, bool drop_cancelled) {
  std::uint32_t top = std::exchange(slots_[slot].top, kNone);
  mark_empty(slot);
  while (top != kNone) {
    const TimedEvent event = pages_[top];
    top = pop(top);
    if (!drop_cancelled || !is_cancelled(event)) add(event);
  }
}

bool EventQueue::is_cancelled(const TimedEvent& event) const {
  return std::ranges::binary_search(cancelled_, event.container);
}

void EventQueue::drop_cancelled_from_front() {
  while (size_ != 0 && !cancelled_.empty() && is_cancelled(pages_[slots_[first_slot()].earliest]))
    refile(first_slot(), true);
}

void EventQueue::cancel(const std::vector<ContainerId>& containers) {
  const auto added = cancelled_.insert(cancelled_.end(), containers.begin(), containers.end());
  std::sort(added, cancelled_.end());
  std::inplace_merge(cancelled_.begin(), added, cancelled_.end());
  if (cancelled_.size() * 32 <= size_) return drop_cancelled_from_front();
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot].top != kNone) refile(slot, true);
  }
  cancelled_.clear();
}

}  // namespace capsched::sim
