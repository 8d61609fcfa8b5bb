// maximum-am-resource-percent: how much the ApplicationMasters of a leaf, and of one of its users, may hold.
#pragma once

#include <optional>
#include <string_view>

#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// The AM limit of one leaf on one label. What it is made of must outlive it.
class AmLimit {
 public:
  /// `guarantee` is the leaf's effective minimum on the label.
  AmLimit(const SchedulerSettings& settings, const Queue& leaf, std::string_view label,
          const Resources& guarantee);

  /// maximum-am-resource-percent, where 1 is all; 0 on a label that the leaf's keys do not name.
  [[nodiscard]] float share() const { return share_; }

  /// What the leaf's limit is a share of: its guarantee or, on the default partition, its `headroom` if that
  /// is more.
  [[nodiscard]] Resources base(const Resources& headroom, const Resources& cluster) const;
  [[nodiscard]] Resources of_queue(const Resources& headroom, const Resources& cluster) const;

  /// A user's limit is a share of the guarantee alone, times the user's part of it, times this.
  [[nodiscard]] float user_factor() const;
  /// Of a user of that weight among `users`, where 1 is all.
  [[nodiscard]] float user_part(float weight, int users) const;
  /// At most `queue_limit`, which is what of_queue() gave. `cluster` is the total over all labels.
  [[nodiscard]] Resources of_user(float weight, int users, const Resources& queue_limit,
                                  const Resources& cluster) const;

 private:
  const SchedulerSettings& settings_;
  const Queue& leaf_;
  const Resources& guarantee_;
  bool on_default_partition_;
  float share_ = 0;
};

/// What a queue of maximum `max` is told that it could grow to on the default partition: what its parent
/// could, less what its siblings hold. The root's headroom is the whole `cluster`.
[[nodiscard]] Resources headroom_under(const SchedulerSettings& settings, const Resources& cluster,
                                       const Resources& parent_headroom, const Resources& parent_max,
                                       const Resources& siblings_hold, const Resources& max);
/// What a leaf makes of the headroom that it is `told`.
[[nodiscard]] Resources leaf_headroom(const SchedulerSettings& settings, const Resources& cluster,
                                      const Resources& told, const Resources& max);

/// The resource in which one more `am` would pass the limit of AMs that hold `held`. The first always starts.
[[nodiscard]] std::optional<std::size_t> am_excess(const ResourceCalculator& calculator,
                                                   const Resources& held, const Resources& am,
                                                   const Resources& limit);

}  // namespace capsched
