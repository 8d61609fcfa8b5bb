#include "tests/allocator/twin_holds.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "tests/allocator/topology_model.hpp"
#include "tests/allocator/twin_admission.hpp"

namespace capsched::test {
namespace {

void require(bool holds, const std::string& rule) {
  if (!holds) throw std::logic_error("the allocator has broken this rule: " + rule);
}

Contender holder(const World& world, const World::Hold& hold) {
  const std::optional<Contender> who = find_ask(world, name_of(hold.app, hold.ask));
  if (!who) throw std::logic_error("a hold has outlived its ask");
  return *who;
}

const World::Hold* known_hold(const World& world, AppId app, AskKey ask) {
  const auto found =
      std::ranges::find_if(world.holds, [&](const auto& hold) { return hold.app == app && hold.ask == ask; });
  return found == world.holds.end() ? nullptr : &*found;
}

bool may_ask(const Memory& memory, const Contender& who) {
  return who.app->spec.runnable && twin_admitted(who.app->spec) && who.ask->spec.count > 0 &&
         !memory.forming.contains(who.name());
}

// Whether the gang could start if it had nothing but the held room.
bool is_in_allowed_domain(World world, const GangHold& hold, const Contender& who) {
  std::erase_if(world.containers, [&](const RunningContainer& container) {
    return name_of(container.spec.app, container.spec.ask) != who.name();
  });
  world.stopping.clear();
  for (auto& [id, node] : world.nodes) node.capacity = twin_usage(world, id);
  for (const NodeId node : hold.nodes) world.nodes[index_of(node)].spec.capacity += who.ask->spec.size;
  return model_fits(world, hold.app, *who.ask, std::ssize(hold.nodes));
}

void judge_plan(const World& world, const Memory& memory, const World::Hold& hold) {
  const Contender who = holder(world, hold);
  const AskSpec& ask = who.ask->spec;
  require(world.settings.patience > 0 && hold.until > memory.now, "a hold has patience, and time to drain");
  require(may_ask(memory, who) && hold.containers == batch_of(world, who), "a hold is for the next proposal");
  require(is_in_allowed_domain(world, hold, who), "a hold lies in a domain that its gang may use");
  World idle = seen_by(world, {}, who.app->spec);
  idle.containers.clear();
  idle.stopping.clear();
  for (const NodeId node : hold.nodes) {
    require(would_do(idle, node, ask), "a hold's nodes are usable");
    require(has_room(idle, node, {}), "no more is held than a node has");
  }
}

// Call it when the hold is the last of the world's.
void judge_bound(const World& world, const World::Hold& hold) {
  const LabelId label = holder(world, hold).ask->spec.label;
  double share = 0;
  int count = 0;
  for (const World::Hold& each : world.holds) {
    const AskSpec& ask = holder(world, each).ask->spec;
    if (ask.label != label) continue;
    share += shares(world, ask.size, twin_total(world, label)).front() * static_cast<double>(each.containers);
    ++count;
  }
  require(count == 1 || share * 10 <= 1, "several holds stay within a tenth of their label");
}

World::Hold planned(const World& world, const GangHold& told) {
  World::Hold hold{told, std::ssize(told.nodes)};
  for (const auto& [id, container] : world.containers) {
    if (container.ask == kMasterKey && container.app != told.app) hold.with_ams.insert(container.app);
  }
  return hold;
}

// Its own nodes first, then the others by their ids.
std::vector<NodeId> first_fit(World seen, const World::Hold& hold, const Contender& who, std::int64_t count) {
  const AskSpec& ask = who.ask->spec;
  std::vector<NodeId> order = hold.nodes;
  for (const auto& node : seen.nodes) order.push_back(node.id);
  std::vector<NodeId> nodes;
  for (const NodeId node : order) {
    while (std::ssize(nodes) < count && would_do(seen, node, ask) && has_room(seen, node, ask.size)) {
      nodes.push_back(node);
      seen.claimed[node] += ask.size;
    }
  }
  return std::ssize(nodes) == count ? nodes : std::vector<NodeId>{};
}

bool limits_allow(const World& world, const Contender& who) {
  const AppSpec& app = who.app->spec;
  const AskSpec& ask = who.ask->spec;
  return queues_allow(world, app.queue, ask) &&
         !over_ceiling(world, app, ask.label, user_usage(world, app, ask.label));
}

std::vector<NodeId> try_held(const World& before, const Memory& memory, const World::Hold& hold) {
  const Contender who = holder(before, hold);
  const AskSpec& ask = who.ask->spec;
  if (!may_ask(memory, who) || memory.resting.contains(who.name())) return {};
  World world = seen_by(before, memory, who.app->spec);
  for (const NodeId node : hold.nodes) world.claimed[node] -= ask.size;
  const std::int64_t count = batch_of(world, who);
  std::vector<NodeId> nodes =
      is_tiered(ask) ? model_nodes(world, hold.app, *who.ask, count) : first_fit(world, hold, who, count);
  for (const NodeId node : nodes) {
    if (!limits_allow(world, who) || is_in_the_way(before, who, node)) return {};
    world.containers.push_back({{}, {hold.app, hold.ask, node, ask.size}});
  }
  return nodes;
}

// A forecast is the allocator's own, so each ground is tested as far as it can be without one.
std::optional<Feat> ground_to_fill(const World& world, const Memory& memory, const World::Hold& hold,
                                   const Contender& who) {
  const Contender gang = holder(world, hold);
  if (gang.ask->spec.label != who.ask->spec.label || who.ask->key == kMasterKey ||
      known_hold(world, who.app->id, who.ask->key) != nullptr)
    return std::nullopt;
  if (hold.with_ams.contains(who.app->id)) return Feat::kBackfillWithAm;
  if (over_limit(world, who.app->spec, who.ask->spec.label)) return std::nullopt;
  const auto lifetime = memory.last_lifetimes.find(who.name());
  if (lifetime != memory.last_lifetimes.end() && memory.now + 2 * lifetime->second <= hold.until)
    return Feat::kBackfillInTime;
  if (memory.preempts && gang.app->spec.queue != who.app->spec.queue) return Feat::kBackfillToTakeBack;
  return std::nullopt;
}

bool is_stalled(const World& world, const Contender& who) {
  const QueueId leaf = who.app->spec.queue;
  const auto is_work = [&](const RunningContainer& container) {
    return container.spec.ask != kMasterKey && app_of(world, container.spec.app).queue == leaf &&
           world.nodes[index_of(container.spec.node)].spec.label == who.ask->spec.label;
  };
  return world.settings.patience > 0 && over_limit(world, who.app->spec, who.ask->spec.label) &&
         std::ranges::none_of(world.containers, is_work);
}

}  // namespace

void follow_lost_holds(World& world, std::span<const GangHold> holds) {
  std::vector<World::Hold> left;
  for (const GangHold& told : holds) {
    const World::Hold* known = known_hold(world, told.app, told.ask);
    if (known == nullptr) throw std::logic_error("a hold has begun between decisions");
    require(
        std::ranges::all_of(told.nodes, [&](NodeId id) { return std::ranges::count(known->nodes, id) > 0; }),
        "a hold gains no node between decisions");
    left.emplace_back(*known).nodes = told.nodes;
  }
  world.holds = std::move(left);
}

void follow_planned_holds(World& world, Memory& memory, std::span<const GangHold> holds) {
  if (holds.empty()) return world.holds.clear();
  const World before = world;
  world.holds.clear();
  for (const GangHold& told : holds) {
    const World::Hold* known = known_hold(before, told.app, told.ask);
    const bool is_kept = known != nullptr && known->until == told.until && known->nodes == told.nodes;
    const World::Hold& hold = world.holds.emplace_back(is_kept ? *known : planned(world, told));
    require(hold.until > memory.now, "a hold that has run out is planned anew or let go");
    if (!is_kept) judge_plan(world, memory, hold);
    if (known == nullptr) judge_bound(world, hold);
    if (known != nullptr && !is_kept) memory.feats.insert(Feat::kHoldPlannedAnew);
    for (const NodeId node : hold.nodes) memory.end_reservation(node);
  }
}

bool takes_held_user_room(const World& world, const Contender& who) {
  const AppSpec& app = who.app->spec;
  const AskSpec& ask = who.ask->spec;
  Resources held;
  std::optional<Resources> crossing;  // any of the gangs may be the last to start
  for (const World::Hold& hold : world.holds) {
    const Contender gang = holder(world, hold);
    const AskSpec& other = gang.ask->spec;
    if (gang.app->spec.queue != app.queue || gang.app->spec.user != app.user || other.label != ask.label)
      continue;
    for (std::int64_t at = 0; at < hold.containers; ++at) held += other.size;
    Resources least = crossing.value_or(other.size);
    for (std::size_t type = 0; type < least.size(); ++type)
      least.set(type, std::min(least[type], other.size[type]));
    crossing = least;
  }
  return crossing &&
         over_ceiling(world, app, ask.label, user_usage(world, app, ask.label) + ask.size + held - *crossing);
}

std::optional<std::pair<Contender, std::vector<NodeId>>> next_held(const World& world, Memory& memory) {
  while (memory.next_hold < world.holds.size()) {
    const World::Hold& hold = world.holds[memory.next_hold++];
    if (std::vector<NodeId> nodes = try_held(world, memory, hold); !nodes.empty())
      return std::pair(holder(world, hold), std::move(nodes));
  }
  return std::nullopt;
}

Feat ground_out_of_turn(const World& world, const Memory& memory, const Contender& who, NodeId node) {
  const AskSpec& ask = who.ask->spec;
  require(!ask.gang && may_ask(memory, who) && !memory.resting.contains(who.name()),
          "only a waiting ordinary ask goes out of turn");
  require(limits_allow(world, who), "nothing passes a queue's limit, or the highest user limit");
  World seen = seen_by(world, memory, who.app->spec);
  const bool is_open = has_room(seen, node, ask.size);
  seen.claimed = memory.claimed;
  require(would_do(seen, node, ask) && has_room(seen, node, ask.size), "a container has a node with room");
  if (is_open && is_stalled(world, who)) return Feat::kStallEnded;
  std::optional<Feat> ground;
  for (const World::Hold& hold : world.holds) {
    const bool is_here = std::ranges::count(hold.nodes, node) > 0;
    const std::optional<Feat> own = ground_to_fill(world, memory, hold, who);
    require(own || is_open || !is_here, "every hold on a node allows what fills it");
    if (own && (is_here || own == Feat::kBackfillWithAm)) ground = own;
  }
  if (!ground) throw std::logic_error("the allocator has served an ask out of turn");
  return *ground;
}

}  // namespace capsched::test
