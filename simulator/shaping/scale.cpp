#include "simulator/shaping/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace capsched::sim {
namespace {

using AppsByQueue = std::map<std::string_view, std::vector<std::size_t>>;

/// Either may be a short name.
bool is_in(std::string_view queue, const std::string& scaled) {
  if (scaled.empty() || scaled == "root") return true;
  if (queue.find('.') == std::string_view::npos) return ("." + scaled).ends_with(fmt::format(".{}", queue));
  return fmt::format(".{}.", queue).find(fmt::format(".{}.", scaled)) != std::string::npos;
}

void require_match(const Scale& scale, const AppsByQueue& by_queue) {
  std::vector<std::string> names;
  for (const auto& [queue, apps] : by_queue) {
    if (is_in(queue, scale.queue)) return;
    names.emplace_back(queue);
  }
  if (names.empty()) return;
  throw InputError(code::kBadInput, {},
                   fmt::format("--scale names {}, where the workload has no application", quote(scale.queue)),
                   "its queues are " + list_of(names));
}

double memory_time(const Application& app) {
  double sum = 0;
  for (const Request& request : app.requests)
    sum += container_time(request) * static_cast<double>(request.size[kMemory]);
  return sum;
}

/// How often each application is to be submitted. It sorts the lists of `by_queue`.
std::vector<double> times_of(std::span<const Scale> scales, AppsByQueue& by_queue, const Workload& workload) {
  std::vector<double> sizes(workload.apps.size());
  std::ranges::transform(workload.apps, sizes.begin(), memory_time);
  std::vector<double> times(workload.apps.size());
  for (auto& [queue, apps] : by_queue) {
    double factor = 1;
    for (const Scale& scale : scales) factor *= is_in(queue, scale.queue) ? scale.factor : 1;
    std::ranges::stable_sort(apps, std::greater(), [&](std::size_t app) { return sizes[app]; });
    // The largest come first, and each is rounded the way that keeps the queue's work nearest its target,
    // while the number of its applications stays within two of theirs.
    double work_owed = 0;
    double apps_owed = 0;
    for (const std::size_t app : apps) {
      const double part = factor - std::floor(factor);
      work_owed += part * sizes[app];
      apps_owed += part;
      const bool by_work = sizes[app] > 0 && std::abs(apps_owed - 0.5) < 1;
      const bool one_more = part > 0 && (by_work ? work_owed >= sizes[app] / 2 : apps_owed >= 0.5);
      times[app] = std::floor(factor) + (one_more ? 1 : 0);
      work_owed -= one_more ? sizes[app] : 0;
      apps_owed -= one_more ? 1 : 0;
    }
  }
  return times;
}

Application copy_of(Application app, std::int64_t number) {
  app.name = fmt::format("{} (copy {})", app.name, number);
  app.id.clear();
  for (Request& request : app.requests) request.running_on.clear();
  return app;
}

}  // namespace

double container_time(const Request& request) {
  if (request.durations.empty()) return 0;
  const std::int64_t tasks = request.tasks.value_or(request.count);
  const auto period = std::ssize(request.durations);
  double sum = 0;
  for (std::int64_t at = 0; at < period; ++at) {
    const std::int64_t times = tasks / period + (at < tasks % period ? 1 : 0);
    sum += static_cast<double>(times) * static_cast<double>(request.durations[static_cast<std::size_t>(at)]);
  }
  return sum;
}

void scale_load(std::span<const Scale> scales, std::span<const std::string> queues, Workload& workload) {
  AppsByQueue by_queue;
  for (std::size_t at = 0; at < queues.size(); ++at) by_queue[queues[at]].push_back(at);
  for (const Scale& scale : scales) require_match(scale, by_queue);
  const std::vector<double> times = times_of(scales, by_queue, workload);
  double entries = 0;
  for (std::size_t at = 0; at < times.size(); ++at)
    entries += times[at] * static_cast<double>(1 + workload.apps[at].requests.size());
  if (entries > limits::kWorkloadEntries) {
    throw InputError(code::kLimitExceeded, {workload.file},
                     fmt::format("--scale takes the workload past the limit of {} applications and requests",
                                 with_commas(limits::kWorkloadEntries)),
                     "pick a part of it with --from and --to");
  }
  std::vector<Application> scaled;
  for (std::size_t at = 0; at < times.size(); ++at) {
    for (std::int64_t copy = 0; copy < std::llround(times[at]); ++copy)
      scaled.push_back(copy == 0 ? workload.apps[at] : copy_of(workload.apps[at], copy));
  }
  workload.apps = std::move(scaled);
}

}  // namespace capsched::sim
