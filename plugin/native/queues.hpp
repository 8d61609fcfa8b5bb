// Gives the allocator the plan's queues with Hadoop's live settings and limits, and checks those limits
// against our own.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "capsched/allocator.hpp"
#include "plugin/native/report.hpp"

namespace capsched::yarn {

/// The table has the plan's queues under the plan's ids, then any that only Hadoop has.
class Queues {
 public:
  Queues(Allocator& allocator, const CapacityPlan& plan)
      : allocator_(allocator), configured_(plan), plan_(plan) {}

  /// It takes effect at the next follow().
  void replace_plan(const CapacityPlan& plan);
  /// Returns whether plan() has changed.
  bool follow(LiveTree tree, Report& report);
  /// Compares Hadoop's limits with ours, once they have stood from one call to the next.
  void compare_limits(Report& report);

  /// With the queues that Hadoop has auto-created.
  [[nodiscard]] const CapacityPlan& plan() const { return plan_; }
  [[nodiscard]] QueueId queue(const std::string& path) const;
  /// A new name gets the next id.
  [[nodiscard]] LabelId label(const std::string& name);
  /// One of the cluster's labels, in any case.
  [[nodiscard]] std::optional<LabelId> find_label(const std::string& name) const;
  [[nodiscard]] std::vector<LabelResources> totals() const;
  /// What `capsched check` says of a plan on this cluster.
  [[nodiscard]] Diagnostics warnings_of(const CapacityPlan& plan) const;
  [[nodiscard]] bool has_capabilities() const { return has_capabilities_; }
  /// Hadoop's live maximum-am-resource-percent.
  [[nodiscard]] float am_share(const std::string& leaf, const std::string& label) const;
  /// Lists the leaves that preemption leaves alone.
  void protect_leaves(PreemptionSettings& settings) const;
  [[nodiscard]] std::string explain(const Wait& wait, const AskSpec& ask, const std::string& user,
                                    const std::vector<std::string>& apps) const;

 private:
  enum class Comparison : std::uint8_t { kChanged, kDue, kDone };

  void rebuild_table();
  void tell_limits(const LiveLabel& live);
  [[nodiscard]] std::vector<NamedCap> all_caps() const;
  [[nodiscard]] std::size_t live_position(QueueId id) const;

  Allocator& allocator_;
  CapacityPlan configured_;
  CapacityPlan plan_;
  bool plan_is_new_ = true;
  bool has_capabilities_ = false;
  LiveTree live_;
  std::vector<QueueId> ids_;  ///< of each live queue
  std::unordered_map<std::string, QueueId> by_path_;
  std::vector<std::string> label_names_{""};
  std::unordered_map<std::string, LabelId> labels_{{"", kNoLabel}};
  Comparison comparison_ = Comparison::kDone;
};

}  // namespace capsched::yarn
