// The heartbeats at which nodes will tell that containers have exited.
#pragma once

#include <algorithm>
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
  [[gnu::always_inline]] void add(const TimedEvent& event) {
    next_time_ = std::min(next_time_, event.at);
    ((event.at ^ time_) >> kDigitBits == 0 ? make_near(event.at) : unfiled_.emplace_back()) = event;
  }

  [[nodiscard]] Millis next_time() const { return next_time_; }
  /// The event that take() is likely to return, if that is known without work.
  [[nodiscard]] const TimedEvent* peek() const {
    return taken_ < lined_up_.size() ? &lined_up_[taken_] : nullptr;
  }
  /// Removes one of the earliest events. The queue must not be empty.
  TimedEvent take();

 private:
  static constexpr std::size_t kDigitBits = 9;
  static constexpr std::size_t kSlotsPerLevel = 1U << kDigitBits;
  static constexpr std::size_t kLevels = 7;
  static constexpr std::size_t kWordBits = 64;
  static constexpr std::uint32_t kBottom = ~std::uint32_t{0};

  /// On the lowest level a slot has one time, and is a stack. All of those share one array, which stays in
  /// the cache.
  struct Stacked {
    TimedEvent event;
    std::uint32_t below = kBottom;
  };
  /// Of a higher level.
  struct Slot {
    std::vector<TimedEvent> events;
    Millis earliest = kForever;
  };

  [[nodiscard]] bool has_near() const { return occupied_words_ % (1U << kSlotsPerLevel / kWordBits) != 0; }
  /// Some slot must be occupied.
  [[nodiscard]] std::size_t first_slot() const {
    const std::size_t word = std::countr_zero(occupied_words_);
    return word * kWordBits + std::countr_zero(occupied_[word]);
  }
  /// The caller fills it in: copying a record whose fields have just been stored stalls the processor.
  TimedEvent& make_near(Millis time);
  [[nodiscard]] std::size_t far_slot_for(Millis time) const;
  void file_far_events();
  void refile_first();
  [[nodiscard]] Millis first_near_time() const {
    return time_ - time_ % Millis{kSlotsPerLevel} + static_cast<Millis>(first_slot());
  }
  const TimedEvent& take_near();
  [[nodiscard]] Millis find_next_time();
  void mark_occupied(std::size_t slot);
  void mark_empty(std::size_t slot);

  Millis time_ = 0;
  Millis next_time_ = kForever;
  /// What came down to the lowest level, in order, so that it is read straight through. Those that are added
  /// there later go before these in their millisecond.
  std::vector<TimedEvent> lined_up_;
  std::size_t taken_ = 0;  ///< of those
  std::vector<Stacked> near_;
  std::vector<std::uint32_t> tops_ = std::vector<std::uint32_t>(kSlotsPerLevel, kBottom);
  /// By level, then digit, which is the order of time. The lowest level's are not used.
  std::vector<Slot> slots_ = std::vector<Slot>(kLevels * kSlotsPerLevel);
  /// Those for higher levels wait here until the lowest is empty. Filed together, their cache misses overlap.
  std::vector<TimedEvent> unfiled_;
  std::vector<TimedEvent> spare_;  ///< empty, with the room of the last slot that moved down
  std::array<std::uint64_t, kLevels * kSlotsPerLevel / kWordBits> occupied_{};  ///< one bit for each slot
  std::uint64_t occupied_words_ = 0;  ///< one bit for each of those words
};

}  // namespace capsched::sim
