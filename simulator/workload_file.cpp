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
    root.allow_fields({"apps", "events"});
    workload_.file = root.where().file;
    const JsonValue apps = root.required("apps");
    if (is_reply(apps) && !root.find("events")) return replay(apps, settings_);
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
                       "requests", "blacklist"});
    Application app{.label = read_label(json), .blacklist = read_blacklist(json), .line = json.line()};
    const auto name = json.optional("name");
    app.name = name ? std::string(read_name(*name)) : fmt::format("app{}", workload_.apps.size());
    if (const auto user = json.optional("user")) app.user = trim(read_name(*user));
    for (const JsonValue& group : items_of(json, "groups")) app.groups.emplace_back(read_name(group));
    if (const auto queue = json.optional("queue")) app.queue = read_name(*queue, limits::kKeyBytes);
    if (const auto priority = json.optional("priority")) app.priority = read_priority(*priority);
    if (const auto submit = json.optional("submit_ms")) app.submit = read_time(*submit);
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
                       "gang", "prefer", "relax_locality"});
    Request request{.size = read_resources(json.required("resources"), settings_.types),
                    .label = read_label(json)};
    if (const auto count = json.find("count")) request.count = count->integer(0, kMostInt);
    const auto priority = json.optional("priority");
    request.priority = priority ? read_priority(*priority) : static_cast<std::int32_t>(position + 1);
    if (const auto after = json.optional("after_ms")) request.after = read_time(*after);
    if (const auto duration = json.optional("duration_ms"))
      request.durations = {read_duration(*duration, request.count)};
    if (const auto nodes = json.optional("running_on"))
      request.running_on = read_running_on(*nodes, request.count);
    if (const auto gang = json.optional("gang")) request.gang = read_gang(*gang, request.count);
    request.prefer = read_preferences(json, request);
    return request;
  }

  /// Containers that last no time never move the clock, so --until could not end a run of them.
  Millis read_duration(const JsonValue& json, std::int64_t count) {
    const Millis duration = read_time(json);
    if (duration == 0) instant_containers_ += count;
    if (instant_containers_ > limits::kInstantContainers) {
      json.fail_limit(fmt::format("takes the workload past the limit of {} containers that last no time",
                                  with_commas(limits::kInstantContainers)));
    }
    return duration;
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
    if (tier.type() != JsonType::kString)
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
  std::int64_t instant_containers_ = 0;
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
