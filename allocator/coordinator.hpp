// Owns the state, the indexes and the features, and calls them in the right order.
//
// Nothing in the folders below can call it, other than through Events. Its arguments have been validated.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "allocator/borrowing/borrowing.hpp"
#include "allocator/gang/admission.hpp"
#include "allocator/gang/waiting_gangs.hpp"
#include "allocator/holds/backfill.hpp"
#include "allocator/holds/hold_review.hpp"
#include "allocator/index/blocked_users.hpp"
#include "allocator/index/node_extremes.hpp"
#include "allocator/index/queue_refresh.hpp"
#include "allocator/index/shared_classes.hpp"
#include "allocator/locality/rack_watch.hpp"
#include "allocator/preemption/claims.hpp"
#include "allocator/preemption/turnover.hpp"
#include "allocator/starvation/reservations.hpp"
#include "allocator/starvation/review.hpp"
#include "allocator/state/next_release.hpp"
#include "capsched/preemption.hpp"

namespace capsched::alloc {

/// The proposals of one call, and the storage that their spans point into.
struct Batch {
  std::vector<Proposal> proposals;
  std::vector<ProposedContainer> containers;
};

class Coordinator {
 public:
  explicit Coordinator(const AllocatorSettings& settings);
  Coordinator(const Coordinator&) = delete;
  Coordinator& operator=(const Coordinator&) = delete;

  [[nodiscard]] const SchedulerState& state() const { return state_; }
  [[nodiscard]] const Admission& admission() const { return admission_; }
  [[nodiscard]] AllocatorSnapshot snapshot() const;
  [[nodiscard]] std::vector<GangHold> holds() const;
  /// The first end of a back-off, a locality delay or a reservation, or the next look at waiting gangs.
  [[nodiscard]] Millis next_timer() const;  ///< kUnlimited if there is none
  /// Does the work that changes have put off, and reviews admissions.
  void refresh();
  /// One line per fault.
  std::vector<std::string> audit();

  // updates.cpp: what the host states. Each list that is returned is of the containers that are lost.

  /// Call it with each of those below. Gangs wait on too many things to follow each one.
  void follow_news() {
    ams_.follow_change();
    holds_.follow_change();
    hold_review_.follow_change();
  }
  void set_now(Millis now);
  void set_queues(std::span<const QueueSpec> specs);
  void add_queues(std::span<const QueueSpec> added);
  void set_limits(LabelId label, std::span<const QueueLimits> limits);
  void update_limits(LabelId label, std::span<const LimitsUpdate> updates);
  void set_exclusive(LabelId label, bool exclusive);
  void set_locality_delay(const LocalityDelay& delay);
  std::vector<RunningContainer> set_node(NodeId id, const NodeSpec& spec);
  std::vector<RunningContainer> remove_node(const Node& node);
  void set_stopping(const Node& node, const Amounts& stopping);
  void set_app(AppId id, const AppSpec& spec);
  std::vector<RunningContainer> remove_app(const App& app);
  void set_ask(const App& app, AskKey key, const AskSpec& spec);
  /// Returns false if no table could have issued the snapshot's ids.
  bool restore_ids(const AllocatorSnapshot& from) { return ledger_.restore_ids(from); }
  /// Under a restored id, or else a new one.
  ContainerId adopt(const ContainerSpec& spec, std::optional<ContainerId> restored = std::nullopt);
  /// For a container that has ended by itself.
  void finish(Slot slot);
  void expect_release(ContainerId id) { next_release_.expect(id); }

  // decisions.cpp: making proposals, and settling them.

  /// Refills `batch`. Returns false once nothing more fits.
  bool decide(std::size_t most, Batch& batch);
  /// Returns whether that lets the rest of a gang compete.
  bool confirm(Slot proposal);
  void reject(Slot proposal);
  PreemptionRound preempt(const PreemptionSettings& settings);

  // waiting.cpp

  /// The ask has something pending.
  /// Without `with_room`, kNodesFull does not say how much is free.
  [[nodiscard]] Wait explain(const Ask& ask, bool with_room);

 private:
  friend class Events;

  void rerank_paths();
  void admit();
  void refresh_lending();
  void refresh_partitions();
  void refresh_queues();
  void wake_unblocked();

  void follow_lending(const Partition& partition);
  void follow_caps(const Partition& partition, const QueueLimits& limits);
  void count_node(const Node& node, Amount sign);
  void forget_topology();
  std::vector<RunningContainer> vacate(const Node& node, bool of_proposals, bool of_containers);
  void attach(const App& app, const AppSpec& spec);
  void detach(const App& app);
  void set_terms(const App& app, const AppSpec& spec);
  void set_runnable(const App& app, bool runnable);
  void set_preferences(const Ask& ask, const std::optional<Preferences>& prefer);
  void release(Slot container);
  void drop_if_spent(const Ask& ask);

  void propose(const Ask& ask, Batch& batch, const auto& node_for);
  void propose_in_turn(const Ask& ask, const Partition& partition, Batch& batch, const auto& node_for);
  void propose_out_of_turn(Turn turn, Batch& batch);
  void with_all_room_open(const auto& work);
  Turn whose_turn();
  void relieve(const AskList& overtaken);
  bool serve_gang(const Ask& ask, const Partition& partition, Batch& batch);
  bool serve(Turn turn, Batch& batch);
  bool serve_claims(std::size_t most, Batch& batch);
  void serve_reservations(std::size_t most, Batch& batch);
  bool end_hold(const Ask& ask, bool formed_gang);
  bool fill(std::size_t most, Batch& batch);
  bool start_held_gangs(std::size_t most, Batch& batch);
  bool backfill(std::size_t most, Batch& batch);
  bool end_stall(Batch& batch);
  bool review_holds(bool is_last);
  void withdraw(Slot proposal);

  [[nodiscard]] std::optional<Wait> stopped_by_nodes(const Ask& ask, bool with_room);
  [[nodiscard]] std::optional<Wait> stopped_by_kept_headroom(const Ask& ask) const;
  [[nodiscard]] Wait obstacle_at_home(const Ask& ask, bool with_room);
  [[nodiscard]] Wait obstacle_of(const Ask& ask, bool with_room);

  // Each part may change what it is given here as non-const, and nothing else; see its constructor.
  Events events_{*this};
  SchedulerState state_;
  Ledger ledger_{state_, events_};
  ReservedRoom room_{events_};
  NextRelease next_release_{state_.containers()};

  NodeIndex nodes_{state_, events_};
  DemandIndex demand_{state_, nodes_, events_};
  BlockedUsers blocked_users_{state_, demand_};
  SharedClasses shared_classes_{state_};
  QueueRefresh queue_refresh_{state_};
  NodeExtremes extremes_{state_};

  Racks racks_{state_};
  DelayScheduling delays_{state_, racks_, demand_};
  RackWatch rack_watch_{state_, delays_, demand_};
  Borrowing borrowing_{state_, delays_};
  GangPlanner planner_{state_, Trials(ledger_)};
  EmptyCluster empty_{state_, planner_};
  Admission admission_{state_, empty_};
  AmPlacement ams_{state_, admission_, empty_, demand_};
  WaitingGangs gangs_{state_, planner_, demand_};
  Reservations reservations_{state_, room_};
  StarvationReview starvation_{state_, delays_, reservations_, ams_.parked()};
  Lifetimes lifetimes_{state_};
  Holds holds_{state_, planner_, room_};
  HoldReview hold_review_{state_, planner_, ams_, Trials(ledger_), lifetimes_, holds_};
  Backfill backfill_{state_, delays_, lifetimes_, holds_};
  Claims claims_{state_, planner_, room_};
  Turnover turnover_{state_};
  bool is_stalled_ = false;  // a leaf was, at the last review
  bool has_time_ = false;    // the host has given one
};

}  // namespace capsched::alloc
