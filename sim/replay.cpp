#include "sim/replay.hpp"

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
#include "host/durations.hpp"
#include "labels/json_fields.hpp"

namespace capsched::sim {
namespace {

constexpr std::int64_t kMostReplayedContainers = std::numeric_limits<std::int32_t>::max();

/// Hadoop writes -1 for a figure that it does not have.
std::int64_t figure_of(const JsonValue& app, std::string_view name, std::int64_t most) {
  return std::max<std::int64_t>(app.required(name).integer(-1, most), 0);
}

/// The time before its master's launch was spent waiting. Old replies do not have that time.
Millis running_time(const JsonValue& app) {
  const Millis elapsed = figure_of(app, "elapsedTime", kEndOfTime);
  if (!app.optional("launchTime")) return elapsed;
  const Millis launch = figure_of(app, "launchTime", kUnlimited);
  if (launch == 0) return figure_of(app, "memorySeconds", kUnlimited) > 0 ? elapsed : 0;
  return elapsed - std::max<Millis>(launch - figure_of(app, "startedTime", kUnlimited), 0);
}

/// The reply has only the area under each application's usage. This is the rectangle of that area, less
/// the master, cut into containers of one vcore, or into more if those would be too large.
Request average_request(const JsonValue& app, const Resources& master, const SchedulerSettings& settings) {
  const Millis elapsed = std::max<Millis>(running_time(app), 1);
  const auto average = [&](std::string_view name, std::size_t type) {
    const auto area = static_cast<double>(figure_of(app, name, kUnlimited));
    return std::max(area * 1000 / static_cast<double>(elapsed) - static_cast<double>(master[type]), 0.0);
  };
  const double memory = average("memorySeconds", kMemory);
  const auto largest = static_cast<double>(std::max<Amount>(settings.max_allocation[kMemory], 1));
  const double count =
      std::clamp(std::max(std::round(average("vcoreSeconds", kVcores)), std::ceil(memory / largest)), 1.0,
                 static_cast<double>(kMostReplayedContainers));
  // Sizes are rounded up later, so a size just past a step would inflate the usage.
  const auto step = static_cast<double>(std::max<Amount>(settings.min_allocation[kMemory], 1));
  const double each = std::min(std::round(memory / count / step) * step, largest);
  return {.count = std::llround(count), .size = {std::llround(each), 1}, .priority = 1, .duration = elapsed};
}

Application replayed_app(const JsonValue& json, const SchedulerSettings& settings) {
  Application app{.name = std::string(read_name(json.required("id"))),
                  .user = std::string(read_name(json.required("user"))),
                  .queue = std::string(read_name(json.required("queue"), limits::kKeyBytes)),
                  .submit = figure_of(json, "startedTime", kUnlimited),
                  .placed = true,
                  .line = json.line()};
  if (const auto label = json.optional("appNodeLabelExpression"); label && !label->string().empty())
    app.label = read_name(*label);
  if (const auto priority = json.optional("priority"))
    app.priority =
        static_cast<int>(priority->integer(std::numeric_limits<int>::min(), std::numeric_limits<int>::max()));
  const auto unmanaged = json.optional("unmanagedApplication");
  if (!unmanaged || !unmanaged->boolean()) app.master = Resources{settings.min_allocation[kMemory], 1};
  app.requests = {average_request(json, app.master.value_or(Resources{0, 0}), settings)};
  return app;
}

/// Depending on its release, Hadoop writes no application as null or {}, and a single one without a list.
std::vector<JsonValue> listed_apps(const JsonValue& apps) {
  if (apps.type() == JsonType::kNull) return {};
  apps.allow_fields({"app"});
  const auto list = apps.optional("app");
  return list ? list->as_list() : std::vector<JsonValue>();
}

}  // namespace

bool is_reply(const JsonValue& apps) {
  if (apps.type() != JsonType::kObject) return apps.type() == JsonType::kNull;
  return apps.find("app") || apps.members().empty();
}

Workload replay(const JsonValue& apps, const SchedulerSettings& settings) {
  Workload workload{.file = apps.where().file, .is_replay = true};
  Millis first = kUnlimited;
  for (const JsonValue& json : listed_apps(apps)) {
    if (2 * std::ssize(workload.apps) >= limits::kWorkloadEntries)
      json.fail_limit("takes the workload past the limit on applications and requests");
    const Application& app = workload.apps.emplace_back(replayed_app(json, settings));
    workload.timed_containers += app.requests.front().count;
    first = std::min(first, app.submit);
  }
  for (Application& app : workload.apps) app.submit = std::min(app.submit - first, kEndOfTime);
  return workload;
}

}  // namespace capsched::sim
