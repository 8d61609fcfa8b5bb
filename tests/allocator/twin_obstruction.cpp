#include "tests/allocator/twin_obstruction.hpp"

#include <algorithm>

namespace capsched::test {
namespace {

bool capabilities_allow(const World& world, const Contender& who) {
  return std::ranges::all_of(lineage(world, who.app->spec.queue),
                             [&](QueueId queue) { return capability_allows(world, queue, who.ask->spec); });
}

bool larger_than_all_nodes(const World& world, const AskSpec& ask) {
  for (std::size_t type = 0; type < counted(world); ++type) {
    const auto is_smaller = [&](const auto& node) { return node.spec.capacity[type] < ask.size[type]; };
    if (std::ranges::all_of(world.nodes, is_smaller)) return true;
  }
  return false;
}

// Reserves one container after another, until the label's room is used up and the ask still wants more.
bool reserves_all(const World& before, const Contender& who) {
  const AskSpec& ask = who.ask->spec;
  const Calculator calculator = before.settings.calculator;
  if (ask.gang || !nodes_with_room(before, ask).empty() || over_limit(before, who.app->spec, ask.label))
    return false;
  std::optional<NodeId> any;
  for (const auto& [id, node] : before.nodes) {
    if (node.label != ask.label) continue;
    if (!fits_in(ask.size, node.capacity, calculator)) return false;
    if (node.state != NodeState::kDecommissioning) any = id;
  }
  if (!any) return false;
  Resources room = limits_of(before, kRootQueue, ask.label).max - twin_usage(before, kRootQueue, ask.label);
  if (!fits_in(ask.size, room, calculator)) return false;
  World world = before;
  for (std::int64_t reserved = 1; reserved < ask.count; ++reserved) {
    room = room - ask.size;
    if (!fits_in(ask.size, room, calculator)) return !over_limit(world, who.app->spec, ask.label);
    world.containers.push_back({{}, {who.app->id, who.ask->key, *any, ask.size}});
  }
  return false;
}

}  // namespace

bool Obstacles::lets_through(const Contender& who) {
  const AppSpec& app = who.app->spec;
  const AskSpec& ask = who.ask->spec;
  const std::optional<Resources> room =
      stalled_ || stopped_.contains(app.queue) ? std::nullopt : room_of(app.queue);
  if (!room || !capabilities_allow(*world_, who)) return false;
  if (fits_in(ask.size, *room, world_->settings.calculator)) return true;
  if (ask.gang || larger_than_all_nodes(*world_, ask) ||
      (over_limit(*world_, app, label_) && over_limit(*world_, app, label_, false, kNoLabel)))
    return false;
  stop(app.queue, *room);
  return false;
}

void Obstacles::note_failure(const Contender& who) {
  const AskSpec& ask = who.ask->spec;
  stalled_ = !ask.gang && !queues_allow(*world_, who.app->spec.queue, ask) &&
             !over_limit(*world_, who.app->spec, label_) && !nodes_with_room(*world_, ask).empty();
  const Resources room = room_of(who.app->spec.queue).value_or(Resources{});
  if (reserves_all(*world_, who)) stop(who.app->spec.queue, room);
}

void Obstacles::stop(QueueId leaf, const Resources& room) {
  stopped_.insert(leaf);
  for (const QueueId queue : lineage(*world_, leaf)) {
    for (std::size_t type = 0; type < counted(*world_); ++type)
      kept_[queue].set(type, kept_[queue][type] + std::max<Amount>(0, room[type]));
  }
}

bool Obstacles::less(const Resources& a, const Resources& b) const {
  Resources cluster;
  for (const auto& label : world_->labels) cluster += twin_total(*world_, label.id);
  return shares(*world_, a, cluster) < shares(*world_, b, cluster);
}

std::optional<Resources> Obstacles::room_of(QueueId leaf) {
  Resources room = limits_of(*world_, kRootQueue, label_).max - twin_usage(*world_, kRootQueue, label_);
  Resources kept_above = kept_[kRootQueue];
  for (const QueueId queue : lineage(*world_, leaf)) {
    const QueueLimits& limits = limits_of(*world_, queue, label_);
    const Resources used = twin_usage(*world_, queue, label_);
    const Resources inherited = room - (kept_above - kept_[queue]) + used;
    const Resources limit = less(inherited, limits.max) ? inherited : limits.max;
    if (!limits.accessible || !less(used, limit)) return std::nullopt;
    room = limit - used;
    kept_above = kept_[queue];
  }
  return room;
}

}  // namespace capsched::test
