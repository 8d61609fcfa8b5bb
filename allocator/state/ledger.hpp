// The one class that writes usage and pending counts.
#pragma once

#include <optional>

#include "allocator/state/scheduler_state.hpp"

namespace capsched::alloc {

/// A container counts on its node, in its ask and application, and, on its node's label, for its user and
/// each queue up to the root. Every call leaves those sums true.
class Ledger {
 public:
  Ledger(const SchedulerState& state, Events& events) : state_(state), events_(events) {}

  // Containers.

  Slot add_container(const Ask& ask, const Node& node, const Amounts& size);
  void remove_container(Slot slot);
  /// Gives an empty table its ids, each for a later enter(). Returns false if none could have issued them.
  bool restore_ids(const AllocatorSnapshot& from) { return table().restore(from); }
  void enter(Slot slot, const Ask& ask, const Node& node, const Amounts& size);
  /// For those that were adopted before the host first gave the time.
  void start_all_now();

  // Proposals. Each is known by the slot of its first container.

  /// Adds a container after `previous`, or with kNoSlot begins a proposal.
  Slot add_to_proposal(Slot previous, const Ask& ask, const Node& node);
  /// Takes its `count` containers off what is pending, and off the preference that they meet.
  void finish_proposal(Slot proposal, std::int64_t count, Locality locality);
  void confirm(Slot proposal);
  void withdraw(Slot proposal);

  // What the host states.

  void set_count(const Ask& ask, std::int64_t count) { set_counts(ask, count, ask.counts->proposed); }
  /// Takes away its count, its proposals and its containers.
  void clear(const Ask& ask);
  void set_preferences(const Ask& ask, const std::optional<Preferences>& prefer);
  /// Call it before the ask's size changes: its containers keep the size that they have.
  void keep_sizes(const Ask& ask, const Amounts& new_size);
  void set_runnable(const App& app, bool runnable);
  /// Adds all that the application holds and asks for to its user and queues, or with -1 takes it away. It
  /// is not runnable meanwhile.
  void count_app(const App& app, Amount sign);
  /// Adds the node to its label's total, or with -1 takes it away.
  void count_node(const Node& node, Amount sign);
  /// Makes the label's total() exact.
  void end_drift(const Partition& partition);
  /// Adds its containers to the usage on its label, or with -1 takes them away.
  void count_containers(const Node& node, Amount sign);
  /// Call it after the leaf's limits or its label's total have changed.
  void follow_limits(const PartitionQueue& leaf);

  /// It also brings the ratios of the leaf's users up to date.
  static const UserLoad& load(const SchedulerState& state, const PartitionQueue& leaf);
  /// For a user of weight 1. It is worked out once after each change.
  static const Amounts& user_limit(const SchedulerState& state, const PartitionQueue& leaf);
  /// As the host would state them now.
  static std::optional<Preferences> stated_preferences(const Ask& ask);

 private:
  friend class Trial;

  /// Moves the sums, and leaves the containers alone.
  void add_tentatively(const App& app, const PartitionUser& user, const Node& node, const Amounts& size,
                       Amount sign, UsageChange change);
  void end_trial() { events_.trial_ended(); }

  ContainerTable& table() const { return state_.container_table.edit(); }
  static void set_own_size(Container& container, const Amounts& size);
  void count_on_node_and_ask(const Container& container, Amount sign);
  void add_drift(const Partition& partition, const Amounts& size, Amount sign);
  void charge(Container& container, Amount sign);
  void add_usage(const PartitionUser& user, const Amounts& size, Amount sign, UsageChange change);
  static void update_ratio(const SchedulerState& state, const PartitionUser& user);
  void forget_user_limit(const PartitionQueue& leaf);
  void set_counts(const Ask& ask, std::int64_t count, std::int64_t proposed);
  [[nodiscard]] Slot next_in(Slot proposal, Slot slot) const;
  void settle(const Ask& ask, Slot proposal, bool confirmed);
  void count_asking(const User& user, Amount sign);
  void update_activity(const User& user);

  const SchedulerState& state_;
  Events& events_;
};

}  // namespace capsched::alloc
