// The room of containers that the scheduler has ended and their nodes have yet to stop, as the plugin treats
// it.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "capsched/allocator.hpp"
#include "core/resource_calculator.hpp"

namespace capsched::scheduling {

/// What such containers still take of one node.
struct Stopping {
  Resources released;  ///< by their AMs, or with their applications
  Resources preempted;
};

/// Released room is booked as one container on each node, in a spare leaf that is last in the allocator's
/// table. Preempted room is not, since the allocator already keeps it for whoever it was cleared for.
/// Instead, a proposal that needs it is rejected, and the allocator tries again.
class StoppingRoom {
 public:
  [[nodiscard]] static QueueSpec spare_leaf() { return {.path = "(spare)"}; }
  /// Call it once that leaf is in the table.
  static void open(Allocator& allocator, QueueId spare);
  /// Frees all that is booked, so that the leaf may leave the table.
  void close(Allocator& allocator);

  /// These two are for a node that keeps containers. The first needs an open leaf, unless `room` is zero.
  void set_released(Allocator& allocator, NodeId node, const Resources& room);
  void set_preempted(NodeId node, const Resources& room, const Resources& capacity);
  /// The node has lost all that ran there. Takes the booking out of that list.
  void forget(NodeId node, std::vector<RunningContainer>& lost);

  [[nodiscard]] bool has_preempted() const { return !unblocked_.empty(); }
  /// For each of one decide()'s proposals, whether it needs preempted room once the earlier ones that do not
  /// have started. `sizes` has the size of each one's containers.
  [[nodiscard]] std::vector<bool> too_early(const Allocator& allocator, std::span<const Proposal> proposals,
                                            std::span<const Resources> sizes,
                                            const ResourceCalculator& calculator) const;

 private:
  std::map<NodeId, ContainerId> booked_;
  std::map<NodeId, Resources> unblocked_;  ///< the capacity less the preempted room, where there is some
};

}  // namespace capsched::scheduling
