#include "tests/allocator/twin_reservations.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "tests/allocator/twin_admission.hpp"
#include "tests/allocator/twin_lending.hpp"

namespace capsched::test {
namespace {

Millis span(const World& world, const Memory::Ask& ask) { return world.settings.patience * 12 << ask.lapses; }

void rest(const World& world, Millis now, Memory::Ask& ask) {
  ask.rest_until = now + span(world, ask);
  ++ask.lapses;
}

bool lacks_only_room(const World& world, const Memory& memory, const Contender& who, QueueId winner) {
  const AskSpec& ask = who.ask->spec;
  const AppSpec& app = who.app->spec;
  if (ask.gang || over_limit(world, app, ask.label) || is_never_lent(world, app.queue, ask)) return false;
  for (const QueueId queue : lineage(world, app.queue)) {
    if (!limits_of(world, queue, ask.label).accessible) return false;
    if (!is_below(world, winner, queue) && !queue_allows(world, queue, app.queue, ask)) return false;
    for (std::size_t type = 0; type < ask.size.size(); ++type) {
      if (ask.size[type] > queue_limit(world, queue, ask.label, type)) return false;
    }
  }
  const World seen = seen_by(world, memory, app);
  return !queues_allow(world, app.queue, ask) ||
         std::ranges::none_of(nodes_with_room(seen, ask),
                              [&](NodeId node) { return would_do(seen, node, ask); });
}

Resources ams_on(const World& world, NodeId node) {
  Resources sum;
  for (const auto& [id, container] : world.containers) {
    if (container.node == node && container.ask == kMasterKey) sum += container.size;
  }
  return sum;
}

std::set<std::tuple<bool, double, std::string, NodeId>> worth_reserving(const World& world, Memory& memory,
                                                                        const Contender& who) {
  const AskSpec& ask = who.ask->spec;
  const World seen = seen_by(world, memory, who.app->spec);
  std::set<std::tuple<bool, double, std::string, NodeId>> nodes;
  for (const auto& [id, node] : world.nodes) {
    if (!would_do(seen, id, ask) || seen.claimed.contains(id) ||
        !fits_in(ams_on(world, id) + ask.size, node.capacity, world.settings.calculator))
      continue;
    const Resources free = node.capacity - twin_usage(world, id) -
                           (world.stopping.contains(id) ? world.stopping.at(id) : Resources{});
    std::set<double> parts;
    for (std::size_t type = 0; type < counted(world); ++type) {
      if (ask.size[type] > 0)
        parts.insert(static_cast<double>(free[type]) / static_cast<double>(ask.size[type]));
    }
    nodes.emplace(memory.asks[who.name()].lapsed.contains(id), -*parts.begin(), node.name, id);
  }
  return nodes;
}

// Returns whether the review is over.
bool reserve_for(const World& world, Memory& memory, const Contender& who, LabelId label) {
  Memory::Ask& ask = memory.asks[who.name()];
  const std::int64_t wanted = std::min(who.ask->spec.count, ask.width);
  const auto running = std::ranges::count_if(
      world.nodes, [&](const auto& node) { return twin_usable(node.spec, who.ask->spec); });
  const auto is_full = [&] {
    const auto on_label = [&](const auto& reservation) {
      return world.nodes[index_of(reservation.first)].spec.label == label;
    };
    return std::ranges::count_if(memory.reservations, on_label) >= std::max<std::int64_t>(1, running / 10);
  };
  if (is_full()) return true;
  const auto nodes = worth_reserving(world, memory, who);
  for (const auto& entry : nodes) {
    if (is_full() || std::ssize(ask.nodes_reserved) == wanted) break;
    const NodeId node = ask.nodes_reserved.emplace_back(std::get<NodeId>(entry));
    memory.reservations[node] = {who.name(), memory.now + span(world, ask),
                                 has_room(world, node, who.ask->spec.size)};
  }
  if (nodes.empty()) rest(world, memory.now, ask);
  return !nodes.empty();
}

void end_lapsed(const World& world, Memory& memory) {
  for (const auto& [node, reservation] : std::map(memory.reservations)) {
    if (reservation.until > memory.now) continue;
    Memory::Ask& ask = memory.asks[reservation.ask];
    ask.lapsed.insert(node);
    ask.overtaken = false;
    if (ask.rest_until <= memory.now) rest(world, memory.now, ask);
    memory.end_reservation(node);
  }
}

// Whether a max, a capability or a lending limit refuses, whatever the access.
bool lacks_queue_room(World world, const Contender& who) {
  for (QueueLimits& limits : world.labels[index_of(who.ask->spec.label)].limits) limits.accessible = true;
  return !queues_allow(world, who.app->spec.queue, who.ask->spec);
}

}  // namespace

void Memory::end_reservation(NodeId node) {
  if (const auto reservation = reservations.extract(node))
    std::erase(asks[reservation.mapped().ask].nodes_reserved, node);
}

void Memory::end_reservations(const AskName& ask, std::int64_t most) {
  while (std::ssize(asks[ask].nodes_reserved) > most) end_reservation(asks[ask].nodes_reserved.back());
}

void Memory::follow_count(const AskName& ask, std::int64_t count) {
  end_reservations(ask, count);
  if (count == 0) asks.erase(ask);
}

void Memory::container_ended(NodeId node, LabelId label) {
  churned.insert(label);
  if (reservations.contains(node)) reservations[node].to_check = true;
}

bool takes_kept_room(const World& world, const Memory& memory, const Contender& who) {
  const AskSpec& ask = who.ask->spec;
  for (const QueueId queue : lineage(world, who.app->spec.queue)) {
    Resources kept = held_under(world, queue, ask.label);
    for (const auto& [node, reservation] : memory.reservations) {
      const Contender owner = find_ask(world, reservation.ask).value();
      if (owner.ask->spec.label == ask.label && is_below(world, owner.app->spec.queue, queue))
        kept += owner.ask->spec.size;
    }
    if (kept.is_zero()) continue;
    if (takes_unlent_room(world, queue, who.app->spec.queue, ask, kept)) return true;
    const Resources after = twin_usage(world, queue, ask.label) + kept + ask.size;
    for (std::size_t type = 0; type < ask.size.size(); ++type) {
      const Amount limit = queue_limit(world, queue, ask.label, type);
      if (ask.size[type] > 0 && limit < twin_total(world, ask.label)[type] && after[type] > limit)
        return true;
    }
  }
  return false;
}

std::optional<std::vector<Contender>> overtaken_among(const World& world, Memory& memory,
                                                      const std::vector<Contender>& ahead, LabelId label,
                                                      QueueId winner) {
  const bool too_soon = memory.next_review.contains(label) && memory.now < memory.next_review.at(label);
  if (world.settings.patience > 0 && !too_soon && memory.churned.erase(label) > 0) {
    memory.next_review[label] = memory.now + world.settings.patience;
    memory.winners_in_review[label] = 0;
  }
  if (!memory.winners_in_review.contains(label)) return std::nullopt;
  const unsigned winners = ++memory.winners_in_review[label];
  if (winners > 16 && !std::has_single_bit(winners)) return std::nullopt;
  std::vector<Contender> overtaken = ahead;
  std::erase_if(overtaken,
                [&](const Contender& who) { return !lacks_only_room(world, memory, who, winner); });
  return overtaken;
}

void twin_review(const World& world, Memory& memory, const std::vector<Contender>& overtaken, LabelId label) {
  if (!overtaken.empty()) memory.winners_in_review.erase(label);
  bool over = false;
  int reviewed = 0;
  for (const Contender& who : overtaken) {
    Memory::Ask& ask = memory.asks[who.name()];
    const bool has_enough = std::ssize(ask.nodes_reserved) >= std::min(who.ask->spec.count, ask.width);
    if (ask.overtaken && (has_enough || memory.now < ask.rest_until)) continue;
    if (++reviewed > 16) break;
    if (ask.overtaken && !over) over = reserve_for(world, memory, who, label);
    if (!ask.overtaken) ask.width = 1;
    ask.overtaken = true;
  }
}

std::optional<std::pair<Contender, NodeId>> next_cleared(const World& world, Memory& memory) {
  for (const auto& [node, reservation] : std::map(memory.reservations)) {
    if (!reservation.to_check) continue;
    const Contender who = find_ask(world, reservation.ask).value();
    const AppSpec& app = who.app->spec;
    const AskSpec& ask = who.ask->spec;
    if (!has_room(seen_by(world, memory, app), node, ask.size)) {
      memory.reservations[node] = {reservation.ask, memory.now + span(world, memory.asks[reservation.ask])};
      continue;
    }
    if (lacks_queue_room(world, who)) continue;
    memory.end_reservation(node);
    if (!app.runnable || !twin_admitted(app) || memory.resting.contains(reservation.ask) ||
        !would_do(seen_by(world, memory, app), node, ask) || !queues_allow(world, app.queue, ask) ||
        over_limit(world, app, ask.label))
      continue;
    ++memory.asks[reservation.ask].width;
    if (!is_in_the_way(world, who, node)) return std::pair(who, node);
  }
  end_lapsed(world, memory);
  return std::nullopt;
}

}  // namespace capsched::test
