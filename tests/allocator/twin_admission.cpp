#include "tests/allocator/twin_admission.hpp"

#include <algorithm>
#include <functional>

#include "tests/allocator/topology_model.hpp"
#include "tests/allocator/twin_lending.hpp"

namespace capsched::test {
namespace {

bool has_gang(const AppSpec& app) { return std::ranges::any_of(app.minimum, &MinimumPart::gang); }

bool holds_promise(const AppSpec& app) { return app.admitted || (app.runnable && !has_gang(app)); }

World with_only(const World& world, std::vector<RunningContainer> containers) {
  return {{.settings = world.settings, .nodes = world.nodes, .containers = std::move(containers)}};
}

bool part_fits(const World& cluster, const MinimumPart& part) {
  return !part.gang || part.count == 0 ||
         model_fits(cluster, AppId{}, {{}, {part.size, part.label, part.count, part.topology}}, part.count);
}

// Its gangs fit the empty cluster, with its AM on some node if any can take that.
bool could_run(const World& world, const AppSpec& app) {
  const auto fits_beside = [&](std::vector<RunningContainer> containers) {
    const World cluster = with_only(world, std::move(containers));
    return std::ranges::all_of(app.minimum, [&](const auto& part) { return part_fits(cluster, part); });
  };
  if (!has_gang(app)) return true;
  if (!fits_beside({})) return false;
  const auto am = std::ranges::find(app.minimum, false, &MinimumPart::gang);
  if (am == app.minimum.end()) return true;
  bool has_node = false;
  for (const auto& [id, node] : world.nodes) {
    if (!twin_usable(node, {.label = am->label}) ||
        !fits_in(am->size, node.capacity, world.settings.calculator))
      continue;
    if (fits_beside({{{}, {AppId{}, kMasterKey, id, am->size}}})) return true;
    has_node = true;
  }
  return !has_node;
}

Resources minimum_on(const World& world, const AppSpec& app, LabelId label, bool with_gangs = true) {
  Resources sum;
  std::set<LabelId> of_gangs;
  for (const MinimumPart& part : app.minimum) {
    if (part.gang) of_gangs.insert(part.label);
  }
  if (world.settings.masters_borrow && label == kNoLabel && !of_gangs.empty() && !of_gangs.contains(label))
    return sum;
  for (const MinimumPart& part : app.minimum) {
    if (part.label != label || (part.gang && !with_gangs)) continue;
    for (std::int64_t at = 0; at < part.count; ++at) sum += part.size;
  }
  return sum;
}

// What another application counts for on a label.
using Promise = std::function<Resources(const World::App&, LabelId)>;

bool queue_admits(const World& world, QueueId queue, LabelId label, const Resources& minimum,
                  const Promise& promise) {
  Resources sum = minimum;
  for (const World::App& other : world.apps) {
    if (is_below(world, other.spec.queue, queue)) sum += promise(other, label);
  }
  for (std::size_t type = 0; type < minimum.size(); ++type) {
    if (minimum[type] > 0 && sum[type] > queue_limit(world, queue, label, type)) return false;
  }
  return limits_of(world, queue, label).accessible;
}

bool label_admits(const World& world, const AppSpec& app, LabelId label, const Promise& promise) {
  const Resources minimum = minimum_on(world, app, label);
  if (minimum.is_zero()) return true;
  for (const QueueId queue : lineage(world, app.queue)) {
    if (!queue_admits(world, queue, label, minimum, promise)) return false;
  }
  std::set<bool> too_much;
  for (const MinimumPart& last : app.minimum) {
    if (last.gang && last.label == label && last.count > 0)
      too_much.insert(over_ceiling(world, app, label, minimum - last.size));
  }
  return too_much != std::set{true} && !is_never_lent(world, app.queue, {minimum, label});
}

bool admits(const World& world, const AppSpec& app, const Promise& promise) {
  return std::ranges::all_of(world.labels,
                             [&](const auto& label) { return label_admits(world, app, label.id, promise); });
}

std::pair<int, AppId> place_in_line(const World::App& app) { return {-app.spec.priority, app.id}; }

bool gangs_wait(const World& world, const World::App& app) {
  const auto has_started = [&](const RunningContainer& container) {
    return container.spec.app == app.id && container.spec.ask != kMasterKey;
  };
  const auto needs_room = [](const MinimumPart& part) { return part.gang && part.count > 0; };
  return std::ranges::any_of(app.spec.minimum, needs_room) &&
         std::ranges::none_of(world.containers, has_started) && could_run(world, app.spec);
}

// The newest AM of each admitted application whose gangs wait, the oldest first.
std::vector<RunningContainer> waiting_ams(const World& world) {
  std::vector<RunningContainer> ams;
  for (const World::App& app : world.apps) {
    const auto newest = std::find_if(world.containers.rbegin(), world.containers.rend(),
                                     [&](const auto& container) { return container.spec.app == app.id; });
    if (newest != world.containers.rend() && app.spec.admitted && gangs_wait(world, app))
      ams.push_back(*newest);
  }
  std::ranges::sort(ams, {}, &RunningContainer::id);
  return ams;
}

}  // namespace

void twin_admit(World& world) {
  std::map<std::pair<int, AppId>, World::App*> in_order;
  for (auto& app : world.apps) {
    if (!twin_admitted(app.spec)) in_order[place_in_line(app)] = &app;
  }
  if (in_order.empty()) return;
  std::map<AppId, bool> runs;
  for (const auto& app : world.apps) runs[app.id] = could_run(world, app.spec);
  const Promise promised = [&](const World::App& other, LabelId label) {
    const bool with_gangs = runs[other.id] && !world.came_late.contains(other.id);
    return holds_promise(other.spec) ? minimum_on(world, other.spec, label, with_gangs) : Resources{};
  };
  for (const auto& entry : in_order) {
    World::App& app = *entry.second;
    if (!runs[app.id]) continue;
    const Promise of_earlier_gangs = [&](const World::App& other, LabelId label) {
      const bool is_before = place_in_line(other) < entry.first && other.spec.runnable && runs[other.id];
      return other.spec.admitted && has_gang(other.spec) ? minimum_on(world, other.spec, label, is_before)
                                                         : Resources{};
    };
    if (admits(world, app.spec, promised)) {
      app.spec.admitted = true;
    } else if (app.id < world.newest_gone && admits(world, app.spec, of_earlier_gangs)) {
      app.spec.admitted = true;
      world.came_late.insert(app.id);
    }
  }
}

void follow_departure(World& world, const World::App& app) {
  if (holds_promise(app.spec)) world.newest_gone = std::max(world.newest_gone, app.id);
}

bool is_am_of_waiting_gang(const World& world, const Contender& who) {
  return who.ask->key == kMasterKey && !who.ask->spec.gang && gangs_wait(world, *who.app);
}

bool is_in_the_way(const World& world, const Contender& who, NodeId node) {
  if (!is_am_of_waiting_gang(world, who)) return false;
  const auto shuts_out = [&](const AppSpec& app, std::vector<RunningContainer> ams) {
    const World before = with_only(world, ams);
    ams.push_back({{}, {who.app->id, kMasterKey, node, who.ask->spec.size}});
    const World after = with_only(world, ams);
    return std::ranges::any_of(app.minimum, [&](const MinimumPart& part) {
      return !part_fits(after, part) && part_fits(before, part);
    });
  };
  // Each gang must fit beside its own AM and the later ones.
  for (std::vector<RunningContainer> ams = waiting_ams(world); !ams.empty(); ams.erase(ams.begin())) {
    if (shuts_out(app_of(world, ams.front().spec.app), ams)) return true;
  }
  return shuts_out(who.app->spec, {});
}

}  // namespace capsched::test
