#include "simulator/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "labels/application_replies.hpp"
#include "labels/json_fields.hpp"
#include "plan/durations.hpp"
#include "simulator/replay_records.hpp"

namespace capsched::sim {
namespace {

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
  request.duration = time;
  return request;
}

/// Gives an application that has not ended its past, and from then on what it holds and asks for. Nothing
/// says how long those will take, so they never end.
class Unfinished {
 public:
  Unfinished(const JsonValue& json, const Record& record, const SchedulerSettings& settings, Application& app)
      : json_(json), record_(record), settings_(settings), app_(app) {}

  void add_demand() {
    app_.never_ends = true;
    const std::vector<LabelUsage> ams = usage_by_label(json_, "amUsed", settings_.types);
    const std::vector<UnmetRequest> unmet = unmet_requests(json_, settings_.types);
    if (app_.am && !ams.empty()) app_.am = ams.front().amounts;
    if (json_.required("state").text() != "RUNNING") {
      if (app_.am && !unmet.empty()) app_.am = unmet.front().size;
      return;
    }
    const Resources am = app_.am.value_or(Resources{0, 0});
    const Request past = average_request(record_, am, settings_);
    if (past.size[kMemory] > 0) {
      app_.requests.push_back(past);
      now_ = record_.running_time();
    }
    add_held(am, past);
    for (const UnmetRequest& request : unmet)
      add({.count = request.containers,
           .size = request.size,
           .label = request.label,
           .priority = request.priority});
    if (!unmet.empty()) return;
    // A reply can be asked for without the requests, and still has their sum.
    for (const LabelUsage& pending : usage_by_label(json_, "pending", settings_.types)) {
      Request request = in_containers(static_cast<double>(pending.amounts[kMemory]),
                                      static_cast<double>(pending.amounts[kVcores]), settings_);
      request.label = pending.label;
      add(std::move(request));
    }
  }

 private:
  void add(Request request) {
    request.after = now_;
    request.duration.reset();
    app_.requests.push_back(std::move(request));
  }

  /// A reply without the allocation leaves the average as the best figure.
  void add_held(const Resources& am, const Request& past) {
    const auto figure = [this](std::string_view name) {
      return json_.optional(name) ? json_.required(name).integer(-kUnlimited) : -1;
    };
    const auto beyond_am = [&](std::string_view name, std::size_t type) {
      return static_cast<double>(figure(name)) - static_cast<double>(am[type]);
    };
    if (figure("allocatedMB") < 0) {
      if (past.size[kMemory] > 0) add(past);
    } else if (beyond_am("allocatedMB", kMemory) > 0 && !(app_.am && figure("runningContainers") == 1)) {
      add(in_containers(beyond_am("allocatedMB", kMemory), beyond_am("allocatedVCores", kVcores), settings_));
    }
  }

  const JsonValue& json_;
  const Record& record_;
  const SchedulerSettings& settings_;
  Application& app_;
  Millis now_ = 0;  ///< when the reply was made, from the AM's start
};

/// All that does not depend on its times.
Application named_app(const JsonValue& json, const SchedulerSettings& settings) {
  Application app{.name = std::string(read_name(json.required("id"))),
                  .user = std::string(read_name(json.required("user"))),
                  .queue = std::string(read_name(json.required("queue"), limits::kKeyBytes)),
                  .placed = true,
                  .line = json.line()};
  if (const auto label = json.optional("appNodeLabelExpression"); label && !label->string().empty())
    app.label = read_name(*label);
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
      Unfinished(json, record, settings, app).add_demand();
    } else {
      app.requests = {average_request(record, app.am.value_or(Resources{0, 0}), settings)};
    }
    entries += 1 + std::ssize(app.requests);
    if (entries > limits::kWorkloadEntries)
      json.fail_limit("takes the workload past the limit on applications and requests");
    for (const Request& request : app.requests)
      workload.timed_containers += request.duration ? request.count : 0;
    first = std::min(first, app.submit);
    workload.apps.push_back(std::move(app));
  }
  if (!hidden.empty()) {
    const Diagnostic& warning = workload.set_aside.emplace_back(hidden_warning(hidden, workload.file));
    if (hidden.size() == listed.size())
      throw InputError(warning.code, warning.where, warning.message, warning.fix);
  }
  for (Application& app : workload.apps) app.submit = std::min(app.submit - first, kEndOfTime);
  return workload;
}

}  // namespace capsched::sim
