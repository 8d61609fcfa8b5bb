#include "simulator/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "labels/application_replies.hpp"
#include "labels/json_fields.hpp"
#include "plan/durations.hpp"
#include "plan/errors.hpp"

namespace capsched::sim {
namespace {

/// How far a clock may have been set, between two times of one record.
constexpr Millis kClockSlack = 60'000;
/// The same between a ResourceManager's start and a submission.
constexpr Millis kClockError = 86'400'000;
/// No ResourceManager stays up for longer, so no application starts later or lasts longer.
constexpr Millis kLongestUptime = 3'650 * Millis{86'400'000};
/// No clock time can be written from here on.
constexpr Millis kYear10000 = 253'402'300'800'000;
/// Averages that are past the whole of the largest clusters.
constexpr double kMostVcores = 1e6;
constexpr double kMostMemoryMb = 4e9;

std::int64_t record_figure(const JsonValue& value) { return value.integer(-kUnlimited); }

std::optional<Millis> start_in_id(std::string_view id) {
  const std::vector<std::string_view> parts = split(id, '_');
  Millis time = 0;
  if (parts.size() != 3 || parts[0] != "application") return std::nullopt;
  std::from_chars(parts[1].data(), parts[1].data() + parts[1].size(), time);
  // An id that was made up for a test or a demonstration has a small number there.
  return time > kLongestUptime ? std::optional(time) : std::nullopt;
}

/// The times and usage of one application, as Hadoop wrote them: a time that has not come is 0, and a figure
/// that it lacks is -1.
struct Record {
  /// Throws InputError if a field is missing, or is no whole number.
  explicit Record(const JsonValue& app);

  /// Why no application can have had these figures, in words that follow "it is set aside: ".
  [[nodiscard]] std::optional<std::string> fault() const;
  /// Of a record without a fault. The time before its AM's launch was spent waiting.
  [[nodiscard]] Millis running_time() const;

  std::optional<Millis> manager_started;  ///< from its id
  Millis started;
  std::optional<Millis> launched;  ///< old replies do not have it
  Millis finished;
  Millis elapsed;
  std::int64_t memory_seconds;
  std::int64_t vcore_seconds;
};

Record::Record(const JsonValue& app)
    : manager_started(start_in_id(app.required("id").text())),
      started(record_figure(app.required("startedTime"))),
      finished(app.optional("finishedTime") ? record_figure(app.required("finishedTime")) : 0),
      elapsed(record_figure(app.required("elapsedTime"))),
      memory_seconds(record_figure(app.required("memorySeconds"))),
      vcore_seconds(record_figure(app.required("vcoreSeconds"))) {
  if (const auto time = app.optional("launchTime")) launched = record_figure(*time);
}

std::optional<std::string> Record::fault() const {
  if (started <= 0) return fmt::format("startedTime is {}", started);
  if (manager_started &&
      (*manager_started - started > kClockError || started - *manager_started > kLongestUptime))
    return fmt::format("startedTime is {}, and its id says that the ResourceManager started at {}", started,
                       *manager_started);
  if (elapsed < 0 || elapsed > kLongestUptime) return fmt::format("elapsedTime is {}", elapsed);
  const Millis launch = launched.value_or(0);
  const Millis wait = launch > 0 ? launch - started : 0;
  if (wait < -kClockSlack || wait > elapsed + kClockSlack)
    return fmt::format("launchTime is {}, outside the {} from its startedTime of {}", launch,
                       describe_duration(elapsed), started);
  if (finished > 0 && (finished < started || std::abs(finished - started - elapsed) > kClockSlack))
    return fmt::format("finishedTime is {}, which is not its elapsedTime of {} after its startedTime of {}",
                       finished, elapsed, started);

  std::string figures =
      fmt::format("memorySeconds is {} and vcoreSeconds is {}", memory_seconds, vcore_seconds);
  if (memory_seconds < 0 || vcore_seconds < 0 || vcore_seconds > memory_seconds) return figures;
  const double seconds = static_cast<double>(running_time()) / 1000;
  if (static_cast<double>(vcore_seconds) <= kMostVcores * seconds &&
      static_cast<double>(memory_seconds) <= kMostMemoryMb * seconds)
    return std::nullopt;
  return fmt::format("{}, more than any cluster gives in {}", figures, describe_duration(running_time()));
}

Millis Record::running_time() const {
  if (!launched) return elapsed;
  if (*launched <= 0) return memory_seconds > 0 ? elapsed : 0;
  const Millis after_launch = elapsed - std::clamp<Millis>(*launched - started, 0, elapsed);
  // An AM's usage counts from its allocation, so one that ends as it is launched has still held its
  // container.
  return memory_seconds > 0 ? std::max(after_launch, std::min<Millis>(elapsed, 1000)) : after_launch;
}

constexpr std::int64_t kMostReplayedContainers = std::numeric_limits<std::int32_t>::max();

/// Cuts a total into containers of one vcore, or into more if those would be too large.
Request in_containers(double memory, double vcores, const SchedulerSettings& settings) {
  const auto largest = static_cast<double>(std::max<Amount>(settings.max_allocation[kMemory], 1));
  const double count = std::clamp(std::max(std::round(vcores), std::ceil(memory / largest)), 1.0,
                                  static_cast<double>(kMostReplayedContainers));
  // Sizes are rounded up later, so a size just past a step would inflate the usage.
  const auto step = static_cast<double>(std::max<Amount>(settings.min_allocation[kMemory], 1));
  const double each = std::min(std::round(memory / count / step) * step, largest);
  return {.count = std::llround(count), .size = {std::llround(each), 1}, .priority = 1};
}

/// The reply has only the area under each application's usage. This is the rectangle of that area, less the
/// AM.
Request average_request(const Record& record, const Resources& am, const SchedulerSettings& settings) {
  const Millis time = std::max<Millis>(record.running_time(), 1);
  const auto average = [&](std::int64_t area, std::size_t type) {
    return std::max(
        static_cast<double>(area) * 1000 / static_cast<double>(time) - static_cast<double>(am[type]), 0.0);
  };
  Request request = in_containers(average(record.memory_seconds, kMemory),
                                  average(record.vcore_seconds, kVcores), settings);
  request.durations = {time};
  return request;
}

/// What a running application holds beyond its AM. A reply without the allocation leaves the average, `past`,
/// as the best figure.
std::optional<Request> held_request(const JsonValue& json, const std::optional<Resources>& am,
                                    const Request& past, const SchedulerSettings& settings) {
  const auto figure = [&](std::string_view name) {
    return json.optional(name) ? record_figure(json.required(name)) : -1;
  };
  const auto beyond_am = [&](std::string_view name, std::size_t type) {
    return static_cast<double>(figure(name)) - static_cast<double>(am ? (*am)[type] : 0);
  };
  if (figure("allocatedMB") < 0) return past.size[kMemory] > 0 ? std::optional(past) : std::nullopt;
  if (beyond_am("allocatedMB", kMemory) <= 0 || (am && figure("runningContainers") == 1)) return std::nullopt;
  return in_containers(beyond_am("allocatedMB", kMemory), beyond_am("allocatedVCores", kVcores), settings);
}

/// Gives an application that has not ended its past, and from then on what it holds and asks for. Nothing
/// says how long those will take, so they never end.
void add_demand(const JsonValue& json, const Record& record, const SchedulerSettings& settings,
                Application& app) {
  app.never_ends = true;
  const std::vector<LabelUsage> ams = usage_by_label(json, "amUsed", settings.types);
  const std::vector<UnmetRequest> unmet = unmet_requests(json, settings.types);
  if (app.am && !ams.empty()) app.am = ams.front().amounts;
  if (json.required("state").text() != "RUNNING") {
    if (app.am && !unmet.empty()) app.am = unmet.front().size;
    return;
  }
  const Request past = average_request(record, app.am.value_or(Resources{0, 0}), settings);
  const bool has_past = past.size[kMemory] > 0;
  if (has_past) app.requests.push_back(past);
  const auto add = [&](Request request) {
    request.after = has_past ? record.running_time() : 0;  // when the reply was made, from the AM's start
    request.durations.clear();
    app.requests.push_back(std::move(request));
  };
  if (const std::optional<Request> held = held_request(json, app.am, past, settings)) add(*held);
  for (const UnmetRequest& request : unmet)
    add({.count = request.containers,
         .size = request.size,
         .label = request.label,
         .priority = request.priority});
  if (!unmet.empty()) return;
  // A reply can be asked for without the requests, and still has their sum.
  for (const LabelUsage& pending : usage_by_label(json, "pending", settings.types)) {
    Request request = in_containers(static_cast<double>(pending.amounts[kMemory]),
                                    static_cast<double>(pending.amounts[kVcores]), settings);
    request.label = pending.label;
    add(std::move(request));
  }
}

/// All that does not depend on its times.
Application named_app(const JsonValue& json, const SchedulerSettings& settings) {
  Application app{.name = std::string(read_name(json.required("id"))),
                  .user = std::string(read_name(json.required("user"))),
                  .queue = std::string(read_name(json.required("queue"), limits::kKeyBytes)),
                  .placed = true,
                  .line = json.line()};
  if (const auto label = json.optional("appNodeLabelExpression"); label && !label->string().empty())
    app.label = read_name(*label);
  if (const auto type = json.optional("applicationType"); type && !type->text().empty())
    app.type = as_utf8(type->text().substr(0, limits::kNameBytes));
  if (const auto priority = json.optional("priority"))
    app.priority =
        static_cast<int>(priority->integer(std::numeric_limits<int>::min(), std::numeric_limits<int>::max()));
  const auto unmanaged = json.optional("unmanagedApplication");
  if (!unmanaged || !unmanaged->boolean()) app.am = Resources{settings.min_allocation[kMemory], 1};
  return app;
}

Diagnostic hidden_warning(const std::vector<JsonValue>& hidden, const std::string& file) {
  std::vector<std::string> ids;
  ids.reserve(hidden.size());
  for (const JsonValue& app : hidden) ids.emplace_back(app.required("id").text());
  return {
      Severity::kWarning,
      std::string(code::kApplicationsHidden),
      fmt::format("{} cannot be replayed, as Hadoop hid the times and requests (startedTime is 0) from the "
                  "account that asked: {}",
                  count_of(std::ssize(hidden), "application"), list_of(ids)),
      account_needed(hidden),
      {file, hidden.front().line()}};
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

bool is_replayed_field(std::span<const std::string_view> keys) {
  constexpr std::array<std::string_view, 19> kFields{"id",
                                                     "user",
                                                     "queue",
                                                     "state",
                                                     "priority",
                                                     "applicationType",
                                                     "appNodeLabelExpression",
                                                     "unmanagedApplication",
                                                     "startedTime",
                                                     "launchTime",
                                                     "finishedTime",
                                                     "elapsedTime",
                                                     "memorySeconds",
                                                     "vcoreSeconds",
                                                     "allocatedMB",
                                                     "allocatedVCores",
                                                     "runningContainers",
                                                     "resourceInfo",
                                                     "resourceRequests"};
  constexpr std::array<std::string_view, 3> kUsages{"partitionName", "amUsed", "pending"};
  if (keys.size() == 3) return std::ranges::count(kFields, keys[2]) > 0;
  return keys.size() != 5 || keys[2] != "resourceInfo" || std::ranges::count(kUsages, keys[4]) > 0;
}

Workload replay(const JsonValue& apps, const SchedulerSettings& settings) {
  Workload workload{.file = apps.where().file, .is_replay = true};
  Millis first = kUnlimited;
  std::int64_t entries = 0;
  std::vector<JsonValue> hidden;
  std::set<std::string> ids;
  const std::vector<JsonValue> listed = listed_apps(apps);
  for (const JsonValue& json : listed) {
    Application app = named_app(json, settings);
    if (is_hidden(json)) {
      hidden.push_back(json);
      continue;
    }
    const Record record(json);
    std::optional<std::string> fault = record.fault();
    if (!fault && !ids.insert(app.name).second) fault = "it is listed a second time";
    if (fault) {
      workload.set_aside.push_back({Severity::kWarning,
                                    std::string(code::kRecordSetAside),
                                    fmt::format("{} is set aside: {}", app.name, *fault),
                                    "",
                                    {workload.file, json.line()}});
      continue;
    }
    app.submit = record.started;
    if (is_unfinished(json)) {
      add_demand(json, record, settings, app);
    } else {
      app.requests = {average_request(record, app.am.value_or(Resources{0, 0}), settings)};
    }
    entries += 1 + std::ssize(app.requests);
    if (entries > limits::kWorkloadEntries)
      json.fail_limit("takes the workload past the limit on applications and requests");
    first = std::min(first, app.submit);
    workload.apps.push_back(std::move(app));
  }
  if (!hidden.empty()) {
    workload.set_aside.push_back(hidden_warning(hidden, workload.file));
    if (hidden.size() == listed.size()) throw_input_error(workload.set_aside.back());
  }
  // A reply's times are UTC's, and it does not say what the cluster's zone is.
  if (!workload.apps.empty() && first < kYear10000) workload.start = first;
  for (Application& app : workload.apps) app.submit = std::min(app.submit - first, kEndOfTime);
  return workload;
}

}  // namespace capsched::sim
