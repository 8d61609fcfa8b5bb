// How the state and the indexes tell the layers above them of a change, without knowing who listens.
//
// allocator/events.cpp says who does. These are plain functions, so they are inlined into their callers.
// Each is called after the change.
#pragma once

#include "allocator/state/records.hpp"

namespace capsched::alloc {

class Coordinator;

enum class UsageChange : std::uint8_t {
  kRose,
  kFell,
  kTentative,  ///< either way, in a trial
  kTakenBack,  ///< the same, as the trial ends
};

class Events {
 public:
  explicit Events(Coordinator& coordinator) : to_(coordinator) {}

  // From the state.

  void queue_added(const PartitionQueue& queue);
  /// The container is being added to its ask and node or, with -1, taken away.
  void container_counted(const Container& container, Amount sign);
  /// Of the user and its queues.
  void usage_changed(const PartitionUser& user, UsageChange change);
  /// All its steps have been taken back.
  void trial_ended();
  /// Something that the leaf's user limit depends on.
  void user_limit_changed(const PartitionQueue& leaf);
  void pending_changed(const Ask& ask, std::int64_t before);
  /// Of the label's resources.
  void total_changed(const Partition& partition);
  /// What is reserved or claimed on the node; `freed` if that is less for good.
  void reserve_changed(const Node& node, bool freed);
  /// What is reserved under the limits of the leaf and its ancestors.
  void headroom_changed(const PartitionQueue& leaf);

  // From the indexes: a record's entry has been brought up to date.

  void indexed(const Node& node);
  void indexed(const Ask& ask);
  void indexed(const PartitionApp& app);

 private:
  Coordinator& to_;
};

}  // namespace capsched::alloc
