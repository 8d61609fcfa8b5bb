// Capacity Scheduler properties in; Hadoop's verdict and every queue's minimum and maximum out.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "capsched/diagnostic.hpp"
#include "capsched/ids.hpp"
#include "capsched/resources.hpp"
#include "capsched/result.hpp"

namespace capsched {

/// A property that the host has loaded. The place is optional, and only shows in diagnostics.
struct ConfigProperty {
  std::string key;
  std::string value;
  std::string file;
  int line = 0;
};

/// What one node label's usable nodes add up to.
struct LabelResources {
  std::string name;
  Resources total;
};

struct PlannedQueue {
  std::string path;
  QueueId parent = kRootQueue;  ///< the root's is itself
  bool leaf = false;
};

struct Guarantee {
  Resources min;
  Resources max;
  float absolute_capacity = 0;  ///< Hadoop's idea of the share of the label, from 0 to 1
  bool accessible = true;       ///< whether the queue may use the label
};

struct Guarantees {
  std::vector<std::vector<Guarantee>> by_label;  ///< by LabelId, then by QueueId
  Diagnostics warnings;                          ///< the capacity warnings and notes on this cluster
};

/// An immutable, judged configuration. Copies share it, and any thread may use it. It does no I/O.
class CapacityPlan {
 public:
  /// Judges the properties as Hadoop 3.5 does at start. A later property overrides an earlier one.
  explicit CapacityPlan(const std::vector<ConfigProperty>& properties);

  [[nodiscard]] bool accepted() const;
  [[nodiscard]] const Diagnostics& diagnostics() const;

  // The rest is empty or default unless the plan is accepted.
  /// In the order of Resources.
  [[nodiscard]] const std::vector<std::string>& resource_types() const;
  [[nodiscard]] Calculator calculator() const;
  [[nodiscard]] const Resources& minimum_allocation() const;
  /// By QueueId: parents first.
  [[nodiscard]] const std::vector<PlannedQueue>& queues() const;

  /// `cluster` is by LabelId, so its first name is "". Fails if the plan is not accepted, a name repeats,
  /// an amount is negative or of an unknown type, or the table would pass the size limit.
  [[nodiscard]] Result<Guarantees> resolve(const std::vector<LabelResources>& cluster) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace capsched
