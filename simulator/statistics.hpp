// Waiting times and usage over a run, in memory that does not grow with the number of containers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "core/amounts.hpp"
#include "engine/queues/queue_tree.hpp"
#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::sim {

/// Counts waits in buckets that widen with the wait, so a quantile is right to 1 part in 32.
class WaitHistogram {
 public:
  void add(Millis wait);
  void merge(const WaitHistogram& other);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] Millis longest() const { return longest_; }
  /// The wait that this share (0 to 1) of all waits does not exceed; 0 if there are none.
  [[nodiscard]] Millis quantile(double share) const;

 private:
  std::vector<std::int64_t> buckets_;
  std::int64_t count_ = 0;
  Millis shortest_ = kUnlimited;
  Millis longest_ = 0;
};

/// Of some durations, such as the turnarounds of a queue's applications. All 0 if there are none.
struct Spread {
  std::int64_t count = 0;
  Millis mean = 0;    ///< rounded
  Millis median = 0;  ///< of an even number, the mean of the middle two
  Millis p95 = 0;     ///< the shortest that 95% of them do not exceed
};

[[nodiscard]] Spread spread_of(std::vector<Millis> durations);

/// One queue's subtree on one label.
struct Usage {
  Resources current;
  Resources peak;     ///< of each resource by itself
  Resources average;  ///< over the time of the run, rounded; `current` if that is 0
};

class UsageMeter {
 public:
  UsageMeter(const QueueTree& tree, std::size_t labels);
  void follow_queues(const QueueTree& tree, const scheduling::Renumbering& moved);

  /// These count a container from its leaf to the root.
  void start(QueueId leaf, LabelId label, const Amounts& size, Millis now);
  void end(QueueId leaf, LabelId label, const Amounts& size, Millis now);

  /// Queues and labels, each with what it held before it was first changed.
  using Touched = std::map<std::pair<QueueId, LabelId>, Resources>;
  void watch() { watched_ = true; }
  /// Since the last call, once watch() has been called.
  [[nodiscard]] Touched take_touched();

  [[nodiscard]] const std::string& path_of(QueueId queue) const { return paths_[index_of(queue)]; }
  [[nodiscard]] Resources current(QueueId queue, LabelId label) const;
  /// By queue, then label, for a run that ends then.
  [[nodiscard]] std::vector<std::vector<Usage>> summaries(Millis end);

 private:
  /// One queue on one label.
  struct Gauge {
    std::ptrdiff_t to_parent = 0;  ///< how far off the parent's gauge is; 0 for the root
    Amounts current;
    Amounts peak;
  };
  /// Of one resource there: the sum of each change times its time. The area under the curve follows from it.
  struct Moment {
    double own = 0;      ///< of the queue's own containers, since hand_up_moments()
    double settled = 0;  ///< of its subtree, until then
  };
  struct OfQueue {
    std::vector<Gauge> gauges;
    std::vector<Moment> moments;
  };

  [[nodiscard]] std::size_t place_of(QueueId queue, LabelId label) const {
    return index_of(queue) * labels_ + index_of(label);
  }
  template <Amount kSign>
  void count(QueueId leaf, LabelId label, const Amounts& size, Millis now);
  void hand_up_moments();

  void touch(QueueId leaf, LabelId label);

  bool watched_ = false;
  Touched touched_;
  std::size_t labels_;
  std::size_t types_;
  std::vector<QueueId> parents_;
  std::vector<std::string> paths_;
  std::map<std::string, OfQueue> of_removed_;  ///< by path, in case that queue comes back
  std::vector<Gauge> gauges_;
  std::vector<Moment> moments_;  ///< by gauge, then resource
};

}  // namespace capsched::sim
