// The wait before an ask settles for less than the nodes and racks that it prefers.
//
// It is counted in missed heartbeats: by the clock, or by the containers that the label places meanwhile. An
// ask that finds only nodes that it may not take yet is parked until its delay ends; see also rack_watch.hpp.
#pragma once

#include <algorithm>
#include <optional>

#include "allocator/index/demand_index.hpp"
#include "allocator/locality/racks.hpp"

namespace capsched::alloc {

/// Unless it says otherwise, a call takes an ask that has preferences.
class DelayScheduling {
 public:
  DelayScheduling(const SchedulerState& state, const Racks& racks, DemandIndex& demand)
      : state_(state), racks_(racks), demand_(demand) {}

  [[nodiscard]] const LocalityDelay& settings() const { return settings_; }
  void set(const LocalityDelay& settings) { settings_ = settings; }
  [[nodiscard]] const Racks& racks() const { return racks_; }

  /// The label's asks that are parked here.
  [[nodiscard]] const WaitList& delayed(const Partition& partition) const {
    return labels_.of(partition).delayed;
  }

  /// Whether the ask may take the node by now, as far as its preferences go.
  [[nodiscard]] bool may_take(const Ask& ask, const Node& node) const {
    const std::optional<Locality> match = match_of(*ask.preferences(), node);
    return match && has_waited_for(ask, *match);
  }

  /// The best node of that label, if the ask may take it by now. If not, the wait begins or goes on.
  [[gnu::noinline]] const Node* take_turn_at(const Ask& ask, const Partition& partition) {
    const Node* node = racks_.best_match(ask, partition);
    if (node != nullptr && may_take(ask, *node)) return node;
    Waited& waited = waits_[ask];
    if (!waited.since) waited.since_turn = labels_[ask.partition()].turns;
    const Millis since = waited.since.value_or(state_.now());
    waited.since = since;
    const std::optional<Locality> step = next_step(ask);
    set_timer(ask, step ? std::optional(after(since, time_for(misses_before(ask, *step)))) : std::nullopt);
    return nullptr;
  }

  /// For an ask whose turn on its own label has found no node.
  [[gnu::noinline]] void park(const Ask& ask) {
    const std::optional<Locality> step = next_step(ask);
    demand_.park(ask, labels_[ask.partition()].delayed,
                 ordinal(step ? waits_[ask].since_turn + misses_before(ask, *step) : kUnlimited));
  }

  /// Any ask on the label has won a turn.
  void count_turn(const Partition& partition) {
    if (Label* label = labels_.find(partition)) ++label->turns;
  }

  /// Restarts the wait if a container on that node does. Call it before the container lowers the counts.
  [[gnu::noinline]] void follow_container(const Ask& ask, const Node& node, Locality match) {
    if (match == Locality::kNode || (match == Locality::kRack && rack_restarts_wait(ask, node)))
      end_wait(ask);
  }

  [[gnu::noinline]] void end_wait(const Ask& ask) {
    if (waits_.find(ask) == nullptr) return;
    set_timer(ask, std::nullopt);
    waits_[ask] = {};
  }

  /// Brings back the asks whose delay has ended.
  void wake() {
    if (labels_.unused()) return;
    for (const auto& partition : state_.partitions()) {
      if (Label* label = labels_.find(*partition))
        demand_.unpark_up_to(label->delayed, ordinal(label->turns));
    }
    while (const Ask* ask = timers_.first_up_to(ordinal(state_.now()))) {
      set_timer(*ask, std::nullopt);
      demand_.reconsider(*ask);
    }
  }

  void wake_all() {
    for (const auto& partition : state_.partitions()) {
      if (Label* label = labels_.find(*partition)) demand_.unpark_up_to(label->delayed);
    }
  }

  /// By the time when a further node will do.
  [[nodiscard]] const Ranking<Ask>& timers() const { return timers_; }

  /// For any ask that some node of that label has room for.
  [[nodiscard]] std::optional<Wait> explain(const Ask& ask, const Partition& partition) const {
    if (ask.preferences() == nullptr) return std::nullopt;
    const Node* best = racks_.best_match(ask, partition);
    if (best == nullptr) {
      const auto would_do = [&](const auto& node) { return node && is_usable(*node, ask); };
      return Wait{.cause = WaitCause::kPreferredNodesFull,
                  .limit = std::ranges::count_if(state_.nodes(), would_do)};
    }
    const Locality locality = match_of(*ask.preferences(), *best).value_or(Locality::kAnywhere);
    if (has_waited_for(ask, locality)) return std::nullopt;
    return Wait{.cause = WaitCause::kLocalityDelay,
                .needed = static_cast<Amount>(locality),
                .used = time_waited(ask),
                .limit = time_for(misses_before(ask, locality))};
  }

  void audit(Audit& audit) const {
    audit.check_ranking(timers_, "the list of delays");
    audit.asks([&](const Ask& ask) {
      const IndexEntry& timer = waits_.of(ask).timer;
      audit.check_entry(timers_, ask, timer,
                        ask.preferences() != nullptr && waits_.of(ask).since ? timer.mask : 0);
    });
    audit.partitions([&](const Partition& each) { audit.check_ranking(delayed(each), "its delayed asks"); });
  }

 private:
  struct Waited {
    std::optional<Millis> since;  // when it first missed
    std::int64_t since_turn = 0;  // its label's `turns` at that time
    std::int64_t run = 0;         // containers in its racks since any node would have done
    IndexEntry timer;
  };
  struct Label {
    std::int64_t turns = 0;
    WaitList delayed;  // by the turn that ends the wait
  };

  std::int64_t misses_before(const Ask& ask, Locality locality) const {
    if (locality == Locality::kNode) return 0;
    const std::int64_t nodes = racks_.node_count();
    std::int64_t misses = misses_before_anywhere(ask, nodes);
    // Once any node will do, so will one in a preferred rack.
    if (locality == Locality::kRack) misses = std::min<std::int64_t>(misses, settings_.node);
    return std::clamp<std::int64_t>(misses, 0, nodes);
  }

  Millis time_for(std::int64_t misses) const {
    const std::int64_t nodes = racks_.node_count();
    return after(times(misses, settings_.heartbeat), nodes - 1) / nodes;
  }

  Millis time_waited(const Ask& ask) const {
    const WideSum waited = WideSum{state_.now()} - waits_.of(ask).since.value_or(state_.now());
    return static_cast<Millis>(std::clamp<WideSum>(waited, 0, kUnlimited));
  }

  bool has_waited_for(const Ask& ask, Locality locality) const {
    const std::int64_t misses = misses_before(ask, locality);
    const Waited& waited = waits_.of(ask);
    const std::int64_t turns = waited.since ? labels_.of(ask.partition()).turns - waited.since_turn : 0;
    return turns >= misses || time_waited(ask) >= time_for(misses);
  }

  // The nearest kind of node that the ask must still wait for.
  std::optional<Locality> next_step(const Ask& ask) const {
    if (!has_waited_for(ask, Locality::kRack)) return Locality::kRack;
    const bool goes_on = ask.preferences()->relax && !has_waited_for(ask, Locality::kAnywhere);
    return goes_on ? std::optional(Locality::kAnywhere) : std::nullopt;
  }

  // Once any node will do, Hadoop's ask takes those that heartbeat, and only so many of them are in the rack.
  bool rack_restarts_wait(const Ask& ask, const Node& node) {
    if (!settings_.rack_resets) return false;
    if (!ask.preferences()->relax || !has_waited_for(ask, Locality::kAnywhere)) return true;
    return ++waits_[ask].run * std::ssize(racks_.nodes_in(node.rack)) >= racks_.node_count();
  }

  [[gnu::noinline]] void set_timer(const Ask& ask, std::optional<Millis> at) {
    timers_.place(ask, waits_[ask].timer,
                  at ? IndexEntry{{ordinal(*at), ask.serial}, kAnySize} : IndexEntry{});
  }

  // The heartbeats, of any node, that Hadoop lets the ask miss before any node will do.
  std::int64_t misses_before_anywhere(const Ask& ask, std::int64_t nodes) const {
    const Preferences& prefer = *ask.preferences();
    if (!prefer.relax) return kUnlimited;
    const std::int64_t places =
        std::ranges::count_if(prefer.nodes, [](const auto& node) { return node.second > 0; }) +
        std::ranges::count_if(prefer.racks, [](const auto& rack) { return rack.second.count > 0; });
    if (places == 0) return 0;
    if (settings_.rack_additional >= 0) return std::int64_t{settings_.node} + settings_.rack_additional;
    return times(ask.pending(), std::min(places, nodes)) / nodes;
  }

  const SchedulerState& state_;
  const Racks& racks_;
  DemandIndex& demand_;
  LocalityDelay settings_;
  SideTable<Ask, Waited> waits_;
  SideTable<Partition, Label> labels_;  // made when a wait first begins there
  Ranking<Ask> timers_;
};

}  // namespace capsched::alloc
