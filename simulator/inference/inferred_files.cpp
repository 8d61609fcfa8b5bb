#include "simulator/inference/inferred_files.hpp"

#include <fmt/format.h>

#include "core/json_writer.hpp"
#include "simulator/clock_time.hpp"

namespace capsched::sim {
namespace {

/// JSON with a space after each comma and colon, and with line breaks where the caller puts them.
class SpacedJson {
 public:
  template <class... Values>
  void add(fmt::format_string<Values...> form, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), form, std::forward<Values>(values)...);
  }

  void add_string(std::string_view content) {
    JsonWriter(text_).value(content);
    text_.pop_back();  // the line break that ends a document
  }

  /// Not the first of its object.
  void add_field(std::string_view name, std::string_view content) {
    add(R"(, "{}": )", name);
    add_string(content);
  }

  void add_resources(const Resources& amounts, const ResourceTypes& types) {
    add(R"({{"memory-mb": {}, "vcores": {})", amounts[kMemory], amounts[kVcores]);
    for (std::size_t type = kVcores + 1; type < types.size(); ++type) {
      if (amounts[type] == 0) continue;
      add(", ");
      add_string(types[type].name);
      // The configuration may declare it in another unit.
      types[type].unit.empty() ? add(": {}", amounts[type])
                               : add(R"(: "{}{}")", amounts[type], types[type].unit);
    }
    add("}}");
  }

  /// An array with each item on a line of its own.
  void add_lines(const auto& items, std::string_view indent, const auto& add_item) {
    add("[");
    for (const auto& item : items) {
      add("{}\n{}", &item == &*items.begin() ? "" : ",", indent);
      add_item(item);
    }
    add("]");
  }

  [[nodiscard]] std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

void add_request(SpacedJson& json, const Request& request, const ResourceTypes& types) {
  json.add(R"({{"count": {})", request.count);
  if (request.tasks) json.add(R"(, "tasks": {})", *request.tasks);
  json.add(R"(, "resources": )");
  json.add_resources(request.size, types);
  if (request.label) json.add_field("label", *request.label);
  if (!request.follows.empty()) json.add(R"(, "after": [{}])", fmt::join(request.follows, ", "));
  if (request.after > 0) json.add(R"(, "after_ms": {})", request.after);
  if (request.durations.size() == 1) {
    json.add(R"(, "duration_ms": {}}})", request.durations.front());
  } else {
    json.add(R"(, "duration_ms": [{}]}})", fmt::join(request.durations, ", "));
  }
}

void add_application(SpacedJson& json, const Application& app, const ResourceTypes& types) {
  json.add(R"({{"name": )");
  json.add_string(app.name);
  if (!app.id.empty()) json.add_field("id", app.id);
  json.add_field("type", app.type);
  json.add_field("user", app.user);
  json.add_field("queue", app.queue);
  json.add(",\n   \"placed\": {}, \"submit_ms\": {}, \"master\": ", app.placed, app.submit);
  app.am ? json.add_resources(*app.am, types) : json.add("null");
  if (app.label) json.add_field("label", *app.label);
  if (app.priority) json.add(R"(, "priority": {})", *app.priority);
  if (app.linger) json.add(R"(, "linger_ms": {})", *app.linger);
  json.add(R"(, "requests": )");
  json.add_lines(app.requests, "    ", [&](const Request& request) { add_request(json, request, types); });
  json.add("}}");
}

}  // namespace

std::string workload_text(const Workload& workload, const ResourceTypes& types) {
  SpacedJson json;
  json.add("{{\"start\": \"{}\",\n \"apps\": ", format_clock_time(workload.start.value_or(0)));
  json.add_lines(workload.apps, "  ", [&](const Application& app) { add_application(json, app, types); });
  if (!workload.events.empty()) {
    json.add(",\n \"events\": ");
    json.add_lines(workload.events, "  ", [&](const Event& event) {
      json.add(R"({{"at_ms": {})", event.at);
      json.add_field("node", event.nodes);
      json.add(R"(, "state": "{}"}})", name_of(event.state));
    });
  }
  json.add("}}\n");
  return json.take();
}

std::string cluster_text(const Cluster& cluster, const ResourceTypes& types) {
  SpacedJson json;
  json.add(R"({{"labels": )");
  json.add_lines(std::span(cluster.labels).subspan(1), "  ", [&](const Label& label) {
    json.add(R"({{"name": )");
    json.add_string(label.name);
    json.add(R"(, "exclusive": {}}})", label.exclusive);
  });
  json.add(",\n \"nodes\": ");
  json.add_lines(cluster.nodes, "  ", [&](const Node& node) {
    json.add(R"({{"name": )");
    json.add_string(node.name);
    json.add_field("rack", node.rack);
    if (node.label != kNoLabel) json.add_field("label", cluster.labels[index_of(node.label)].name);
    if (node.state != NodeState::kRunning) json.add_field("state", name_of(node.state));
    json.add(R"(, "resources": )");
    json.add_resources(node.resources, types);
    json.add("}}");
  });
  json.add("}}\n");
  return json.take();
}

}  // namespace capsched::sim
