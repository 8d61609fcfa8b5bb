// What is due later: containers that end, and requests that are made.
#pragma once

#include <array>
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

  [[nodiscard]] std::optional<Millis> next_time() const;
  /// One of the earliest appointments, or null.
  [[nodiscard]] const Appointment* peek() const;
  /// Removes one of the earliest appointments, if it is due by `now`.
  [[nodiscard]] std::optional<Appointment> take_due(Millis now);

 private:
  static constexpr std::size_t kDigitBits = 9;
  static constexpr std::size_t kSlotsPerLevel = 1U << kDigitBits;
  static constexpr std::size_t kLevels = 7;
  static constexpr std::size_t kWordBits = 64;

  struct Slot {
    std::vector<Appointment> appointments;
    std::size_t earliest = 0;  ///< a position in them
    Millis earliest_at = 0;
  };

  void file(Millis time, ContainerId container, std::uint32_t ask, LabelId label);
  [[nodiscard]] std::optional<std::size_t> first_slot() const;
  [[nodiscard]] const Appointment& earliest_in(std::size_t slot) const;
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
  std::vector<Appointment> moving_;
  /// Sorted. Their appointments go as they come to the front, or all at once when they are many.
  std::vector<ContainerId> cancelled_;
};

}  // namespace capsched::sim
