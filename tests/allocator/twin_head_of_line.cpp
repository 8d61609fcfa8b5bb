#include "tests/allocator/twin_head_of_line.hpp"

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

}  // namespace

bool Obstacles::lets_through(const Contender& who) {
  const AppSpec& app = who.app->spec;
  const AskSpec& ask = who.ask->spec;
  const std::optional<Resources> room =
      stalled_ || stopped_.contains(app.queue) ? std::nullopt : room_of(app.queue);
  if (!room || !capabilities_allow(*world_, who)) return false;
  if (fits_in(ask.size, *room, world_->settings.calculator)) return true;
  if (ask.gang || memory_->is_delayed(who.name()) || memory_->reservations_of(who.name()) > 0 ||
      larger_than_all_nodes(*world_, ask) ||
      (over_limit(*world_, app, label_) && over_limit(*world_, app, label_, false, kNoLabel)))
    return false;
  stop(app.queue, *room);
  return false;
}

void Obstacles::note_failure(const Contender& who) {
  const AskSpec& ask = who.ask->spec;
  stalled_ = !ask.gang && !memory_->is_delayed(who.name()) &&
             !queues_allow(*world_, who.app->spec.queue, ask) &&
             !over_limit(*world_, who.app->spec, label_) &&
             !nodes_with_room(seen_by(*world_, *memory_, who.app->spec), ask).empty();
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
