// Why preemption does not help a request that waits, and which keys would change that.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "labels/cluster.hpp"
#include "plan/scheduler/app.hpp"
#include "plan/scheduler/hosted_cluster.hpp"
#include "simulator/waits/holdings.hpp"

namespace capsched::sim {

/// What would stand in the way even if preemption were on. The comments say which queue is meant.
enum class Obstacle : std::uint8_t {
  kNoQuestion,  ///< it waits for something that preemption has nothing to do with
  kNone,
  kUnderWay,  ///< none, and stock Hadoop has given notices
  kUserLimit,
  kUserCeiling,  ///< the user holds just what the factor allows: Hadoop would grant one more, but not preempt
                 ///< for it
  kLeafMaximum,
  kNoGuarantee,
  kHasGuarantee,
  kWouldPassGuarantee,
  kHoldsAll,  ///< no other queue holds anything
  kBorrows,   ///< it has a guarantee on `label`, and does not ask for that
  kReserved,  ///< Hadoop counts its reservations as if it had them
  // Of those who hold the room, from the least promising.
  kNobodyOver,
  kDeadZone,      ///< the holder
  kTooLarge,      ///< the holder, whose containers are more than a round may take
  kConservative,  ///< the holder, which leaves a resource unused
  kProtected,     ///< the one that sets disable_preemption
  // Within the leaf.
  kInnerOneUser,  ///< only applications of its own user hold more than their share
  kInnerOff,
  kInnerDisabled,  ///< the one that sets intra-queue-preemption.disable_preemption
  kInnerThreshold,
  kInnerOrder,
  kInnerConservative,
};

struct Outlook {
  Obstacle obstacle = Obstacle::kNoQuestion;
  QueueId queue{};  ///< the leaf, unless the obstacle says otherwise
  LabelId label = kNoLabel;
  bool operator==(const Outlook&) const = default;
};

struct Advice {
  std::string why;                ///< a clause; empty if preemption is no question, or will help
  std::vector<std::string> keys;  ///< each of them is in the way
  std::string besides;            ///< a clause on the next obstacle, with its keys
};

struct Moment {
  Millis now = 0;
  Millis not_before = 0;     ///< what was found out about other queues then or later is taken to hold still
  bool has_notices = false;  ///< the last round of preemption has left containers to kill
};

/// It holds queue ids and settings, so make another when the tree is replaced.
class PreemptionOutlook {
 public:
  /// All three must outlive this.
  PreemptionOutlook(const scheduling::HostedCluster& host, const Cluster& cluster, const Holdings& holdings);
  /// Whether a queue that was appended has changed what it knows.
  [[nodiscard]] bool is_stale() const { return failing_ && !host_.tree()[*failing_].children.empty(); }

  [[nodiscard]] Outlook of(AppId id, const scheduling::App& app, const Wait& wait, const Resources& size,
                           const Moment& moment);
  [[nodiscard]] Advice advice_on(const Outlook& outlook) const;

 private:
  struct Survey {
    Millis at = -1;
    Outlook best;
  };

  [[nodiscard]] Resources used(QueueId queue, LabelId label) const;
  [[nodiscard]] bool may_claim(QueueId queue, LabelId label, const Resources& needed) const;
  [[nodiscard]] bool is_above(QueueId queue, LabelId label, double margin) const;
  [[nodiscard]] std::optional<QueueId> disabler(QueueId leaf, Key key);
  [[nodiscard]] bool leaves_resource_unused(QueueId queue, LabelId label) const;
  [[nodiscard]] Outlook as_holder(QueueId leaf, LabelId label);
  [[nodiscard]] Outlook among_children(QueueId parent, LabelId label);
  [[nodiscard]] Outlook between_queues(QueueId leaf, const Wait& wait, const Resources& needed);
  [[nodiscard]] std::optional<Outlook> within_leaf(AppId id, QueueId leaf, LabelId label,
                                                   const Resources& size);
  [[nodiscard]] std::optional<Outlook> by_asking_for_label(AppId id, QueueId leaf, const Resources& needed);
  [[nodiscard]] bool is_at_user_ceiling(AppId id, const scheduling::App& app, LabelId label) const;
  [[nodiscard]] Outlook for_room(AppId id, const scheduling::App& app, const Wait& wait, Resources needed);
  [[nodiscard]] Advice why_nothing_is_preempted();
  [[nodiscard]] Advice obstacle_in_words(const Outlook& outlook) const;

  const scheduling::HostedCluster& host_;
  const Cluster& cluster_;
  const Holdings& holdings_;
  bool is_stock_;

  Advice off_;  ///< why no container is ever preempted; empty if some may be
  float dead_zone_ = 0;
  float inner_threshold_ = 0;
  bool within_leaves_ = false;
  bool priority_first_ = false;
  bool balances_ = false;
  bool balancing_lapses_ = false;  ///< it is on, but its notices lapse before their wait is over
  bool clears_reserved_nodes_ = false;
  bool conservative_ = false;
  bool conservative_within_leaves_ = false;
  float share_per_round_ = 0;
  std::optional<QueueId> failing_;  ///< the parent on which every round fails

  std::map<std::pair<QueueId, Key>, std::optional<QueueId>> disablers_;
  std::map<std::pair<QueueId, LabelId>, Survey> surveys_;  ///< of a parent's children
  Moment moment_;
};

}  // namespace capsched::sim
