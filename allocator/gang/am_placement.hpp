// Keeps the AMs of waiting gangs out of each other's way.
//
// Such an AM stays until its gang has run. So each waiting gang must fit beside its own AM and those that
// came after it. Then the oldest can always start once all else has ended, and after it the next.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "allocator/gang/admission.hpp"
#include "allocator/index/demand_index.hpp"

namespace capsched::alloc {

class AmPlacement {
 public:
  AmPlacement(const SchedulerState& state, const Admission& admission, const EmptyCluster& empty,
              DemandIndex& demand)
      : state_(state), admission_(admission), empty_(empty), demand_(demand) {}

  /// Whether it is the AM of an application whose gangs have yet to start.
  [[nodiscard]] bool concerns(const Ask& ask) const {
    return ask.is_am() && admission_.knows_any_gang() && has_only_ams(*ask.app) &&
           admission_.has_fitting_gang(*ask.app);
  }

  [[nodiscard]] bool allows(const Ask& ask, const Node& node) const {
    return !concerns(ask) || shut_out_by(waiting_ams(), ask, node) == nullptr;
  }

  /// `first`, the node that the ask would get, if it allows that. Else the best other one of that label that
  /// it and `relax` allow, or null.
  [[nodiscard]] const Node* node_instead(const Ask& ask, const Node& first) const {
    return concerns(ask) ? out_of_the_way(ask, first) : &first;
  }

  /// For an ask that has no such node on its own label.
  [[gnu::noinline]] void park(const Ask& ask) {
    is_stale_ &= any_parked();
    demand_.park(ask, parked_, 0);
  }

  [[nodiscard]] const WaitList& parked() const { return parked_; }

  /// Call it when a node or an application changes, and when room is freed.
  void follow_change() { is_stale_ = true; }
  /// Call it before the ask's containers are proposed: they may end the wait of its application's gangs.
  void follow_proposal(const Ask& ask) {
    if (any_parked() && has_only_ams(*ask.app) && admission_.has_fitting_gang(*ask.app)) follow_change();
  }
  /// Gives the parked ones another try after those.
  void wake() {
    if (any_parked() && std::exchange(is_stale_, false)) demand_.unpark_up_to(parked_);
  }

  /// kAmInTheWay, if that keeps the ask from all nodes of that label that have room for it.
  [[nodiscard]] std::optional<Wait> explain(const Ask& ask, const Partition& partition) const {
    if (!concerns(ask) || ask.gang) return std::nullopt;
    const Node* node =
        choose_node(state_, ask, partition, [&](const Node& each) { return suits(each, ask); });
    if (node == nullptr || out_of_the_way(ask, *node) != nullptr) return std::nullopt;
    return Wait{.cause = WaitCause::kAmInTheWay, .apps = {shut_out_by(waiting_ams(), ask, *node)->id}};
  }

  void audit(Audit& audit) const { audit.check_ranking(parked_, "the list of AMs that would be in the way"); }

 private:
  using WaitingAm = const Container*;

  static bool has_only_ams(const App& app) {
    const auto am = app.asks.find(kMasterKey);
    return app.usage->containers == (am != app.asks.end() ? am->second.allocated() : 0);
  }

  static bool suits(const Node& node, const Ask& ask) {
    return ask.preferences() == nullptr || match_of(*ask.preferences(), node);
  }

  bool any_parked() const { return !parked_.empty(); }

  [[gnu::noinline]] const Node* out_of_the_way(const Ask& ask, const Node& first) const {
    const std::vector<WaitingAm> waiting = waiting_ams();
    if (shut_out_by(waiting, ask, first) == nullptr) return &first;
    return choose_node(state_, ask, *first.partition, [&](const Node& each) {
      return &each != &first && suits(each, ask) && shut_out_by(waiting, ask, each) == nullptr;
    });
  }

  // The oldest first.
  std::vector<WaitingAm> waiting_ams() const {
    std::vector<WaitingAm> ams;
    for (const AppId id : admission_.admitted_gangs()) {
      const App& app = *state_.find(id);
      const auto am = app.asks.find(kMasterKey);
      if (am != app.asks.end() && am->second.allocated() > 0 && concerns(am->second))
        ams.push_back(&state_.containers()[am->second.counts->containers.last()]);
    }
    std::ranges::sort(ams, {}, [](WaitingAm am) { return am->id; });
    return ams;
  }

  // The first application whose gang would fit no longer with the AM on that node, or null.
  const App* shut_out_by(const std::vector<WaitingAm>& waiting, const Ask& ask, const Node& node) const {
    TakenRoom taken;
    const auto add = [&](const Node& on, const Amounts& size, Amount sign) {
      taken.try_emplace(&on, state_.types()).first->second.add(size, sign);
    };
    for (const WaitingAm am : waiting) add(*am->node, size_of(*am), 1);
    std::vector<const MinimumPart*> fitting;
    const auto is_shut_out = [&](const MinimumPart& gang) {
      // One that fits beside more AMs answers for its like.
      const auto is_like = [&](const MinimumPart* other) {
        return other->count >= gang.count && other->size == gang.size && other->topology == gang.topology;
      };
      if (!gang.gang || gang.label != node.partition->label || std::ranges::any_of(fitting, is_like))
        return false;
      add(node, ask.size, 1);
      const bool fits = empty_.fit(gang, taken).containers >= gang.count;
      add(node, ask.size, -1);
      if (fits) fitting.push_back(&gang);
      return !fits && empty_.fit(gang, taken).containers >= gang.count;
    };
    for (const WaitingAm am : waiting) {
      if (std::ranges::any_of(admission_.minimum_of(*am->ask->app), is_shut_out)) return am->ask->app;
      add(*am->node, size_of(*am), -1);
    }
    return std::ranges::any_of(admission_.minimum_of(*ask.app), is_shut_out) ? ask.app : nullptr;
  }

  const SchedulerState& state_;
  const Admission& admission_;
  const EmptyCluster& empty_;
  DemandIndex& demand_;
  WaitList parked_;
  bool is_stale_ = false;
};

}  // namespace capsched::alloc
