// What a host tells a CapacityPlan, and what it gets back.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/diagnostic.hpp"
#include "capsched/ids.hpp"
#include "capsched/preemption.hpp"
#include "capsched/resources.hpp"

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
  /// Auto-created by a managed parent, which gives and takes its guarantee as applications come and go.
  bool managed = false;
};

struct Guarantee {
  Resources min;
  Resources max;
  float absolute_capacity = 0;  ///< Hadoop's idea of the share of the label, from 0 to 1
  bool accessible = true;       ///< whether the queue may use the label
  bool operator==(const Guarantee&) const = default;
};

struct Guarantees {
  std::vector<std::vector<Guarantee>> by_label;  ///< by LabelId, then by QueueId
  Diagnostics warnings;                          ///< the capacity warnings and notes on this cluster
};

struct PlannedPreemption {
  Millis interval = 0;  ///< between two calls of Allocator::preempt()
  PreemptionSettings settings;
};

/// An ApplicationMaster that is about to start.
struct NextMaster {
  std::string_view leaf;  ///< the full path
  std::string_view label;
  float share = 1;  ///< the leaf's maximum-am-resource-percent on that label
  Resources held;   ///< by the leaf's other AMs there
  Resources needed;
};

}  // namespace capsched
