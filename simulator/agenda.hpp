// What is due later: containers that end, and requests that are made.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched::sim {

/// The `container` of an appointment to make a request. No container has such an id.
constexpr ContainerId request_token(std::uint32_t ask) { return ContainerId{~std::uint64_t{ask}}; }

struct Appointment {
  Millis at = 0;
  ContainerId container{};
  std::uint32_t ask = 0;     ///< a position in the simulation's table of asks
  LabelId label = kNoLabel;  ///< of the container's node
};

/// A hierarchical timing wheel. An appointment lies on the level of the highest base-512 digit in which its
/// time differs from the wheel's, in the slot of that digit, and moves down as the wheel catches up.
class Agenda {
 public:
  /// Its time must not be before that of the last one taken.
  void add(const Appointment& due) { file(due.at, due.container, due.ask, due.label); }
  /// Drops the appointments of these containers and request tokens.
  void cancel(const std::vector<ContainerId>& containers);

  [[nodiscard]] std::optional<Millis> next_time() const {
    return size_ == 0 ? std::nullopt : std::optional(slots_[first_slot()].earliest_at);
  }
  /// One of the earliest appointments, or null.
  [[nodiscard]] const Appointment* peek() const {
    return size_ == 0 ? nullptr : &pages_[slots_[first_slot()].earliest];
  }
  /// Removes one of the earliest appointments, if it is due by `now`.
  [[nodiscard]] std::optional<Appointment> take_due(Millis now);

 private:
  static constexpr std::size_t kDigitBits = 9;
  static constexpr std::size_t kSlotsPerLevel = 1U << kDigitBits;
  static constexpr std::size_t kLevels = 7;
  static constexpr std::size_t kWordBits = 64;

  static constexpr std::uint32_t kPageSize = 8;
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  /// A stack of pages. The numbers are positions in `pages_`.
  struct Slot {
    std::uint32_t top = kNone;
    std::uint32_t earliest = 0;
    Millis earliest_at = 0;
  };

  void file(Millis time, ContainerId container, std::uint32_t ask, LabelId label);
  std::uint32_t open_page(std::uint32_t below);
  /// Takes that appointment off its stack, and returns the one below it.
  std::uint32_t pop(std::uint32_t top);
  /// The agenda must not be empty.
  [[nodiscard]] std::size_t first_slot() const {
    const std::size_t word = std::countr_zero(occupied_words_);
    return word * kWordBits + std::countr_zero(occupied_[word]);
  }
  [[nodiscard]] bool is_cancelled(const Appointment& appointment) const;
  void refile(std::size_t slot, bool drop_cancelled);
  void mark_empty(std::size_t slot);
  void drop_cancelled_from_front();

  Millis time_ = 0;
  std::size_t size_ = 0;
  /// By level, then digit, which is the order of time. The next appointment is never a cancelled one.
  std::vector<Slot> slots_ = std::vector<Slot>(kLevels * kSlotsPerLevel);
  std::array<std::uint64_t, kLevels * kSlotsPerLevel / kWordBits> occupied_{};  ///< one bit for each slot
  std::uint64_t occupied_words_ = 0;  ///< one bit for each of those words
  /// All slots share these, and the last one freed is used first, since it is still in the processor's cache.
  std::vector<Appointment> pages_;
  std::vector<std::uint32_t> below_;  ///< by page: the top of the page below it, or the next free page
  std::uint32_t free_page_ = kNone;
  /// Sorted. Their appointments go as they come to the front, or all at once when they are many.
  std::vector<ContainerId> cancelled_;
};

}  // namespace capsched::sim
