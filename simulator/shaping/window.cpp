#include "simulator/shaping/window.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "plan/durations.hpp"
#include "simulator/shaping/scale.hpp"

namespace capsched::sim {
namespace {

Millis capped_sum(Millis a, Millis b) { return std::min(a + b, kEndOfTime); }

/// If all its containers start at once.
Millis shortest_length(const Request& request) {
  if (request.count == 0) return 0;
  if (request.durations.empty()) return kEndOfTime;
  const double shared = container_time(request) / static_cast<double>(request.count);
  return std::max<Millis>(std::ranges::max(request.durations),
                          std::llround(std::min(shared, static_cast<double>(kEndOfTime))));
}

/// `elapsed` is less than its length.
void leave_rest(Request& request, Millis elapsed) {
  if (request.durations.empty()) return;
  if (request.tasks) {
    const double done = static_cast<double>(elapsed) / static_cast<double>(shortest_length(request));
    *request.tasks -= static_cast<std::int64_t>(done * static_cast<double>(*request.tasks));
    return;
  }
  const auto period = std::ssize(request.durations);
  std::int64_t count = 0;
  std::vector<Millis> rest;
  for (std::int64_t at = 0; at < std::min<std::int64_t>(period, request.count); ++at) {
    const Millis duration = request.durations[static_cast<std::size_t>(at)];
    if (duration <= elapsed) continue;
    rest.push_back(duration - elapsed);
    count += (request.count - at + period - 1) / period;
  }
  request.count = count;
  request.durations = std::move(rest);
  if (request.gang) request.gang->min = std::min(request.gang->min, count);
  if (std::ssize(request.running_on) > count) request.running_on.resize(static_cast<std::size_t>(count));
}

/// Returns whether it would still be running at `time`.
bool leave_rest(Application& app, Millis time) {
  std::vector<Millis> ends;
  Millis done = app.submit;
  for (Request& request : app.requests) {
    Millis ready = app.submit;
    for (const std::uint32_t earlier : request.follows) ready = std::max(ready, ends[earlier]);
    const Millis made = capped_sum(ready, request.after);
    done = std::max(done, ends.emplace_back(capped_sum(made, shortest_length(request))));
    if (ready < time) request.after = std::max<Millis>(made - time, 0);
    if (ends.back() <= time) {
      request = {.count = 0, .size = request.size, .priority = request.priority, .durations = {0}};
    } else if (made < time) {
      leave_rest(request, time - made);
    }
  }
  if (app.never_ends || (app.requests.empty() && !app.linger)) return true;
  const Millis end = capped_sum(done, app.linger.value_or(0));
  if (done < time) app.linger = end - time;
  return end > time;
}

}  // namespace

std::int64_t cut_to(const Window& window, Workload& workload) {
  std::int64_t carried = 0;
  std::vector<Application> kept;
  for (Application& app : workload.apps) {
    const bool is_carried = app.submit < window.from && leave_rest(app, window.from);
    if (!is_carried && !window.has(app.submit)) continue;
    carried += is_carried ? 1 : 0;
    app.submit = std::max<Millis>(app.submit - window.from, 0);
    kept.push_back(std::move(app));
  }
  workload.apps = std::move(kept);
  for (Event& event : workload.events) event.at = std::max<Millis>(event.at - window.from, 0);
  if (workload.start) *workload.start += window.from;
  return carried;
}

Diagnostics carried_note(std::int64_t carried, const Workload& workload) {
  if (carried == 0) return {};
  return {{Severity::kNote,
           std::string(code::kCarriedIntoWindow),
           "the window opens on " + count_of(carried, "application") +
               " already under way; each is submitted at 0 with the work that it had left",
           "",
           {workload.file}}};
}

}  // namespace capsched::sim
