// The most that each leaf could hold of the default partition, beside what the other queues hold. Its AM
// limit is a share of that.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

/// As in Hadoop, a leaf's headroom stays as it is until a heartbeat visits the leaf, or the queues above it
/// are updated. An update only notes what the queues hold, and of() works out the rest.
class Headroom {
 public:
  /// `host` must outlive this.
  explicit Headroom(const HostedCluster& host) : host_(host) {}

  [[nodiscard]] const Resources& of(QueueId leaf) const;

  /// Call it when the tree has been replaced, and then update the root.
  void forget_queues() { records_.clear(); }
  /// Call it when the totals have changed or a queue has been added. Hadoop takes the headroom of `top` to be
  /// the whole cluster. Only the `occupied` queues hold anything, and nothing may be set aside.
  void update_below(QueueId top, std::span<const QueueId> occupied);
  /// Whether the last update_below() has covered the queue.
  [[nodiscard]] bool was_updated(QueueId queue) const;

  /// A heartbeat has handed this limit down to the leaf.
  void visit(QueueId leaf, const Resources& told);
  /// What a heartbeat would hand down to a queue now.
  [[nodiscard]] Resources told_now(QueueId queue) const;

  /// The allocator counts a whole batch of proposals as used, where Hadoop allocates one container at a time.
  /// This takes `amounts` of a leaf out of that usage, until the same is put back.
  void set_aside(QueueId leaf, const Resources& amounts);
  void put_back(QueueId leaf, const Resources& amounts) { set_aside(leaf, Resources() - amounts); }

 private:
  /// Updates are numbered from 1.
  struct Record {
    QueueId parent{};
    std::int64_t last_as_top = 0;  ///< the last update below it
    std::int64_t held_in = 0;      ///< the last update that found it occupied
    Resources held;                ///< then
    mutable std::int64_t known_in = 0;
    mutable Resources headroom;  ///< as of that update, or of a visit after it
    Resources set_aside;
  };

  [[nodiscard]] Resources held_now(QueueId queue) const;
  [[nodiscard]] Resources told(QueueId queue, const Resources& parent_headroom,
                               const Resources& siblings_hold) const;
  [[nodiscard]] Resources told_in(std::int64_t update, QueueId queue) const;
  void take(QueueId leaf, const Resources& told) const;

  const HostedCluster& host_;
  std::vector<Record> records_;  ///< by QueueId
  std::int64_t updates_ = 0;
  QueueId last_top_{};
};

}  // namespace capsched::scheduling
