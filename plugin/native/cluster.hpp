// The engine's copy of one ResourceManager's state, and the decisions that it makes from them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>

#include "capsched/allocator.hpp"
#include "plugin/native/application.hpp"
#include "plugin/native/containers.hpp"

namespace capsched::yarn {

/// Facts are absolute, and those about an application or a container that is gone are ignored. With `audit`,
/// a fact should be no news, and is reported as a fault if it is. Any exception leaves the copy unusable.
class Cluster {
 public:
  /// The plan is accepted. `report` collects all that the calls have to say.
  Cluster(const CapacityPlan& plan, Report& report);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  [[nodiscard]] Queues& queues() { return queues_; }
  [[nodiscard]] std::size_t containers() const { return containers_.size(); }

  void follow_tree(LiveTree tree);
  void follow_node(NodeId id, const NodeSpec& node, bool audit);
  /// The room on a node of containers that have ended, and left their queues, but have not yet stopped.
  void follow_stopping(NodeId id, const Resources& room);
  void remove_node(NodeId id);
  void follow_app(AppId id, const std::string& name, LiveApp app, Millis now, bool audit);
  void remove_app(AppId id);
  /// All that an application runs.
  void follow_containers(AppId id, std::span<const LiveContainer> running, bool audit);
  /// One that we did not place.
  void adopt(AppId id, const LiveContainer& container);
  /// `retired`: it has done its work, or its application has let it go.
  void release(AppId id, ContainerName name, bool retired);

  /// Times gangs out, runs a round of preemption if one is due, and makes up to `most` placements. Settle
  /// them all before the next fact.
  void decide(Millis now, std::size_t most);
  /// `started` names a placement's containers, or is empty if Hadoop has refused it.
  void settle(ProposalId id, std::span<const ContainerName> started);
  /// When decide() should next be called, if there is no news before then.
  [[nodiscard]] std::optional<Millis> next_wake_up() const;

  /// Says why applications wait: up to `most` of them, in turns.
  void explain(std::size_t most);
  /// Ends an audit: checks the numbers of nodes and applications, and the allocator's own sums.
  void check_totals(std::size_t nodes, std::size_t apps);

 private:
  struct Open {
    AppId app{};
    AskKey ask;
    std::vector<std::pair<ContainerId, std::size_t>> slots;  ///< with the position of its request
  };

  void read_settings();
  void note_ams() { ams_changed_ = ams_changed_ || queues_.has_capabilities(); }
  void forget(std::span<const RunningContainer> lost);
  void review_gangs(Millis now);
  void preempt(Millis now);

  Report& report_;
  Allocator allocator_;
  Queues queues_;
  Containers containers_;
  std::unordered_map<NodeId, NodeSpec> nodes_;
  std::unordered_map<NodeId, Resources> stopping_;
  std::map<AppId, Application> apps_;
  std::set<AppId> holding_;    ///< those whose gangs may have a deadline
  std::set<AppId> explained_;  ///< those whose last explanation was not empty
  AppId next_to_explain_{};
  bool ams_changed_ = false;  ///< so that hold_capped_ams() is due
  std::unordered_map<ProposalId, Open> open_;
  std::optional<PlannedPreemption> preemption_;
  Millis next_round_ = 0;
  std::size_t last_observed_ = 0;
};

}  // namespace capsched::yarn
