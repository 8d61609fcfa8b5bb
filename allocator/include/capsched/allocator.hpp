// Decides which application gets the next container, and on which node.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/preemption.hpp"
#include "capsched/result.hpp"

namespace capsched {

/// The low level. It knows no submission: no placement rules, ACLs, application counts, AM limits or rounding
/// of sizes, so under it alone AMs can fill a cluster. Scheduler (capsched/scheduler.hpp) adds all of those.
///
/// The host states facts (queues, limits, nodes, applications, asks), calls decide(), and confirms or
/// rejects each proposal. Every `set_` call is absolute: repeating it changes nothing.
///
/// A call that returns an error (code INVALID_CALL) has changed nothing. The allocator does no I/O and
/// reads no clock, and the same calls give the same decisions. Use it from one thread at a time, const
/// calls included.
class Allocator {
 public:
  /// Fails if the settings are out of range.
  static Result<Allocator> create(const AllocatorSettings& settings);
  /// Rebuilds an allocator; containers keep their ids. Fails if the snapshot contradicts itself.
  static Result<Allocator> restore(const AllocatorSnapshot& snapshot);

  Allocator(Allocator&&) noexcept;
  Allocator& operator=(Allocator&&) noexcept;
  ~Allocator();

  /// Replaces the queue table: the root first, parents before children, a QueueId being a position in
  /// it. Applications and limits follow their queue's path; a new queue has no access to any label until
  /// set_limits(). Fails if a leaf with applications would vanish or become a parent. Unless it only
  /// appends queues, its cost grows with all that runs, so do not call it when only a node changes.
  Result<void> set_queues(std::span<const QueueSpec> queues);
  /// Appends queues to the table, at a cost that does not grow with it. They have no access to any label
  /// until they get limits. Fails if a leaf with applications would become a parent.
  Result<void> add_queues(std::span<const QueueSpec> added);
  /// Gives every queue's limits on one label, in the table's order. Call it again, once per batch of
  /// node events, for each label whose label_total() has changed. Lowering a limit evicts nothing.
  Result<void> set_limits(LabelId label, std::span<const QueueLimits> limits);
  /// The same for some queues, in any order; the others keep their limits. decide() and waiting() read only
  /// the limits of leaves with asks or applications that are held back, and of their ancestors. preempt()
  /// reads all.
  Result<void> update_limits(LabelId label, std::span<const LimitsUpdate> updates);
  /// A label is exclusive until told otherwise. The nodes of one that is not also serve asks without a label,
  /// once nobody can be served on their own; such containers count on the node's label. Changing it evicts
  /// nothing. Fails if kNoLabel is to be non-exclusive.
  Result<void> set_exclusive(LabelId label, bool exclusive);
  /// It starts with Hadoop's defaults. Waits that have begun go on under the new delay.
  Result<void> set_locality_delay(const LocalityDelay& delay);
  /// It starts with the defaults of StockScheduling.
  Result<void> set_stock_scheduling(const StockScheduling& scheduling);

  /// Adds or changes a node, and returns the containers that it loses by its new state. They are
  /// released, and not asked for again. Unsettled proposals for the node are withdrawn if it stops taking
  /// containers or changes its label. Running containers follow it to a new label.
  Result<std::vector<RunningContainer>> set_node(NodeId node, const NodeSpec& spec);
  /// Forgets a node, and returns the containers that it loses.
  Result<std::vector<RunningContainer>> remove_node(NodeId node);
  /// What released containers still take of the node, until it has stopped them. Nobody gets that room,
  /// although it counts against no queue. Preemption counts on it, so state it for a round's kills before the
  /// next decide(). A snapshot leaves it out.
  Result<void> set_stopping(NodeId node, const Resources& stopping);

  /// Adds an application, or changes it. Another queue or user is a move: its containers go with it,
  /// even over a limit.
  Result<void> set_app(AppId app, const AppSpec& spec);
  /// Forgets an application with its asks and proposals, and returns the containers that this releases.
  Result<std::vector<RunningContainer>> remove_app(AppId app);
  /// Adds or replaces an ask; a count of 0 withdraws it. Running containers keep their size. Fails if
  /// the size is 0 in every resource that the calculator counts.
  Result<void> set_ask(AppId app, AskKey key, const AskSpec& spec);

  /// Books a container that already runs, even over a limit or the node's size. It belongs to the gang
  /// of its ask, whether that is set before or after, and leaves the ask's count alone. Fails if the
  /// node is in a state that keeps no containers.
  Result<ContainerId> adopt(const ContainerSpec& spec);
  /// Ends a confirmed or adopted container.
  Result<void> release(ContainerId container);
  /// A hint that the container is the next to be released, after a decide(). That release is then quicker.
  /// It changes no result, whatever the id.
  void expect_release(ContainerId container) const;

  /// Makes up to `most` proposals, whose room is booked until they are settled. Settle them, then ask
  /// next_wake_up() whether there is more. The result, and the spans in it, stay valid until the next
  /// decide().
  [[nodiscard]] std::span<const Proposal> decide(Millis now, std::size_t most);
  /// The proposal's containers now run. Fails if it has been settled or withdrawn.
  Result<void> confirm(ProposalId proposal);
  /// Frees the proposal's room. Its ask backs off, from the time of the last decide(), for longer with
  /// each rejection in a row. Fails if it has been settled or withdrawn.
  Result<void> reject(ProposalId proposal);
  /// When decide() should next be called if the host has no news before then: the time of the last
  /// decide() if there may be more to propose, else the first end of a back-off, a locality delay or a
  /// reservation, or the next look at a waiting gang, else never.
  [[nodiscard]] std::optional<Millis> next_wake_up() const {
    const Millis time = wake_up_time();
    return time == kUnlimited ? std::nullopt : std::optional(time);
  }

  /// Runs one round of preemption; call it at a steady interval. It gives notice to the
  /// victims of placements that are shown to fit, keeps their room, and releases them once all of a
  /// placement's notices have run out. Call decide() straight after: it proposes those placements first.
  Result<PreemptionRound> preempt(Millis now, const PreemptionSettings& settings);
  /// The containers that decide() has killed since the last call. They are released, and not asked for again.
  /// Only stock Hadoop's lazy preemption does that.
  [[nodiscard]] std::vector<RunningContainer> take_preempted();

  /// What the label's nodes add up to: all of a running or silent node, and what still runs on a
  /// decommissioning one. So a release can change it too.
  [[nodiscard]] Resources label_total(LabelId label) const;
  /// What a queue's subtree holds on a label, unsettled proposals included. Unknown ids hold nothing.
  [[nodiscard]] Resources queue_usage(QueueId queue, LabelId label) const;
  /// What stock Hadoop has reserved there, and counts against the queue's limits on top of its usage.
  [[nodiscard]] Resources queue_reserved(QueueId queue, LabelId label) const;
  /// Empty without predicts_hadoop, for an unknown queue, and after set_queues().
  [[nodiscard]] LeafVisit last_visit(QueueId leaf) const;
  /// What a node's containers hold, unsettled proposals included. An unknown node holds nothing.
  [[nodiscard]] Resources node_usage(NodeId node) const;
  /// The ask's count: as it was stated, less the containers that have been confirmed since. 0 if it is
  /// unknown.
  [[nodiscard]] std::int64_t count_of(AppId app, AskKey key) const;
  /// An application's running containers, in the order of their asks and then the oldest first.
  Result<std::vector<RunningContainer>> containers(AppId app) const;
  /// One entry for each of the application's asks that lacks containers, in the order of the asks.
  Result<std::vector<Wait>> waiting(AppId app) const;
  /// Only the first of those, which costs less. For kNodesFull it may leave out the resource and its amounts.
  Result<std::optional<Wait>> first_wait(AppId app) const;
  /// The room that is held for gangs, the oldest hold first.
  [[nodiscard]] std::vector<GangHold> holds() const;
  /// Whether the application has been admitted. One without a gang in its minimum always is.
  Result<bool> admitted(AppId app) const;
  /// How many applications have passed the test of admission. While it stands still, none that waits has.
  [[nodiscard]] std::uint64_t admissions() const;

  [[nodiscard]] AllocatorSnapshot snapshot() const;
  /// Recounts every sum from the containers and checks every index. Returns one line per fault.
  [[nodiscard]] std::vector<std::string> audit() const;

 private:
  /// kUnlimited for never. Returning an optional from a call would stall the processor.
  [[nodiscard]] Millis wake_up_time() const;

  struct State;
  explicit Allocator(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace capsched
