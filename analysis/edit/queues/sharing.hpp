// Makes room for a capacity among siblings, and hands one that has become free to them.
#pragma once

#include <string>

#include "analysis/edit/queues/capacities.hpp"

namespace capsched::edit {

/// The children of one parent on one label, without the one that comes or goes. Its calls throw InputError.
struct SiblingShares {
  Capacities& capacities;
  const Queue& parent;
  std::string label;
  QueueList all;
  QueueList named;  ///< those that alone give or take; empty for all

  /// Returns the capacity to write. A percentage becomes the weight or the amounts that come to as much, if
  /// that is what the siblings have. Unless some are named, whatever the parent has to spare goes first.
  [[nodiscard]] CapacityVector take(CapacityVector wanted) const;
  /// Unless some are named, only percentages are handed on: weights grow by themselves, and amounts stay with
  /// the parent.
  void give(const CapacityVector& freed) const;
};

/// Gives `queue` another parent, and changes the capacities above both so that every other leaf keeps its
/// guarantee, and so does it. Throws InputError where their kinds do not allow that.
void carry_guarantee(Capacities& capacities, const Queue& queue, const Queue& new_parent);

}  // namespace capsched::edit
