// Reads one queue's keys, given its parent's settings.
#pragma once

#include <string>
#include <vector>

#include "config/key_reader.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// The scheduler-wide values that a queue's keys fall back on.
struct QueueDefaults {
  float am_share;
  float user_limit_percent;
  float user_limit_factor;
  int max_parallel_apps;
  std::vector<std::string> labels;  ///< the root's, if it has every label that a key names; sorted, "" first
  KeyNode scheduler;
  Value node_order;

  /// `scheduler` stands at yarn.scheduler.capacity.
  [[nodiscard]] static QueueDefaults read(const KeyReader& scheduler);
};

/// One queue being read. Its place in the tree and its kind are already set.
struct QueueReading {
  Queue& queue;
  const Queue* parent;  ///< null for the root
  const KeyReader& keys;
  const SchedulerSettings& settings;
  const QueueDefaults& defaults;
};

void read_queue_settings(const QueueReading& reading);

// The parts of that, in files of their own.
void read_label_settings(const QueueReading& reading);
void read_max_allocation(const QueueReading& reading);
[[nodiscard]] std::vector<std::string> read_all_labels(const KeyReader& scheduler);

}  // namespace capsched
