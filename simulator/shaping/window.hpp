// A part of a workload's time.
#pragma once

#include <optional>
#include <string_view>

#include "simulator/workload.hpp"

namespace capsched::code {
inline constexpr std::string_view kCarriedIntoWindow = "CARRIED_INTO_WINDOW";
}  // namespace capsched::code

namespace capsched::sim {

/// In the workload's own time.
struct Window {
  Millis from = 0;
  std::optional<Millis> to;

  [[nodiscard]] bool has(Millis time) const { return time >= from && (!to || time < *to); }
};

/// Keeps the applications that are submitted in the window, and makes its start time 0. An earlier one is
/// submitted at 0 with the work that it would have left, had it never waited. Returns how many those are.
std::int64_t cut_to(const Window& window, Workload& workload);

/// Nothing if there are none.
[[nodiscard]] Diagnostics carried_note(std::int64_t carried, const Workload& workload);

}  // namespace capsched::sim
