// maximum-applications and max-parallel-apps: how many applications may be present, and how many may run.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "labels/label_totals.hpp"

namespace capsched {

struct Queue;
struct QueueTree;
struct SchedulerSettings;

/// The most applications, pending and active, of a leaf and of one user in it.
struct ApplicationCounts {
  int per_queue = 0;
  int per_user = 0;
};

/// `shares` are the leaf's absolute capacities, one for each of `labels`, the default partition first.
[[nodiscard]] ApplicationCounts count_applications(const QueueTree& tree, const Queue& leaf,
                                                   const LabelTotals& labels, std::span<const float> shares,
                                                   bool has_nodes);

/// Whether a leaf without a maximum-applications of its own gets the global count per queue, rather than a
/// share of a count.
[[nodiscard]] bool has_flat_count(const SchedulerSettings& settings, const Queue& leaf);

/// The applications that are there before one more is submitted.
struct ApplicationsPresent {
  std::int64_t in_cluster = 0;
  std::int64_t in_queue = 0;
  std::int64_t of_user = 0;  ///< in that queue
};

struct FullCount {
  enum class Scope : std::uint8_t { kCluster, kQueue, kUser };

  Scope scope;
  std::int64_t present;
  int limit;
};

/// The first count that refuses one more application in `leaf`, whose own limits are `most`.
[[nodiscard]] std::optional<FullCount> full_count(const QueueTree& tree, const Queue& leaf,
                                                  const ApplicationCounts& most,
                                                  const ApplicationsPresent& present);

/// How many of a user's applications may run at once, over all queues. A queue's is Queue::max_parallel_apps.
[[nodiscard]] int max_parallel_apps_of(const SchedulerSettings& settings, std::string_view user);
/// The key that sets it for that user alone.
[[nodiscard]] std::string max_parallel_apps_key(std::string_view user);

}  // namespace capsched
