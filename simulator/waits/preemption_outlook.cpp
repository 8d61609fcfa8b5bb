#include "simulator/waits/preemption_outlook.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "engine/limits/leaf_user_limit.hpp"
#include "plan/monitor_reader.hpp"
#include "plan/remedies.hpp"

namespace capsched::sim {
namespace {

bool lacks_room(const Wait& wait) {
  const WaitCause cause = wait.cause;
  return (cause == WaitCause::kRoomKept && wait.queue == kRootQueue) || cause == WaitCause::kNodesFull ||
         cause == WaitCause::kQueueMaximum || cause == WaitCause::kClearingNodes ||
         cause == WaitCause::kNodesHeld || cause == WaitCause::kNodesReserved ||
         cause == WaitCause::kGangDoesNotFit || cause == WaitCause::kHoldingRoom;
}

const Outlook& more_promising(const Outlook& a, const Outlook& b) {
  if (a.obstacle == Obstacle::kNone || b.obstacle == Obstacle::kNone)
    return a.obstacle == Obstacle::kNone ? a : b;
  return b.obstacle > a.obstacle ? b : a;
}

}  // namespace

PreemptionOutlook::PreemptionOutlook(const scheduling::HostedCluster& host, const Cluster& cluster,
                                     const Holdings& holdings)
    : host_(host), cluster_(cluster), holdings_(holdings), is_stock_(host.predicts_hadoop()) {
  off_ = why_nothing_is_preempted();
  // These matter while preemption is off too: they say what turning it on would do.
  const MonitorReader reader(host.tree());
  const KeyReader& keys = reader.all();
  dead_zone_ = keys.real(Key::kPreemptionDeadZone);
  inner_threshold_ = keys.real(Key::kInnerPreemptionThreshold);
  within_leaves_ = keys.boolean(Key::kInnerPreemption);
  priority_first_ = to_lower(keys.value(Key::kInnerPreemptionOrder).text) == "priority_first";
  if (!is_stock_) return;
  clears_reserved_nodes_ = keys.boolean(Key::kPreemptionForReserved);
  conservative_ = keys.boolean(Key::kPreemptionConservative);
  conservative_within_leaves_ = keys.boolean(Key::kInnerPreemptionConservative);
  share_per_round_ = keys.real(Key::kPreemptionPerRound);
  const auto millis = [&](Key key) { return static_cast<double>(keys.long_integer(key)); };
  const bool notices_last = millis(Key::kPreemptionBalanceWait) <=
                            2 * millis(Key::kPreemptionWait) + millis(Key::kPreemptionInterval);
  balances_ = keys.boolean(Key::kPreemptionBalances) && notices_last;
  balancing_lapses_ = keys.boolean(Key::kPreemptionBalances) && !notices_last;
}

Resources PreemptionOutlook::used(QueueId queue, LabelId label) const {
  return host_.allocator().queue_usage(queue, label);
}

/// Hadoop preempts for any queue below its guarantee; the plugin only if the container fits within it.
bool PreemptionOutlook::may_claim(QueueId queue, LabelId label, const Resources& needed) const {
  const Resources& guarantee = host_.figures(queue, label).min;
  const Resources held = used(queue, label);
  const ResourceCalculator& calculator = host_.tree().settings.calculator;
  if (is_stock_) return calculator.less(held, guarantee, host_.totals()[index_of(label)].total);
  for (std::size_t type = 0; type < calculator.counted(); ++type) {
    if (needed[type] > 0 && needed[type] > guarantee[type] - held[type]) return false;
  }
  return true;
}

bool PreemptionOutlook::is_above(QueueId queue, LabelId label, double margin) const {
  const Resources held = used(queue, label);
  if (held.is_zero()) return false;
  const Resources& guarantee = host_.figures(queue, label).min;
  for (std::size_t type = 0; type < host_.tree().settings.calculator.counted(); ++type) {
    if (static_cast<double>(held[type] - guarantee[type]) > static_cast<double>(guarantee[type]) * margin)
      return true;
  }
  return false;
}

std::optional<QueueId> PreemptionOutlook::disabler(QueueId leaf, Key key) {
  const auto [entry, is_new] = disablers_.try_emplace({leaf, key});
  if (is_new) entry->second = remedy::preemption_disabler(host_.tree(), leaf, key);
  return entry->second;
}

/// With conservative-drf, Hadoop takes nothing from such a queue.
bool PreemptionOutlook::leaves_resource_unused(QueueId queue, LabelId label) const {
  const Resources held = used(queue, label);
  for (std::size_t type = 0; type < host_.tree().settings.calculator.counted(); ++type) {
    if (held[type] == 0) return true;
  }
  return false;
}

/// Of a leaf above its guarantee.
Outlook PreemptionOutlook::as_holder(QueueId leaf, LabelId label) {
  if (const std::optional<QueueId> setter = disabler(leaf, Key::kDisablePreemption))
    return {Obstacle::kProtected, *setter, label};
  if (!is_above(leaf, label, dead_zone_)) return {Obstacle::kDeadZone, leaf, label};
  if (conservative_ && leaves_resource_unused(leaf, label)) return {Obstacle::kConservative, leaf, label};
  const double per_round = static_cast<double>(host_.total()[kMemory]) * share_per_round_;
  if (per_round > 0 && off_.why.empty() && !moment_.has_notices &&
      static_cast<double>(holdings_.largest_container(host_.tree()[leaf].path)) > per_round)
    return {Obstacle::kTooLarge, leaf, label};
  return {Obstacle::kNone, kRootQueue, label};
}

/// Whether a leaf can be made to give, by way of queues that are all above their guarantees.
Outlook PreemptionOutlook::among_children(QueueId parent, LabelId label) {
  Survey& survey = surveys_[{parent, label}];
  if (survey.at >= std::max<Millis>(moment_.not_before, 0)) return survey.best;
  Outlook best{Obstacle::kNobodyOver, kRootQueue, label};
  for (const QueueId child : host_.tree()[parent].children) {
    if (best.obstacle == Obstacle::kNone) break;
    if (!is_above(child, label, 0)) continue;
    best = more_promising(
        best, host_.tree()[child].children.empty() ? as_holder(child, label) : among_children(child, label));
  }
  survey = {moment_.now, best};
  return best;
}

Outlook PreemptionOutlook::between_queues(QueueId leaf, const Wait& wait, const Resources& needed) {
  const LabelId label = wait.label;
  const ResourceCalculator& calculator = host_.tree().settings.calculator;
  if (wait.cause == WaitCause::kQueueMaximum && wait.queue == leaf)
    return {Obstacle::kLeafMaximum, leaf, label};
  if (!may_claim(leaf, label, needed)) {
    const Resources held = used(leaf, label);
    if (!held.is_zero() && held == used(kRootQueue, label)) return {Obstacle::kHoldsAll, leaf, label};
    if (balances_) return {};
    const Resources& guarantee = host_.figures(leaf, label).min;
    if (calculator.counted_part(guarantee).is_zero()) return {Obstacle::kNoGuarantee, leaf, label};
    const bool is_below = calculator.less(held, guarantee, host_.totals()[index_of(label)].total);
    return {is_below ? Obstacle::kWouldPassGuarantee : Obstacle::kHasGuarantee, leaf, label};
  }
  // A parent that has its guarantee must find the room among its own children.
  Outlook best{Obstacle::kNobodyOver, kRootQueue, label};
  for (QueueId scope = host_.tree()[leaf].parent;; scope = host_.tree()[scope].parent) {
    best = more_promising(best, among_children(scope, label));
    if (best.obstacle == Obstacle::kNone || scope == kRootQueue) break;
    if (may_claim(scope, label, needed)) continue;
    if (best.obstacle == Obstacle::kNobodyOver) best = {Obstacle::kHasGuarantee, scope, label};
    break;
  }
  if (best.obstacle != Obstacle::kNone || !is_stock_ || clears_reserved_nodes_) return best;
  const Resources reserved = host_.allocator().queue_reserved(leaf, label);
  const bool is_all_reserved =
      reserved[kMemory] > 0 && (reserved[kMemory] / std::max<Amount>(needed[kMemory], 1) >= wait.containers ||
                                !calculator.less(used(leaf, label) + reserved, host_.figures(leaf, label).min,
                                                 host_.totals()[index_of(label)].total));
  return is_all_reserved ? Outlook{Obstacle::kReserved, leaf, label} : best;
}

/// Nothing if the application has no ground to take from another of its leaf.
std::optional<Outlook> PreemptionOutlook::within_leaf(AppId id, QueueId leaf, LabelId label,
                                                      const Resources& size) {
  const Amount needed = std::min(size[kMemory], kMaxAmount);
  const Queue& queue = host_.tree()[leaf];
  const Amount guarantee = host_.figures(leaf, label).min[kMemory];
  if (guarantee == 0) return std::nullopt;
  const bool is_fair = queue.ordering == Ordering::kFair;
  const bool by_priority = !is_fair && holdings_.has_lower_priority(id, false);
  const bool in_either_order =
      holdings_.has_greater_user(id, needed, queue.user_limit_percent / 100, guarantee) ||
      (!is_stock_ &&
       (is_fair ? holdings_.is_below_fair_share(id, needed) : holdings_.has_lower_priority(id, true)));
  if (!by_priority && !in_either_order) {
    const bool is_expected =
        within_leaves_ && off_.why.empty() && is_fair && holdings_.is_below_fair_share(id, needed);
    return is_expected ? std::optional(Outlook{Obstacle::kInnerOneUser, leaf, label}) : std::nullopt;
  }
  if (!within_leaves_) return Outlook{Obstacle::kInnerOff, leaf, label};
  if (const std::optional<QueueId> setter = disabler(leaf, Key::kDisablePreemption))
    return Outlook{Obstacle::kProtected, *setter, label};
  if (const std::optional<QueueId> setter = disabler(leaf, Key::kDisableInnerPreemption))
    return Outlook{Obstacle::kInnerDisabled, *setter, label};
  const ResourceCalculator& calculator = host_.tree().settings.calculator;
  if (calculator.fraction(used(leaf, label), host_.figures(leaf, label).min,
                          host_.totals()[index_of(label)].total) < inner_threshold_)
    return Outlook{Obstacle::kInnerThreshold, leaf, label};
  if (conservative_within_leaves_ && leaves_resource_unused(leaf, label))
    return Outlook{Obstacle::kInnerConservative, leaf, label};
  return Outlook{in_either_order || priority_first_ ? Obstacle::kNone : Obstacle::kInnerOrder, leaf, label};
}

std::optional<Outlook> PreemptionOutlook::by_asking_for_label(AppId id, QueueId leaf,
                                                              const Resources& needed) {
  for (std::size_t at = 1; at < cluster_.labels.size(); ++at) {
    const auto label = id_at<LabelId>(at);
    if (cluster_.labels[at].exclusive || !host_.tree()[leaf].can_access(cluster_.labels[at].name)) continue;
    const std::optional<Outlook> within = within_leaf(id, leaf, label, needed);
    if (may_claim(leaf, label, needed) || (within && within->obstacle == Obstacle::kNone))
      return Outlook{Obstacle::kBorrows, leaf, label};
  }
  return std::nullopt;
}

Outlook PreemptionOutlook::of(AppId id, const scheduling::App& app, const Wait& wait, const Resources& size,
                              const Moment& moment) {
  const bool is_on = off_.why.empty();
  if (wait.cause == WaitCause::kUserLimit || wait.cause == WaitCause::kBorrowingUserLimit)
    return is_on ? Outlook{Obstacle::kUserLimit, app.spec.queue, wait.label} : Outlook();
  if (!lacks_room(wait) && wait.cause != WaitCause::kNoUsableNode) return {};
  moment_ = moment;
  const Outlook outlook = for_room(id, app, wait, size);
  // The plugin knows whom it preempts for, and says so itself.
  const bool is_under_way = is_on && is_stock_ && moment.has_notices && outlook.obstacle == Obstacle::kNone;
  return is_under_way ? Outlook{Obstacle::kUnderWay} : outlook;
}

bool PreemptionOutlook::is_at_user_ceiling(AppId id, const scheduling::App& app, LabelId label) const {
  const QueueTree& tree = host_.tree();
  const Queue& leaf = tree[app.spec.queue];
  const Resources& guarantee = host_.figures(app.spec.queue, label).min;
  if (!is_stock_ || leaf.user_limit_factor >= 1 || !factor_caps_users(tree.settings, leaf, guarantee))
    return false;
  const UserCeiling ceiling =
      user_ceiling(tree.settings, leaf, guarantee, {}, {}, leaf.weight_of(app.spec.user));
  return std::min(holdings_.of_user(id), used(app.spec.queue, label)[kMemory]) >= ceiling.limit[kMemory];
}

Outlook PreemptionOutlook::for_room(AppId id, const scheduling::App& app, const Wait& wait,
                                    Resources needed) {
  const QueueId leaf = app.spec.queue;
  const bool is_on = off_.why.empty();
  const bool has_no_nodes = wait.cause == WaitCause::kNoUsableNode;
  if (wait.cause == WaitCause::kGangDoesNotFit || wait.cause == WaitCause::kHoldingRoom) {
    for (std::size_t type = 0; type < needed.size(); ++type)
      needed.set(type, needed[type] > kUnlimited / wait.needed ? kUnlimited : needed[type] * wait.needed);
  }
  const Outlook between = has_no_nodes ? Outlook() : between_queues(leaf, wait, needed);
  if (between.obstacle == Obstacle::kNone)
    return is_at_user_ceiling(id, app, wait.label) ? Outlook{Obstacle::kUserCeiling, leaf, wait.label}
                                                   : between;
  const std::optional<Outlook> within =
      has_no_nodes ? std::nullopt : within_leaf(id, leaf, wait.label, needed);
  const bool has_holder_to_name =
      between.obstacle > Obstacle::kNobodyOver || between.obstacle == Obstacle::kReserved;
  if (within && (within->obstacle == Obstacle::kNone || !has_holder_to_name)) return *within;
  if (has_holder_to_name) return between;
  if (is_on && wait.label == kNoLabel && wait.ask != kMasterKey) {
    if (const std::optional<Outlook> borrows = by_asking_for_label(id, leaf, needed)) return *borrows;
  }
  // Nobody expects help from preemption that is off, for a queue that could claim nothing.
  return is_on ? between : Outlook();
}

}  // namespace capsched::sim
