#include "tests/allocator/twin_lending.hpp"

#include <algorithm>

namespace capsched::test {
namespace {

// What the queue's descendants keep free, once `leaf` uses `more` as well.
Amount kept_below(const World& world, QueueId queue, LabelId label, std::size_t type, QueueId leaf,
                  Amount more) {
  Amount sum = 0;
  for (std::size_t at = 1; at < world.queues.size(); ++at) {
    if (world.queues[at].parent != queue) continue;
    const auto child = id_at<QueueId>(at);
    Amount unused = limits_of(world, child, label).unlent[type];
    if (unused > 0)
      unused -= twin_usage(world, child, label)[type] + (is_below(world, leaf, child) ? more : 0);
    sum += std::max(unused, kept_below(world, child, label, type, leaf, more));
  }
  return sum;
}

// A container that only fills kept room costs the queue nothing.
bool overfills(const World& world, QueueId queue, QueueId leaf, const AskSpec& ask, std::size_t type,
               Amount limit) {
  const Amount kept = kept_below(world, queue, ask.label, type, leaf, ask.size[type]);
  return kept > 0 && ask.size[type] + kept > kept_below(world, queue, ask.label, type, leaf, 0) &&
         twin_usage(world, queue, ask.label)[type] + ask.size[type] + kept > limit;
}

}  // namespace

bool has_lending_limit(const World& world, LabelId label) {
  const std::vector<QueueLimits>& limits = world.labels[index_of(label)].limits;
  return std::any_of(limits.begin() + 1, limits.end(),
                     [](const QueueLimits& queue) { return !queue.unlent.is_zero(); });
}

bool takes_unlent_room(const World& world, QueueId queue, QueueId leaf, const AskSpec& ask,
                       const Resources& besides) {
  for (std::size_t type = 0; has_lending_limit(world, ask.label) && type < counted(world); ++type) {
    const Amount limit =
        std::min(queue_limit(world, queue, ask.label, type), twin_total(world, ask.label)[type]);
    if (overfills(world, queue, leaf, ask, type, limit - besides[type])) return true;
  }
  return false;
}

bool is_never_lent(const World& world, QueueId leaf, const AskSpec& ask) {
  if (!has_lending_limit(world, ask.label)) return false;
  // What runs on a decommissioning node adds to the total, so it is taken out of the queues instead.
  World idle = world;
  for (auto& [id, node] : idle.nodes) {
    if (node.state != NodeState::kDecommissioning) continue;
    node.capacity = twin_usage(world, id);
    node.state = NodeState::kSilent;
  }
  idle.containers.clear();
  return std::ranges::any_of(lineage(idle, leaf),
                             [&](QueueId queue) { return takes_unlent_room(idle, queue, leaf, ask); });
}

bool borrows_unlent_room(const World& world, QueueId leaf, const AskSpec& ask) {
  for (std::size_t type = 0; type < counted(world); ++type) {
    if (overfills(world, kRootQueue, leaf, ask, type, twin_total(world, ask.label)[type])) return true;
  }
  return false;
}

}  // namespace capsched::test
