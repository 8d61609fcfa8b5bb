// Plays a ResourceManager with two leaves and two racks of two nodes, each of 4 GiB and 4 vcores.
#pragma once

#include <string>
#include <vector>

#include "plugin/native/cluster.hpp"

namespace capsched::yarn {

inline std::vector<ConfigProperty> two_leaves(const std::vector<ConfigProperty>& more = {}) {
  std::vector<ConfigProperty> properties{{"yarn.scheduler.capacity.root.queues", "a,default"},
                                         {"yarn.scheduler.capacity.root.a.capacity", "50"},
                                         {"yarn.scheduler.capacity.root.default.capacity", "50"},
                                         {"yarn.scheduler.capacity.user-limit-factor", "2"},
                                         {"capsched.topology.tier-names", "Rack,spine"}};
  properties.insert(properties.end(), more.begin(), more.end());
  return properties;
}

inline LiveAsk request(std::int64_t count, AskKey key = {1, 0}, Amount memory = 1024) {
  return {.key = key, .size = {memory, 1}, .count = count};
}

inline LiveApp running_app(std::vector<LiveAsk> asks, std::vector<std::string> tags = {},
                           std::string queue = "root.a") {
  return {.attempt = 1,
          .queue = std::move(queue),
          .user = "ann",
          .activated = true,
          .declaration = {std::move(tags)},
          .asks = std::move(asks)};
}

struct Manager {
  static constexpr AppId kApp{1};

  explicit Manager(const std::vector<ConfigProperty>& more = {})
      : cluster(CapacityPlan(two_leaves(more)), report) {
    cluster.follow_tree(tree());
    for (std::size_t at = 0; at < 4; ++at) cluster.follow_node(id_at<NodeId>(at), node(at), false);
  }

  static LiveTree tree() {
    const Resources all{16384, 16};
    const Guarantee half{{8192, 8}, all, 0.5F};
    return {{{"root"}, {"root.a", true}, {"root.default", true}},
            {{"", true, all, {{all, all, 1}, half, half}}}};
  }

  static NodeSpec node(std::size_t at) {
    return {.name = "n" + std::to_string(at), .rack = at < 2 ? "/r0" : "/r1", .capacity = {4096, 4}};
  }

  void say(LiveApp app, AppId id = kApp, bool audit = false) {
    cluster.follow_app(id, "app", std::move(app), now, audit);
  }

  /// Decides, and starts or refuses all that is placed.
  std::vector<Placement> decide(bool start = true) {
    cluster.decide(now, 100);
    std::vector<Placement> placements = std::exchange(report.placements, {});
    for (const Placement& placement : placements) {
      std::vector<ContainerName> names;
      while (start && names.size() < placement.slots.size()) names.push_back({1, ++started});
      cluster.settle(placement.id, names);
    }
    return placements;
  }

  std::string why() {
    report.explanations.clear();
    cluster.explain(100);
    return report.explanations.empty() ? "(nothing)" : report.explanations.front().text;
  }

  Report report;
  Cluster cluster;
  Millis now = 0;
  std::int64_t started = 0;
};

}  // namespace capsched::yarn
