// Every queue's effective minimum and maximum on a given cluster, and how each came about.
#pragma once

#include <cstdint>
#include <vector>

#include <algorithm>
#include <span>
#include "capsched/ids.hpp"
#include "capsched/resources.hpp"
#include "engine/limits/application_counts.hpp"
#include "engine/queues/capacity_setting.hpp"
#include "labels/label_totals.hpp"

namespace capsched {

/// The steps behind one queue's figures for one resource on one label.
struct Derivation {
  enum class Maximum : std::uint8_t { kInherited, kAbsolute, kPercent };

  bool configured = false;  ///< if not, the figures are 0 and the rest means nothing
  Capacity asked;
  /// What a percentage or weight is taken of; for an absolute amount, the parent's minimum.
  double base = 0;
  /// The siblings' sum, this queue included: of weights, or of absolute amounts.
  double sibling_sum = 0;
  bool downscaled = false;
  double computed = 0;  ///< the minimum, rounded but not yet cut down to anything

  Maximum maximum = Maximum::kInherited;
  double max_asked = 0;     ///< an amount, or a number out of 100
  double max_computed = 0;  ///< rounded, but not yet cut down to the parent's

  bool without_memory = false;  ///< set to 0 because the queue got no memory
  bool cut_to_maximum = false;
  bool cut_to_remainder = false;  ///< of the parent, after the siblings before it
};

/// One queue on one label.
struct Partition {
  Resources min;
  Resources max;
  Resources am_limit;           ///< of a leaf, on an idle cluster
  Resources am_base;            ///< what that is a share of
  float absolute_capacity = 0;  ///< Hadoop's own idea of the share of the label, where 1 is all; may be NaN
  float absolute_max_capacity = 0;
};

/// Hadoop's six capacity warnings.
enum class FindingKind : std::uint8_t {
  kZeroResource,
  kOverutilized,
  kExceedsMax,
  kMaxExceedsParent,
  kUnderutilized,
  kDownscaled,
};

/// A warning as numbers; capacity_warnings puts it into words.
struct Finding {
  FindingKind kind;
  QueueId queue;
  LabelId label;
  std::size_t resource;
  double wanted;
  double available;
};

struct Resolution {
  /// The cluster's labels, under their own ids, then those that only the configuration names.
  LabelTotals labels;
  std::size_t cluster_labels = 0;
  std::size_t resource_types = 0;
  std::vector<ApplicationCounts> max_applications;  ///< by QueueId, for leaves
  std::vector<Finding> findings;
  std::vector<Partition> partitions;
  std::vector<Derivation> derivations;

  [[nodiscard]] const Partition& at(QueueId queue, LabelId label) const {
    return partitions[cell(queue, label)];
  }
  [[nodiscard]] Partition& at(QueueId queue, LabelId label) { return partitions[cell(queue, label)]; }
  [[nodiscard]] const Derivation& why(QueueId queue, LabelId label, std::size_t resource) const {
    return derivations[cell(queue, label) * resource_types + resource];
  }
  [[nodiscard]] Derivation& why(QueueId queue, LabelId label, std::size_t resource) {
    return derivations[cell(queue, label) * resource_types + resource];
  }

  /// Whether the queue is guaranteed some memory on any label.
  [[nodiscard]] bool has_guarantee(QueueId queue) const {
    const auto row = std::span(partitions).subspan(cell(queue, kNoLabel), labels.size());
    return std::ranges::any_of(row, [](const Partition& one) { return one.min[kMemory] > 0; });
  }

 private:
  [[nodiscard]] std::size_t cell(QueueId queue, LabelId label) const {
    return index_of(queue) * labels.size() + index_of(label);
  }
};

}  // namespace capsched
