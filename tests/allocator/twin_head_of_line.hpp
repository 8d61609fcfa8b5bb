// The twin's account of the room that Hadoop keeps for asks that a limit refuses.
#pragma once

#include <map>
#include <set>

#include "tests/allocator/twin.hpp"

namespace capsched::test {

/// For one decision on one label. It is shown the asks in their order.
class Obstacles {
 public:
  Obstacles(const World& world, const Memory& memory, LabelId label)
      : world_(&world), memory_(&memory), label_(label) {}

  /// Whether the ask may try for a node.
  bool lets_through(const Contender& who);
  /// For one that was let through and has not started.
  void note_failure(const Contender& who);

 private:
  [[nodiscard]] bool less(const Resources& a, const Resources& b) const;
  void stop(QueueId leaf, const Resources& room);
  /// What the leaf may still take; nothing if it or a queue above it is at the limit that it was handed.
  std::optional<Resources> room_of(QueueId leaf);

  const World* world_;
  const Memory* memory_;
  LabelId label_;
  std::map<QueueId, Resources> kept_;  ///< by the leaves at or below each
  std::set<QueueId> stopped_;
  bool stalled_ = false;
};

}  // namespace capsched::test
