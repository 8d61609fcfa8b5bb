// Capacity Scheduler properties in; Hadoop's verdict, and all that the allocator needs to know of them, out.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/cluster_spec.hpp"
#include "capsched/diagnostic.hpp"
#include "capsched/ids.hpp"
#include "capsched/plan_types.hpp"
#include "capsched/resources.hpp"
#include "capsched/result.hpp"

namespace capsched {

struct Configuration;
struct StartUp;

/// An immutable, judged configuration. Copies share it, and any thread may use it. It does no I/O:
/// capsched/load.hpp makes one from files. To run applications under it, give it to a Scheduler.
class CapacityPlan {
 public:
  /// Judges the properties as that release of Hadoop, such as "3.4.2", does at start; one that is not
  /// from 3.1 to 3.5 counts as the nearest, and any other text as 3.5. A later property overrides an earlier
  /// one.
  explicit CapacityPlan(const std::vector<ConfigProperty>& properties, std::string_view release = "3.5");

  [[nodiscard]] bool accepted() const;
  /// Only what Hadoop itself finds at start.
  [[nodiscard]] const Diagnostics& diagnostics() const;
  /// All that `capsched check` says, in its order, whether or not the plan is accepted. Fails if the cluster
  /// is invalid, or the input passes a limit.
  [[nodiscard]] Result<Diagnostics> check(const std::optional<ClusterSpec>& cluster = std::nullopt) const;

  // The rest is empty or default unless the plan is accepted.
  /// In the order of Resources.
  [[nodiscard]] const std::vector<std::string>& resource_types() const;
  [[nodiscard]] Calculator calculator() const;
  [[nodiscard]] const Resources& minimum_allocation() const;
  /// Rounds a container's size up to a multiple of that, as Hadoop does. The memory-only calculator leaves
  /// its memory and 1 vcore. No queue's maximum-allocation is applied.
  [[nodiscard]] Resources normalize(const Resources& size) const;
  /// For AllocatorSettings. Hadoop reads its key only at start.
  [[nodiscard]] bool masters_borrow() const;

  // For a host that drives an Allocator itself.
  /// By QueueId: parents first.
  [[nodiscard]] const std::vector<PlannedQueue>& queues() const;
  /// The table for Allocator::set_queues(), under the same ids.
  [[nodiscard]] std::vector<QueueSpec> queue_specs() const;
  /// Empty for an unknown queue.
  [[nodiscard]] std::vector<ResourceCap> capability(QueueId queue, std::string_view label) const;
  /// By full path, so also of an auto-created queue that this configuration would not create.
  [[nodiscard]] std::vector<ResourceCap> capability_at(std::string_view path, std::string_view label) const;
  /// QueueLimits::unlent, by its lending limit, for a queue that is guaranteed that much on the label.
  [[nodiscard]] Resources unlent_at(std::string_view path, std::string_view label,
                                    const Resources& guarantee) const;
  /// A leaf's AMs may hold their share of each capability on its path. Empty if this one may start.
  [[nodiscard]] std::string why_capped(const NextMaster& master) const;
  /// Of tier 1, 2 and so on.
  [[nodiscard]] const std::vector<std::string>& tier_names() const;
  /// These two fail for a value that does not stop Hadoop's scheduler from starting, but is unusable.
  [[nodiscard]] Result<LocalityDelay> locality_delay() const;
  /// Nothing if preemption is off.
  [[nodiscard]] Result<std::optional<PlannedPreemption>> preemption() const;

  /// The same plan, with those of the leaves that it lacks and Hadoop would auto-create. Ids stay.
  [[nodiscard]] CapacityPlan with_created(const std::vector<std::string>& leaves) const;

  /// `cluster` is by LabelId, so its first name is "". Fails if the plan is not accepted, a name repeats,
  /// an amount is negative or of an unknown type, or the table would pass the size limit.
  [[nodiscard]] Result<Guarantees> resolve(const std::vector<LabelResources>& cluster) const;
  /// The warnings and notes of `capsched check`. Without a usable `cluster`, those that need none.
  /// `non_exclusive` names the labels whose idle nodes serve requests without a label.
  [[nodiscard]] Diagnostics warnings(const std::vector<LabelResources>& cluster = {},
                                     const std::vector<std::string>& non_exclusive = {}) const;
  /// Puts a wait into words, with the key to change. `label` names the wait's, and `guarantee` is its
  /// queue's minimum there. `apps` are the names of the wait's.
  [[nodiscard]] std::string explain(const Wait& wait, const AskSpec& ask, std::string_view user,
                                    const std::string& label, const Resources& guarantee,
                                    const std::vector<std::string>& apps = {}) const;

  // For capsched's own modules: these types are not installed.
  /// An empty `release` is assumed to be the latest. Throws InputError for an unknown one, and past a limit.
  [[nodiscard]] static CapacityPlan of(std::shared_ptr<const Configuration> files, std::string_view release);
  [[nodiscard]] const StartUp& started() const;

 private:
  struct State;
  explicit CapacityPlan(std::shared_ptr<const State> state);

  std::shared_ptr<const State> state_;
};

}  // namespace capsched
