#include "tests/allocator/twin_claims.hpp"

#include <algorithm>
#include <utility>

namespace capsched::test {
namespace {

std::vector<NodeId> running_on(const World& world, const AskName& ask) {
  std::vector<NodeId> nodes;
  for (const auto& [id, container] : world.containers) {
    if (name_of(container.app, container.ask) == ask) nodes.push_back(container.node);
  }
  return nodes;
}

// What the choice of a gang's nodes rests on; nothing unless it follows the topology.
std::vector<std::int64_t> ground_of(const World& world, const Memory& memory, const Contender& who) {
  const GangSpec gang = who.ask->spec.gang.value_or(GangSpec{});
  if (gang.mode == TopologyMode::kNone && gang.subgroup_size == 0) return {};
  std::vector<std::int64_t> ground{static_cast<std::int64_t>(gang.mode), gang.tier, gang.subgroup_size,
                                   gang.subgroup_tier, memory.topologies};
  for (const NodeId node : running_on(world, who.name())) ground.push_back(static_cast<std::int64_t>(node));
  return ground;
}

// Its ask, if that one's next proposal could still be these nodes, given room.
std::optional<Contender> wanting(const World& world, const Memory& memory, const Memory::Claim& claim) {
  const std::optional<Contender> who = find_ask(world, claim.ask);
  if (!who || !who->app->spec.runnable || !twin_admitted(who->app->spec)) return std::nullopt;
  const AskSpec& ask = who->ask->spec;
  if (ask.count == 0 || memory.forming.contains(claim.ask) ||
      batch_of(world, *who) != std::ssize(claim.nodes))
    return std::nullopt;
  const World seen = seen_by(world, {}, who->app->spec);
  const auto is_usable = [&](NodeId id) {
    const NodeSpec& node = seen.nodes[index_of(id)].spec;
    return twin_usable(node, ask) && twin_match(ask, node);
  };
  const auto has_access = [&](QueueId queue) { return limits_of(world, queue, ask.label).accessible; };
  const std::vector<std::int64_t> ground = ground_of(world, memory, *who);
  const bool wants = std::ranges::all_of(claim.nodes, is_usable) &&
                     std::ranges::all_of(lineage(world, who->app->spec.queue), has_access) &&
                     (ground.empty() || ground == claim.ground);
  return wants ? who : std::nullopt;
}

bool may_start(World world, const Memory::Claim& claim, const Contender& who) {
  const AskSpec& ask = who.ask->spec;
  for (const NodeId node : claim.nodes) {
    if (!has_room(world, node, ask.size) || !queues_allow(world, who.app->spec.queue, ask) ||
        (!claim.cleared && over_limit(world, who.app->spec, ask.label)))
      return false;
    world.containers.push_back({{}, {who.app->id, who.ask->key, node, ask.size}});
  }
  return true;
}

void keep_room(const World& world, Memory& memory, const Memory::Claim& claim) {
  const std::optional<Contender> who = wanting(world, memory, claim);
  if (!who) return;
  for (const NodeId node : claim.nodes) memory.claimed[node] += who->ask->spec.size;
}

// Claims come before reservations.
void keep_all_room(const World& world, Memory& memory) {
  memory.claimed.clear();
  for (const Memory::Claim& claim : memory.claims) keep_room(world, memory, claim);
  for (const auto& [node, room] : memory.claimed) memory.end_reservation(node);
}

}  // namespace

void follow_round(const World& world, Memory& memory, const PreemptionRound& round) {
  memory.claims.clear();
  memory.preempts = true;
  bool cleared = true;
  for (const HeldPlacement& held : round.held) {
    const AskName ask = name_of(held.app, held.ask);
    cleared &= held.victims == 0;
    memory.claims_ready |= held.victims == 0;
    memory.claims.push_back(
        {ask, held.nodes, held.victims > 0, cleared, ground_of(world, memory, find_ask(world, ask).value())});
  }
  keep_all_room(world, memory);
}

std::optional<Memory::Claim> next_claim(const World& world, Memory& memory) {
  if (!memory.next_claim) return std::nullopt;
  for (std::size_t& at = *memory.next_claim; at < memory.claims.size(); ++at) {
    const auto claim = memory.claims.begin() + static_cast<std::ptrdiff_t>(at);
    const std::optional<Contender> who = claim->evicting ? std::nullopt : wanting(world, memory, *claim);
    if (!who) continue;
    if (memory.room_in_batch == 0 || memory.resting.contains(claim->ask)) {
      memory.claims_ready = true;
    } else if (may_start(world, *claim, *who)) {
      Memory::Claim started = std::move(*claim);
      memory.claims.erase(claim);
      return started;
    }
  }
  memory.next_claim.reset();
  keep_all_room(world, memory);
  return std::nullopt;
}

void reopen_claim(const World& world, Memory& memory, Memory::Claim claim) {
  keep_room(world, memory, claim);
  memory.claims.insert(memory.claims.begin(), std::move(claim));
  memory.claims_ready = true;
}

}  // namespace capsched::test
