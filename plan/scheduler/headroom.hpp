// The most that each queue could hold of the default partition, beside what the others hold. A leaf's AM
// limit is a share of that.
#pragma once

#include <vector>

#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

/// As in Hadoop, a queue's headroom stays as it is until it is updated.
class Headroom {
 public:
  /// `host` must outlive this.
  explicit Headroom(const HostedCluster& host) : host_(host) {}

  [[nodiscard]] const Resources& of(QueueId queue) const { return headroom_[index_of(queue)]; }
  /// Of every queue. Call it when the tree or the totals have changed. Nothing may be set aside.
  void update_all();
  /// Of a queue and its ancestors.
  void update_down_to(QueueId queue);

  /// The allocator counts a whole batch of proposals as used, where Hadoop allocates one container at a time.
  /// This takes `amounts` of a leaf out of that usage, until the same is put back.
  void set_aside(QueueId leaf, const Resources& amounts);
  void put_back(QueueId leaf, const Resources& amounts) { set_aside(leaf, Resources() - amounts); }

 private:
  void update(QueueId queue);

  const HostedCluster& host_;
  // By QueueId.
  std::vector<Resources> headroom_;
  std::vector<Resources> used_;  ///< at the last update
  std::vector<Resources> set_aside_;
};

}  // namespace capsched::scheduling
