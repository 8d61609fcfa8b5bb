#include "simulator/workload_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "config/xml/folder.hpp"
#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "labels/json_fields.hpp"
#include "plan/durations.hpp"
#include "simulator/clock_time.hpp"
#include "simulator/replay.hpp"

namespace capsched::sim {
namespace {

/// YARN keeps counts and priorities in Java ints.
constexpr std::int64_t kMostInt = std::numeric_limits<std::int32_t>::max();

Millis read_time(const JsonValue& time) { return time.integer(0, kEndOfTime); }

std::int32_t read_priority(const JsonValue& priority) {
  return static_cast<std::int32_t>(priority.integer(-kMostInt - 1, kMostInt));
}

std::optional<std::string> read_label(const JsonValue& owner) {
  const auto label = owner.optional("label");
  return label ? std::optional<std::string>(trim(read_name(*label))) : std::nullopt;
}

std::vector<JsonValue> items_of(const JsonValue& owner, std::string_view name) {
  const auto list = owner.optional(name);
  return list ? list->items() : std::vector<JsonValue>();
}

Millis read_start(const JsonValue& start) {
  if (const std::optional<Millis> time = parse_clock_time(start.string())) return *time;
  start.fail(fmt::format("is {}, which is no date and time", quote(start.string())),
             R"(write the cluster's local time with no zone, such as "2030-01-07T09:30:00")");
}

/// `position` is that of the request which follows it.
std::uint32_t read_earlier(const JsonValue& json, std::size_t position) {
  const auto earlier = static_cast<std::uint64_t>(json.integer());
  if (earlier < position) return static_cast<std::uint32_t>(earlier);
  json.fail(fmt::format("is {}, which is no earlier request", earlier),
            fmt::format("requests count from 0, and this one is {}", position));
}

std::vector<Millis> read_durations(const JsonValue& json) {
  std::vector<Millis> durations;
  for (const JsonValue& duration : json.as_list()) durations.push_back(read_time(duration));
  if (durations.empty()) json.fail("is empty", "leave it out if the containers never end");
  return durations;
}

std::int64_t read_tasks(const JsonValue& json, const Request& request) {
  const std::int64_t tasks = json.integer(0, kMostInt);
  if (request.durations.empty()) json.fail("needs the time that a task takes", R"(add "duration_ms")");
  if (tasks > 0 && request.count == 0)
    json.fail(fmt::format("is {}, but the request's count is 0", tasks),
              R"("count" is the most executors at once)");
  return tasks;
}

TopologyMode read_mode(const JsonValue& mode) {
  if (mode.string() == "hard") return TopologyMode::kHard;
  if (mode.string() == "soft") return TopologyMode::kSoft;
  mode.fail(fmt::format("is {}, which is no mode", quote(mode.string())), R"(write "hard" or "soft")");
}

std::shared_ptr<const Configuration> load_for(const Event& event, const Environment& environment,
                                              const std::string& workload_file) try {
  return load_configuration(event.reload, environment);
} catch (const InputError& error) {
  const Diagnostic& cause = error.diagnostic();
  if (cause.code != code::kCannotOpen) throw;
  throw InputError(cause.code, {workload_file, event.line},
                   fmt::format("the reload of {} fails: {}", quote(cause.where.file), cause.message),
                   "name a configuration folder or file, relative to the workload file");
}

class WorkloadReader {
 public:
  WorkloadReader(const SchedulerSettings& settings, const Cluster& cluster)
      : settings_(settings), cluster_(cluster), nodes_(cluster) {}

  Workload read(const JsonValue& root) {
    root.allow_fields({"apps", "events", "start"});
    workload_.file = root.where().file;
    const JsonValue apps = root.required("apps");
    if (is_reply(apps) && !root.find("events")) return replay(apps, settings_);
    if (const auto start = root.optional("start")) workload_.start = read_start(*start);
    for (const JsonValue& app : apps.items()) {
      count_entry(app);
      workload_.apps.push_back(read_app(app));
    }
    for (const JsonValue& event : items_of(root, "events")) workload_.events.push_back(read_event(event));
    std::ranges::stable_sort(workload_.events, {}, &Event::at);
    return std::move(workload_);
  }

 private:
  void count_entry(const JsonValue& entry) {
    if (++entries_ <= limits::kWorkloadEntries) return;
    entry.fail_limit(fmt::format("takes the workload past the limit of {} applications and requests",
                                 with_commas(limits::kWorkloadEntries)));
  }

  Application read_app(const JsonValue& json) {
    json.allow_fields({"name", "user", "groups", "queue", "label", "priority", "submit_ms", "master",
                       "requests", "blacklist", "type", "id", "placed", "linger_ms"});
    Application app{.label = read_label(json), .blacklist = read_blacklist(json), .line = json.line()};
    const auto name = json.optional("name");
    app.name = name ? std::string(read_name(*name)) : fmt::format("app{}", workload_.apps.size());
    if (const auto user = json.optional("user")) app.user = trim(read_name(*user));
    for (const JsonValue& group : items_of(json, "groups")) app.groups.emplace_back(read_name(group));
    if (const auto queue = json.optional("queue")) app.queue = read_name(*queue, limits::kKeyBytes);
    if (const auto priority = json.optional("priority")) app.priority = read_priority(*priority);
    if (const auto submit = json.optional("submit_ms")) app.submit = read_time(*submit);
    if (const auto type = json.optional("type")) app.type = read_name(*type);
    if (const auto id = json.optional("id")) app.id = read_name(*id);
    if (const auto placed = json.optional("placed")) app.placed = placed->boolean();
    if (const auto linger = json.optional("linger_ms")) app.linger = read_time(*linger);
    if (!json.find("master")) app.am = Resources{1024, 1};
    if (const auto master = json.optional("master")) app.am = read_resources(*master, settings_.types);
    for (const JsonValue& request : items_of(json, "requests")) {
      count_entry(request);
      app.requests.push_back(read_request(request, app.requests.size()));
    }
    return app;
  }

  Request read_request(const JsonValue& json, std::size_t position) {
    json.allow_fields({"count", "resources", "label", "priority", "after_ms", "duration_ms", "running_on",
                       "gang", "prefer", "relax_locality", "after", "tasks"});
    Request request{.size = read_resources(json.required("resources"), settings_.types),
                    .label = read_label(json)};
    if (const auto count = json.find("count")) request.count = count->integer(0, kMostInt);
    const auto priority = json.optional("priority");
    request.priority = priority ? read_priority(*priority) : static_cast<std::int32_t>(position + 1);
    if (const auto after = json.optional("after_ms")) request.after = read_time(*after);
    for (const JsonValue& earlier : items_of(json, "after"))
      request.follows.push_back(read_earlier(earlier, position));
    if (const auto durations = json.optional("duration_ms")) request.durations = read_durations(*durations);
    if (const auto tasks = json.optional("tasks")) request.tasks = read_tasks(*tasks, request);
    if (const auto nodes = json.optional("running_on"))
      request.running_on = read_running_on(*nodes, request.count);
    if (const auto gang = json.optional("gang")) request.gang = read_gang(*gang, request.count);
    request.prefer = read_preferences(json, request);
    return request;
  }

  [[nodiscard]] std::span<const std::size_t> find_nodes(const JsonValue& name) const {
    const std::span<const std::size_t> found = nodes_.find(name.string());
    if (found.empty()) {
      name.fail(fmt::format("is {}, which the cluster does not have", quote(name.string())),
                nodes_.suggest_for(name.string()));
    }
    return found;
  }

  [[nodiscard]] std::set<std::string> read_blacklist(const JsonValue& app) const {
    std::set<std::string> names;
    for (const JsonValue& name : items_of(app, "blacklist")) {
      const bool is_domain = name.string().starts_with('/');
      for (const std::size_t node : find_nodes(name))
        names.insert(is_domain ? cluster_.nodes[node].rack : cluster_.nodes[node].name);
    }
    return names;
  }

  /// In the shape that YARN's client gives them: a preferred node implies its rack.
  [[nodiscard]] std::optional<Preferences> read_preferences(const JsonValue& json,
                                                            const Request& request) const {
    const auto relax = json.optional("relax_locality");
    Preferences prefer{.relax = !relax || relax->boolean()};
    for (const JsonValue& name : items_of(json, "prefer")) {
      if (request.gang)
        name.fail("is for a gang, whose nodes its mode and tier choose", R"(leave out "prefer")");
      const bool is_domain = name.string().starts_with('/');
      for (const std::size_t position : find_nodes(name)) {
        const Node& node = cluster_.nodes[position];
        RackPreference& rack =
            prefer.racks.try_emplace(node.rack, RackPreference{request.count, prefer.relax}).first->second;
        rack.relax = rack.relax || is_domain;
        if (!is_domain) prefer.nodes[node.name] = request.count;
      }
    }
    if (!prefer.racks.empty()) return prefer;
    if (!prefer.relax)
      json.required("relax_locality")
          .fail("is false, so no node would do", R"(name nodes or racks in "prefer")");
    return std::nullopt;
  }

  [[nodiscard]] std::vector<NodeId> read_running_on(const JsonValue& json, std::int64_t count) const {
    std::vector<NodeId> nodes;
    for (const JsonValue& name : json.items()) {
      if (name.string().starts_with('/')) name.fail("must name a node, not a domain");
      nodes.push_back(id_at<NodeId>(find_nodes(name).front()));
    }
    if (std::ssize(nodes) > count) {
      json.fail(fmt::format("names {} containers, but the request's count is {}", nodes.size(), count),
                "running containers count toward \"count\"");
    }
    return nodes;
  }

  [[nodiscard]] GangSpec read_gang(const JsonValue& json, std::int64_t count) const {
    json.allow_fields({"min", "mode", "tier", "subgroup"});
    GangSpec gang{.min = count};
    if (const auto min = json.optional("min")) {
      gang.min = min->integer();
      if (gang.min > count) min->fail(fmt::format("is {}, but the request's count is {}", gang.min, count));
    }
    if (const auto mode = json.optional("mode")) gang.mode = read_mode(*mode);
    if (const auto tier = json.optional("tier")) gang.tier = read_tier(*tier);
    if (gang.mode == TopologyMode::kHard && gang.tier == 0) {
      json.fail("is hard, so it needs a tier", R"(add "tier": 1 to keep it in one rack)");
    }
    if (const auto subgroup = json.optional("subgroup")) {
      subgroup->allow_fields({"size", "tier"});
      gang.subgroup_size = subgroup->required("size").integer(1, kMostInt);
      gang.subgroup_tier = read_tier(subgroup->required("tier"));
    }
    return gang;
  }

  [[nodiscard]] int read_tier(const JsonValue& tier) const {
    if (tier.type() != JsonType::kString ||
        (tier.is_quoted_number() && std::ranges::count(settings_.tier_names, tier.text()) == 0))
      return static_cast<int>(tier.integer(1, AllocatorSettings::kMaxDepth));
    const std::vector<std::string_view> names(settings_.tier_names.begin(), settings_.tier_names.end());
    const auto found = std::ranges::find(names, tier.string());
    if (found != names.end()) return static_cast<int>(found - names.begin()) + 1;
    tier.fail(fmt::format("is {}, which is no tier's name", quote(tier.string())),
              names.empty() ? "write a number, or name the tiers in capsched.topology.tier-names"
                            : suggest(tier.string(), names));
  }

  [[nodiscard]] Event read_reload(const JsonValue& json, const JsonValue& reload) const {
    json.allow_fields({"at_ms", "reload"});
    if (reload.string().empty()) reload.fail("is empty", "name a configuration folder or file");
    const std::filesystem::path folder = std::filesystem::path(workload_.file).parent_path();
    // A bare "-" would be taken for standard input.
    const std::filesystem::path path = (folder.empty() ? "." : folder) / read_name(reload, limits::kKeyBytes);
    return {.at = read_time(json.required("at_ms")), .reload = path.string(), .line = json.line()};
  }

  [[nodiscard]] Event read_event(const JsonValue& json) const {
    json.allow_fields({"at_ms", "node", "state", "reload"});
    if (const auto reload = json.optional("reload")) return read_reload(json, *reload);
    const JsonValue node = json.required("node");
    std::ignore = find_nodes(node);
    return {read_time(json.required("at_ms")), std::string(node.string()),
            read_node_state(json.required("state"))};
  }

  const SchedulerSettings& settings_;
  const Cluster& cluster_;
  NodeFinder nodes_;
  Workload workload_;
  std::int64_t entries_ = 0;
};

}  // namespace

Workload read_workload(const JsonDocument& document, const SchedulerSettings& settings,
                       const Cluster& cluster) {
  return WorkloadReader(settings, cluster).read(document.root());
}

void load_reloads(Workload& workload, const Environment& environment) {
  std::map<std::string, std::shared_ptr<const Configuration>> by_path;
  for (Event& event : workload.events) {
    if (event.reload.empty()) continue;
    std::shared_ptr<const Configuration>& loaded = by_path[event.reload];
    if (!loaded) loaded = load_for(event, environment, workload.file);
    event.configuration = loaded;
  }
}

}  // namespace capsched::sim
