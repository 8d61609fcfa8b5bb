// The heartbeats at which nodes will tell that containers have exited.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "simulator/host/forever.hpp"

namespace capsched::sim {

struct TimedEvent {
  Millis at = 0;
  ContainerId container{};
  std::uint32_t slot = 0;  ///< of the container, in NodeManagers' table
};

/// A hierarchical timing wheel. An event lies on the level of the highest base-512 digit in which its
/// time differs from the wheel's, in the slot of that digit, and moves down as the wheel catches up.
/// It takes a twentieth off a run, against a std::map by time. The order of the events of one millisecond is
/// the wheel's own, and a run's outcome depends on it.
class EventQueue {
 public:
  /// Its time must not be before that of the last one taken.
  void add(const TimedEvent& event);

  [[nodiscard]] Millis next_time() const { return next_.at; }
  /// One of the earliest events. That of an empty queue never comes.
  [[nodiscard]] const TimedEvent& peek() const { return next_; }
  /// Removes one of the earliest events. The queue must not be empty.
  TimedEvent take();

 private:
  static constexpr std::size_t kDigitBits = 9;
  static constexpr std::size_t kSlotsPerLevel = 1U << kDigitBits;
  static constexpr std::size_t kLevels = 7;
  static constexpr std::size_t kWordBits = 64;

  /// A stack.
  struct Slot {
    std::vector<TimedEvent> events;
    TimedEvent earliest{kForever};
  };

  /// The queue must not be empty.
  [[nodiscard]] std::size_t first_slot() const {
    const std::size_t word = std::countr_zero(occupied_words_);
    return word * kWordBits + std::countr_zero(occupied_[word]);
  }
  void refile(std::size_t slot);
  void mark_empty(std::size_t slot);

  Millis time_ = 0;
  TimedEvent next_{kForever};
  /// By level, then digit, which is the order of time.
  std::vector<Slot> slots_ = std::vector<Slot>(kLevels * kSlotsPerLevel);
  std::array<std::uint64_t, kLevels * kSlotsPerLevel / kWordBits> occupied_{};  ///< one bit for each slot
  std::uint64_t occupied_words_ = 0;  ///< one bit for each of those words
};

inline void EventQueue::add(const TimedEvent& event) {
  const auto at = static_cast<std::uint64_t>(event.at);
  const std::size_t level = (std::bit_width((at ^ static_cast<std::uint64_t>(time_)) | 1U) - 1) / kDigitBits;
  const std::size_t position = level * kSlotsPerLevel + (at >> (level * kDigitBits)) % kSlotsPerLevel;
  Slot& slot = slots_[position];
  if (event.at <= slot.earliest.at) {
    slot.earliest = event;
    if (event.at <= next_.at) next_ = event;
    occupied_[position / kWordBits] |= std::uint64_t{1} << (position % kWordBits);
    occupied_words_ |= std::uint64_t{1} << (position / kWordBits);
  }
  slot.events.push_back(event);
}

}  // namespace capsched::sim
