#include "simulator/shaping/anonymity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/text.hpp"

namespace capsched::sim {
namespace {

/// A type is any text that the submitter likes.
constexpr std::array<std::string_view, 5> kFrameworkTypes{"MAPREDUCE", "SPARK", "TEZ", "Apache Flink",
                                                          "yarn-service"};

class Aliases {
 public:
  explicit Aliases(std::string_view stem) : stem_(stem) {}

  [[nodiscard]] bool has(std::string_view name) const { return numbers_.contains(name); }

  void replace(std::string& name) {
    if (!name.empty())
      name = fmt::format("{}{}", stem_, numbers_.try_emplace(name, numbers_.size() + 1).first->second);
  }

  /// Part by part, so that the tree keeps its shape.
  void replace_path(std::string& path, char separator, std::string_view kept) {
    std::string replaced;
    for (const std::string_view part : split(path, separator)) {
      std::string alias(part);
      if (part != kept) replace(alias);
      replaced += alias + separator;
    }
    path = replaced.substr(0, replaced.size() - 1);
  }

 private:
  std::string_view stem_;
  std::map<std::string, std::size_t, std::less<>> numbers_;
};

void replace_queues_and_labels(Workload& workload, Cluster& cluster) {
  Aliases queues("queue");
  Aliases labels("label");
  for (Application& app : workload.apps) {
    queues.replace_path(app.queue, '.', "root");
    if (app.label) labels.replace(*app.label);
    for (Request& request : app.requests) {
      if (request.label) labels.replace(*request.label);
    }
  }
  for (Label& label : cluster.labels) labels.replace(label.name);
}

Diagnostics queues_naming(const Aliases& users, const Workload& workload) {
  std::set<std::string> queues;
  for (const Application& app : workload.apps) {
    const auto is_user = [&](std::string_view part) {
      return part != "root" && users.has(replace_all(part, "_dot_", "."));
    };
    if (std::ranges::any_of(split(app.queue, '.'), is_user)) queues.insert(app.queue);
  }
  if (queues.empty()) return {};
  return {{Severity::kWarning, std::string(code::kQueuesNameUsers),
           fmt::format("a user's name is still in {}", list_of(std::vector(queues.begin(), queues.end()), 3)),
           "use --anonymize-queues"}};
}

}  // namespace

Diagnostics anonymize(Workload& workload, Cluster& cluster, bool with_queues) {
  Aliases users("user");
  for (std::size_t at = 0; at < workload.apps.size(); ++at) {
    Application& app = workload.apps[at];
    app.name = fmt::format("app{}", at + 1);
    app.id.clear();
    users.replace(app.user);
    if (std::ranges::count(kFrameworkTypes, app.type) == 0) app.type = Application().type;
  }
  Aliases nodes("node");
  Aliases racks("rack");
  for (Node& node : cluster.nodes) {
    nodes.replace(node.name);
    racks.replace_path(node.rack, '/', "default-rack");
  }
  for (Event& event : workload.events) nodes.replace(event.nodes);
  if (!with_queues) return queues_naming(users, workload);
  replace_queues_and_labels(workload, cluster);
  return {};
}

}  // namespace capsched::sim
