// The queues and scheduler settings that a configuration describes, with inheritance and defaults applied.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "capsched/diagnostic.hpp"
#include "capsched/ids.hpp"
#include "capsched/resources.hpp"
#include "config/configuration.hpp"
#include "config/hadoop_version.hpp"
#include "config/keys.hpp"
#include "core/resource_calculator.hpp"
#include "core/resource_types.hpp"
#include "engine/queues/acl.hpp"
#include "engine/queues/capacity_setting.hpp"
#include "engine/queues/placement_rules.hpp"
#include "labels/label_totals.hpp"

namespace capsched {

struct QueueDefaults;

enum class QueueKind : std::uint8_t {
  kLeaf,
  kParent,         ///< has children, or flexible auto-creation
  kManagedParent,  ///< auto-create-child-queue.enabled
  kPlan,           ///< reservable: Hadoop gives it one child, NAME-default
  kReservation,    ///< that child
};

enum class QueueState : std::uint8_t { kRunning, kStopped };

enum class Ordering : std::uint8_t {
  kFifo,                 ///< of a leaf's applications
  kFair,                 ///< of a leaf's applications
  kUtilization,          ///< of a parent's children
  kPriorityUtilization,  ///< of a parent's children
};

/// As typed in ordering-policy.
[[nodiscard]] std::string_view name_of(Ordering ordering);

/// What one queue's keys say about one label.
struct LabelSettings {
  std::string label;
  CapacitySetting min;
  CapacitySetting max;
  /// The absolute maximum in force: max.amounts, or the parent's where only the minimum is absolute.
  Resources absolute_max;
  float am_share = 0;       ///< maximum-am-resource-percent, where 1 is all
  float kept_share = 0;     ///< of the parent, from its weight before a refresh; see refresh/stale.hpp
  float kept_capacity = 0;  ///< the absolute capacity that went with that

  bool operator==(const LabelSettings&) const = default;
};

/// Legacy mode: the share of its parent that a queue has by weight, given the sum of its family's.
[[nodiscard]] inline float weighed_share(const LabelSettings& settings, float weight_sum) {
  return weight_sum > 1e-6 ? settings.min.weight / weight_sum : settings.kept_share;
}

struct UserWeight {
  float value = 1;
  const Property* source = nullptr;
};

/// The weights that one queue sets, over those that it inherits.
struct UserWeights {
  std::map<std::string, UserWeight, std::less<>> own;
  std::shared_ptr<const UserWeights> inherited;
  float least = 0;  ///< bounds on `own`
  float most = 0;

  [[nodiscard]] const UserWeight* find(std::string_view user) const;
};

struct Queue {
  std::string path;
  std::string name;
  QueueId parent = kRootQueue;  ///< the root's is itself
  std::vector<QueueId> children;
  int depth = 0;
  QueueKind kind = QueueKind::kLeaf;
  /// Listed twice. Hadoop gives capacity to both copies, and applications only to the later one.
  bool shadowed = false;
  KeyNode keys;                           ///< yarn.scheduler.capacity.PATH
  const Property* declaration = nullptr;  ///< the parent's list of queues
  /// Owns `keys` if the queue is auto-created; null otherwise.
  std::shared_ptr<const Properties> created_from;

  QueueState state = QueueState::kRunning;
  int priority = 0;
  Ordering ordering = Ordering::kFifo;
  /// Sorted: "", then each label that one of the queue's keys names. The root has every queue's.
  std::vector<LabelSettings> labels;
  std::vector<std::string> accessible_labels;  ///< sorted; {"*"} is all
  std::optional<std::string> default_label;
  Resources max_allocation;
  int max_parallel_apps = 0;
  std::int64_t max_lifetime_s = -1;  ///< none unless positive
  std::int64_t default_lifetime_s = -1;
  bool default_lifetime_is_set = false;             ///< here or above
  std::shared_ptr<const UserWeights> user_weights;  ///< null if there are none
  QueueAcls acls;

  bool creates_queues = false;  ///< by either kind of auto-creation
  bool allow_zero_sum = false;  ///< of a parent's children

  // Leaves only.
  float user_limit_percent = 100;
  float user_limit_factor = 1;  ///< -1 is no limit
  int max_applications = -1;    ///< negative where it follows from the capacity; see Resolution
  int default_app_priority = 0;
  bool size_based_weight = false;

  [[nodiscard]] bool is_leaf() const { return kind == QueueKind::kLeaf; }
  [[nodiscard]] bool takes_applications() const { return is_leaf() || kind == QueueKind::kReservation; }
  [[nodiscard]] bool is_flexible_parent() const { return kind == QueueKind::kParent && creates_queues; }
  [[nodiscard]] bool is_root() const { return depth == 0; }
  /// Whether Hadoop treats its capacity as an amount rather than as a share.
  [[nodiscard]] bool is_absolute(bool legacy_mode) const {
    return legacy_mode ? labels.front().min.is_absolute : labels.front().min.all_absolute;
  }
  [[nodiscard]] const LabelSettings* settings_for(std::string_view label) const;
  [[nodiscard]] float weight_of(std::string_view user) const;
  [[nodiscard]] bool can_access(std::string_view label) const;
  /// The queue's own key, or null.
  [[nodiscard]] const Property* typed(Key setting) const { return keys.find(name_of(setting)); }
  /// The same for the key that sets its largest container in one resource.
  [[nodiscard]] const Property* typed_allocation(std::size_t type, HadoopVersion version) const;
  /// The full key of one of this queue's settings, for a label if one is given.
  [[nodiscard]] std::string key(std::string_view setting, std::string_view label = "") const;
};

struct SchedulerSettings {
  HadoopVersion version = kNewestHadoop;
  ResourceTypes types;
  ResourceCalculator calculator;
  bool legacy_mode = true;
  /// As in a standard installation. A mutable store or another provider can keep the file elsewhere.
  bool file_on_class_path = true;
  /// At start Hadoop asks for the mode a second time, of its class path, for the shares behind application
  /// counts and the order of queues. If legacy mode is off only in a scheduler file that was not found
  /// there, weights and vectors of percentages count as a share of 0.
  bool legacy_mode_on_class_path = true;
  Resources min_allocation;
  Resources max_allocation;
  int max_applications = 0;
  int global_queue_max_applications = -1;
  int max_app_priority = 0;
  int max_parallel_apps_per_user = 0;
  std::map<std::string, int, std::less<>> max_parallel_apps_by_user;
  std::vector<std::string> tier_names;  ///< of tier 1, 2 and so on

  [[nodiscard]] bool has(Trait trait) const { return capsched::has(version, trait); }
};

struct QueueTree {
  std::shared_ptr<const Configuration> configuration;  ///< owns the properties that the queues point to
  SchedulerSettings settings;
  PlacementSettings placement;
  std::shared_ptr<const QueueDefaults> defaults;  ///< kept for auto-created queues
  /// By QueueId: depth first, siblings in Hadoop's order; then the auto-created ones, parents first.
  std::vector<Queue> queues;
  /// Full paths, and short names with every queue that has them. Shadowed queues are in neither. In a release
  /// without full paths, a name belongs to the one of them that Hadoop builds last.
  std::unordered_map<std::string, QueueId> by_path;
  std::unordered_map<std::string, std::vector<QueueId>> by_name;

  [[nodiscard]] const Queue& operator[](QueueId id) const { return queues[index_of(id)]; }
  /// Null if there is none.
  [[nodiscard]] const Queue* at_path(const std::string& path) const;
  /// By full path, or by a short name that only one queue has.
  [[nodiscard]] std::optional<QueueId> find(const std::string& name) const;
  /// The same as the release does it for a submission or a rule: not every one knows full paths.
  [[nodiscard]] std::optional<QueueId> look_up(const std::string& name) const;
  /// What to submit to, or to write in a mapping, so that the release finds this queue.
  [[nodiscard]] const std::string& address_of(const Queue& queue) const {
    return settings.has(Trait::kFullPaths) ? queue.path : queue.name;
  }
  /// Whether another queue has its name, in a release that has no other way to find it.
  [[nodiscard]] bool has_lost_name(const Queue& queue) const;
  [[nodiscard]] bool is_ambiguous(const std::string& name) const;
  [[nodiscard]] KeyNode scheduler_keys() const {
    return configuration->properties.root().at(kSchedulerPrefix);
  }
  /// A key of the site or of the whole scheduler, or null.
  [[nodiscard]] const Property* typed(Key key) const;
  /// The key that sets the cluster's largest container in one resource, or would.
  [[nodiscard]] std::string allocation_key(std::size_t type) const;
  /// Where a queue's setting is typed, or else where the queue is declared.
  [[nodiscard]] SourceLocation locate(const Queue& queue, std::string_view setting,
                                      std::string_view label = "") const;
};

}  // namespace capsched
