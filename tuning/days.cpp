#include "tuning/days.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "plan/durations.hpp"

namespace capsched::tuning {

sim::Workload workload_on(Day day, const sim::Workload& workload) {
  sim::Workload copy = workload;
  if (day == 0 || copy.apps.empty()) return copy;
  std::mt19937_64 random(static_cast<std::uint64_t>(day));
  // From -1 to 1. The standard leaves the results of its distributions open.
  const auto draw = [&random] { return static_cast<double>(random() >> 11U) * 0x1p-52 - 1; };
  // In a short workload, minutes would be another load altogether.
  const auto [first, last] = std::ranges::minmax_element(workload.apps, {}, &sim::Application::submit);
  const auto most_shift = static_cast<double>(std::min(kMostShift, (last->submit - first->submit) / 30));
  for (sim::Application& app : copy.apps) {
    const Millis shift = std::llround(draw() * most_shift);
    const double stretch = 1 + draw() * kMostStretch;
    const bool is_running =
        std::ranges::any_of(app.requests, [](const auto& one) { return !one.running_on.empty(); });
    if (!is_running) app.submit = std::clamp<Millis>(app.submit + shift, 0, kEndOfTime);
    for (sim::Request& request : app.requests) {
      for (Millis& duration : request.durations)
        duration = std::min<Millis>(std::llround(static_cast<double>(duration) * stretch), kEndOfTime);
    }
  }
  return copy;
}

Days days_from(Day first, int count) {
  Days days(static_cast<std::size_t>(count));
  std::iota(days.begin(), days.end(), first);
  return days;
}

}  // namespace capsched::tuning
