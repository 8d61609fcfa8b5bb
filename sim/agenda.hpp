// What is due later: containers that end, and requests that are made.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "capsched/allocator_types.hpp"

namespace capsched::sim {

/// The `container` of an appointment to make a request.
inline constexpr ContainerId kNoContainer{0};

struct Appointment {
  Millis at = 0;
  ContainerId container = kNoContainer;
  std::uint32_t ask = 0;     ///< a position in the simulation's table of asks
  LabelId label = kNoLabel;  ///< of the container's node
};

/// Ordered by time, container and ask, so that equal runs take equal turns.
class Agenda {
 public:
  void add(const Appointment& appointment);
  /// Drops the ends of these containers, which are lost.
  void cancel(const std::vector<ContainerId>& containers);

  [[nodiscard]] std::optional<Millis> next_time() const;
  /// Removes the first appointment, if it is due by `now`.
  [[nodiscard]] std::optional<Appointment> take_due(Millis now);

 private:
  void pop();
  void drop_cancelled_from_top();

  std::vector<Appointment> heap_;  ///< its top is never a cancelled one
  /// Sorted. Their appointments leave the heap as they reach the top, or all at once when they are many.
  std::vector<ContainerId> cancelled_;
};

}  // namespace capsched::sim
