#include "tests/allocator/twin.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "tests/allocator/topology_model.hpp"
#include "tests/allocator/twin_admission.hpp"
#include "tests/allocator/twin_claims.hpp"
#include "tests/allocator/twin_holds.hpp"
#include "tests/allocator/twin_lending.hpp"
#include "tests/allocator/twin_reservations.hpp"

namespace capsched::test {
namespace {

double node_count(const World& world) {
  return static_cast<double>(std::ranges::count_if(
      world.nodes, [&](const auto& node) { return node.spec.state != NodeState::kUnhealthy; }));
}

bool has_missed(const World& world, Memory& memory, const Contender& who, double heartbeats) {
  const Memory::Ask& past = memory.asks[who.name()];
  const Millis time = memory.now - past.missed_at.value_or(memory.now);
  const std::int64_t turns = past.missed_at ? memory.turns[who.ask->spec.label] - past.missed_turn : 0;
  const double misses = std::clamp(heartbeats, 0.0, node_count(world));
  const double nodes = node_count(world);
  return static_cast<double>(turns) >= misses ||
         static_cast<double>(time) >=
             std::ceil(misses * static_cast<double>(world.locality_delay.heartbeat) / nodes);
}

// The best of these nodes that the ask has waited long enough for. Without one, its wait begins.
std::optional<NodeId> preferred_node(const World& world, Memory& memory, const Contender& who,
                                     const std::vector<NodeId>& nodes) {
  std::optional<Millis>& missed_at = memory.asks[who.name()].missed_at;
  const AskSpec& ask = who.ask->spec;
  if (!missed_at) memory.asks[who.name()].missed_turn = memory.turns[ask.label];
  for (const Locality locality : {Locality::kNode, Locality::kRack, Locality::kAnywhere}) {
    if (!has_missed_enough(world, memory, who, locality)) continue;
    for (const NodeId node : nodes) {
      if (twin_match(ask, world.nodes[index_of(node)].spec) == locality) return node;
    }
  }
  if (!nodes.empty() && !missed_at) missed_at = memory.now;
  return std::nullopt;
}

// The AM of a waiting gang leaves that node only to get out of a gang's way, for any that `relax` allows.
std::optional<NodeId> node_for(const World& world, Memory& memory, const Contender& who, const World& seen,
                               const AskSpec& ask) {
  const std::vector<NodeId> nodes = nodes_with_room(seen, ask);
  const std::optional<NodeId> first = preferred_node(world, memory, who, nodes);
  if (!first || !is_in_the_way(world, who, *first)) return first;
  for (const NodeId node : nodes) {
    if (!would_do(seen, node, ask) || is_in_the_way(world, who, node)) continue;
    memory.feats.insert(Feat::kAmMoved);
    return node;
  }
  return std::nullopt;
}

std::vector<NodeId> try_borrowing(const World& world, Memory& memory, const Contender& who, LabelId lender) {
  const AppSpec& app = who.app->spec;
  AskSpec ask = who.ask->spec;
  if (ask.label != kNoLabel || ask.gang) return {};
  if (who.ask->key == kMasterKey && !world.settings.masters_borrow) return {};
  ask.label = lender;
  if (nodes_with_room(world, ask).empty() || over_limit(world, app, lender, true) ||
      borrows_unlent_room(world, app.queue, ask))
    return {};
  for (const QueueId queue : lineage(world, app.queue)) {
    for (const LabelId label : {kNoLabel, lender}) {
      const Resources after = label == lender ? twin_usage(world, queue, lender) + ask.size : ask.size;
      for (const auto& [type, most] : limits_of(world, queue, label).capability) {
        if (ask.size[type] > 0 && after[type] > most) return {};
      }
    }
  }
  const std::optional<NodeId> node = node_for(world, memory, who, seen_by(world, memory, app), ask);
  return node ? std::vector{*node} : std::vector<NodeId>{};
}

double app_order(const World& world, const World::App& app) {
  const AppOrder order = world.queues[index_of(app.spec.queue)].order;
  if (order == AppOrder::kFifo) return -app.spec.priority;
  Amount memory = 0;
  for (const auto& [id, container] : world.containers)
    memory += container.app == app.id ? container.size[kMemory] : 0;
  if (order == AppOrder::kFair || memory == 0) return static_cast<double>(memory);
  Amount demand = memory;
  for (const auto& ask : app.asks) demand += ask.spec.size[kMemory] * ask.spec.count;
  return static_cast<double>(memory) / (std::log1p(static_cast<double>(demand)) / std::log(2));
}

// Each ask with the label where it competes: its own or, if `borrowing`, each non-exclusive one.
std::vector<std::pair<Contender, LabelId>> line_up(const World& world, const Memory& memory, bool borrowing) {
  std::map<std::pair<QueueId, LabelId>, std::vector<double>> orders;
  std::map<std::tuple<std::vector<double>, double, AskName>, std::pair<Contender, LabelId>> in_order;
  for (const auto& app : world.apps) {
    for (const auto& ask : app.asks) {
      const Contender who{&app, &ask};
      if (!app.spec.runnable || !twin_admitted(app.spec) || ask.spec.count == 0 ||
          memory.resting.contains(who.name()))
        continue;
      for (const LabelId label : borrowing ? world.non_exclusive : std::set{ask.spec.label}) {
        std::vector<double>& order = orders[{app.spec.queue, label}];
        if (order.empty()) order = queue_order(world, app.spec.queue, label);
        in_order[{order, app_order(world, app), who.name()}] = {who, label};
      }
    }
  }
  std::vector<std::pair<Contender, LabelId>> line;
  line.reserve(in_order.size());
  for (const auto& entry : in_order) line.push_back(entry.second);
  return line;
}

bool rack_restarts(const World& world, Memory& memory, const Contender& who, const NodeSpec& taken) {
  if (!world.locality_delay.rack_resets) return false;
  if (!who.ask->spec.prefer.value_or(Preferences{}).relax ||
      !has_missed_enough(world, memory, who, Locality::kAnywhere))
    return true;
  std::int64_t in_rack = 0;
  std::int64_t all = 0;
  for (const auto& [id, node] : world.nodes) {
    all += node.state == NodeState::kUnhealthy ? 0 : 1;
    in_rack += node.state != NodeState::kUnhealthy && node.rack == taken.rack ? 1 : 0;
  }
  return ++memory.asks[who.name()].run * in_rack >= all;
}

std::int64_t running_of(const World& world, const Contender& who) {
  return std::ranges::count_if(world.containers, [&](const RunningContainer& container) {
    return name_of(container.spec.app, container.spec.ask) == who.name();
  });
}

Decision decision_for(const World& world, Memory& memory, const Contender& who, std::vector<NodeId> nodes) {
  const NodeSpec& node = world.nodes[index_of(nodes.front())].spec;
  const Locality locality = twin_match(who.ask->spec, node).value_or(Locality::kAnywhere);
  if (locality == Locality::kNode ||
      (locality == Locality::kRack && rack_restarts(world, memory, who, node))) {
    memory.asks[who.name()].end_wait();
  }
  --memory.room_in_batch;
  if (running_of(world, who) < who.ask->spec.gang.value_or(GangSpec{}).min) memory.forming.insert(who.name());
  return {who.app->id, who.ask->key, std::move(nodes), locality, node.label != who.ask->spec.label};
}

Decision past_share(World world, Memory& memory, const Contender& who, const std::vector<NodeId>& nodes) {
  Decision decision = decision_for(world, memory, who, nodes);
  for (const NodeId node : nodes) {
    decision.passes_user_share |= over_limit(world, who.app->spec, who.ask->spec.label);
    world.containers.push_back({{}, {who.app->id, who.ask->key, node, who.ask->spec.size}});
  }
  if (decision.passes_user_share) memory.feats.insert(Feat::kSharePassed);
  return decision;
}

std::optional<Decision> next_in_line(const World& world, Memory& memory) {
  std::map<LabelId, std::vector<Contender>> passed;
  for (const bool borrowing : {false, true}) {
    for (const auto& [who, label] : line_up(world, memory, borrowing)) {
      std::vector<NodeId> nodes =
          borrowing ? try_borrowing(world, memory, who, label) : try_ask(world, memory, who);
      if (nodes.empty()) {
        if (!borrowing) passed[label].push_back(who);
        continue;
      }
      Decision decision = decision_for(world, memory, who, std::move(nodes));
      decision.overtaken =
          overtaken_among(world, memory, passed[label], label, borrowing ? kRootQueue : who.app->spec.queue);
      memory.asks[who.name()].overtaken = false;
      if (!world.holds.empty()) memory.feats.insert(Feat::kTurnBesideHold);
      ++memory.turns[who.ask->spec.label];
      return decision;
    }
  }
  return std::nullopt;
}

}  // namespace

void Memory::begin_decision(Millis time, std::size_t most, bool has_news) {
  now = time;
  room_in_batch = most;
  reservations_served = false;
  next_hold = 0;
  is_out_of_turn = false;
  forming.clear();
  if (has_news && std::exchange(claims_ready, false)) next_claim = 0;
}

std::optional<Decision> twin_decide(const World& world, Memory& memory) {
  if (memory.is_out_of_turn) return std::nullopt;
  if (std::optional<Memory::Claim> claim = next_claim(world, memory)) {
    Decision decision = decision_for(world, memory, find_ask(world, claim->ask).value(), claim->nodes);
    decision.claim = std::move(claim);
    return decision;
  }
  if (const auto held = next_held(world, memory)) {
    memory.feats.insert(held->first.ask->spec.gang ? Feat::kHeldGangStarted : Feat::kHeldAskStarted);
    return past_share(world, memory, held->first, held->second);
  }
  if (!memory.reservations_served) {
    if (const auto cleared = next_cleared(world, memory))
      return decision_for(world, memory, cleared->first, {cleared->second});
    memory.reservations_served = true;
  }
  return next_in_line(world, memory);
}

Decision twin_allow(const World& world, Memory& memory, const Contender& who, NodeId node) {
  memory.is_out_of_turn = true;
  memory.feats.insert(ground_out_of_turn(world, memory, who, node));
  return past_share(world, memory, who, {node});
}

void twin_end_decision(const World& world, Memory& memory) {
  // Only a full batch may leave a claim that could start.
  if (next_claim(world, memory)) throw std::logic_error("the allocator has missed a claim");
}

std::optional<Contender> find_ask(const World& world, const AskName& name) {
  for (const World::App& app : world.apps) {
    for (const World::Ask& ask : app.asks) {
      if (name_of(app.id, ask.key) == name) return Contender{&app, &ask};
    }
  }
  return std::nullopt;
}

std::int64_t batch_of(const World& world, const Contender& who) {
  const AskSpec& ask = who.ask->spec;
  return std::clamp<std::int64_t>(ask.gang.value_or(GangSpec{}).min - running_of(world, who), 1, ask.count);
}

std::vector<NodeId> try_ask(const World& before, Memory& memory, const Contender& who) {
  const World::App& app = *who.app;
  const World::Ask& ask = *who.ask;
  if (nodes_with_room(before, ask.spec).empty()) return {};
  World world = seen_by(before, memory, app.spec);
  const std::int64_t count = batch_of(world, who);
  const bool tiered = is_tiered(ask.spec);
  const std::vector<NodeId> plan = tiered ? model_nodes(world, app.id, ask, count) : std::vector<NodeId>{};
  if (tiered && plan.empty()) return {};
  std::vector<NodeId> nodes;
  while (std::ssize(nodes) < count) {
    if (!queues_allow(world, app.spec.queue, ask.spec) || takes_kept_room(world, memory, who) ||
        takes_held_user_room(world, who) || over_limit(world, app.spec, ask.spec.label))
      return {};
    const std::optional<NodeId> node =
        tiered ? plan[nodes.size()] : node_for(before, memory, who, world, ask.spec);
    if (!node) return {};
    nodes.push_back(*node);
    world.containers.push_back({{}, {app.id, ask.key, *node, ask.spec.size}});
  }
  return nodes;
}

bool has_missed_enough(const World& world, Memory& memory, const Contender& who, Locality locality) {
  const AskSpec& ask = who.ask->spec;
  const LocalityDelay& delay = world.locality_delay;
  const Preferences prefer = ask.prefer.value_or(Preferences{});
  const double nodes = node_count(world);
  double places = 0;
  for (const auto& [name, count] : prefer.nodes) places += count > 0 ? 1 : 0;
  for (const auto& [name, rack] : prefer.racks) places += rack.count > 0 ? 1 : 0;
  if (locality == Locality::kNode || places == 0) return true;
  double misses = delay.rack_additional >= 0
                      ? delay.node + delay.rack_additional
                      : std::floor(static_cast<double>(ask.count) * std::min(places, nodes) / nodes);
  if (locality == Locality::kRack) misses = prefer.relax ? std::min<double>(misses, delay.node) : delay.node;
  return has_missed(world, memory, who, misses);
}

bool is_tiered(const AskSpec& ask) {
  return ask.gang && (ask.gang->mode != TopologyMode::kNone || ask.gang->subgroup_size > 0);
}

bool would_do(const World& seen, NodeId id, const AskSpec& ask) {
  const NodeSpec& node = seen.nodes[index_of(id)].spec;
  return twin_usable(node, ask) && twin_match(ask, node);
}

bool wants_custom_resource(const AskSpec& ask) {
  bool custom = false;
  for (std::size_t type = kVcores + 1; type < ask.size.size(); ++type) custom |= ask.size[type] > 0;
  return custom;
}

std::optional<Locality> twin_match(const AskSpec& ask, const NodeSpec& node) {
  Preferences prefer = ask.prefer.value_or(Preferences{});
  const RackPreference rack = prefer.racks[node.rack];
  if (rack.count > 0 && prefer.nodes[node.name] > 0) return Locality::kNode;
  if (!(rack.count > 0 ? rack.relax : prefer.relax)) return std::nullopt;
  return rack.count > 0 ? Locality::kRack : Locality::kAnywhere;
}

World seen_by(World world, const Memory& memory, const AppSpec& app) {
  world.claimed = memory.claimed;
  for (const World::Hold& hold : world.holds) {
    const std::optional<Contender> gang = find_ask(world, name_of(hold.app, hold.ask));
    for (const NodeId node : hold.nodes) world.claimed[node] += gang ? gang->ask->spec.size : Resources{};
  }
  for (auto& [id, node] : world.nodes) {
    // A silent node takes no containers, and still adds to the total.
    const bool barred = memory.reservations.contains(id) || app.blacklist.contains(node.name) ||
                        app.blacklist.contains(node.rack);
    if (barred && node.state == NodeState::kRunning) node.state = NodeState::kSilent;
  }
  return world;
}

std::vector<NodeId> nodes_with_room(const World& world, const AskSpec& ask) {
  const bool packs = wants_custom_resource(ask) || has_lending_limit(world, ask.label);
  std::set<std::tuple<double, std::string, NodeId>> fitting;
  for (const auto& [id, node] : world.nodes) {
    if (!twin_usable(node, ask) || !has_room(world, id, ask.size)) continue;
    const Resources used = twin_usage(world, id);
    double sum = 0;
    int terms = 0;
    for (std::size_t type = 0; type < counted(world); ++type) {
      if (node.capacity[type] == 0) continue;
      sum += static_cast<double>(used[type]) / static_cast<double>(node.capacity[type]);
      ++terms;
    }
    fitting.emplace((packs ? -sum : sum) / terms, node.name, id);
  }
  std::vector<NodeId> nodes;
  nodes.reserve(fitting.size());
  for (const auto& entry : fitting) nodes.push_back(std::get<NodeId>(entry));
  return nodes;
}

}  // namespace capsched::test
