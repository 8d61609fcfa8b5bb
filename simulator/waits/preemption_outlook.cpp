#include "simulator/waits/preemption_outlook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "plan/monitor_reader.hpp"
#include "plan/preemption_keys.hpp"
#include "plan/remedies.hpp"

namespace capsched::sim {
namespace {

std::string site_key(Key key) { return std::string(name_of(key)); }

Advice why_nothing_is_preempted(const QueueTree& tree, bool is_stock) {
  const MonitorReader reader(tree);
  if (!reader.all().boolean(Key::kMonitorsEnabled))
    return {"preemption is off", {site_key(Key::kMonitorsEnabled)}};
  if (!read_preemption(tree))
    return {"preemption is not among the monitors' policies", {site_key(Key::kMonitorPolicies)}};
  if (reader.all().boolean(Key::kPreemptionObserveOnly))
    return {"preemption only observes", {site_key(Key::kPreemptionObserveOnly)}};
  if (reader.all().real(Key::kPreemptionPerRound) == 0)
    return {"a round of preemption may take nothing", {site_key(Key::kPreemptionPerRound)}};
  if (is_stock && reader.all().real(Key::kPreemptionPace) == 0)
    return {"a round of preemption takes none of a queue's excess", {site_key(Key::kPreemptionPace)}};
  return {};
}

bool lacks_room(WaitCause cause) {
  return cause == WaitCause::kNodesFull || cause == WaitCause::kQueueMaximum ||
         cause == WaitCause::kClearingNodes || cause == WaitCause::kNodesHeld ||
         cause == WaitCause::kNodesReserved || cause == WaitCause::kGangDoesNotFit;
}

const Outlook& more_promising(const Outlook& a, const Outlook& b) {
  if (a.obstacle == Obstacle::kNone || b.obstacle == Obstacle::kNone)
    return a.obstacle == Obstacle::kNone ? a : b;
  return b.obstacle > a.obstacle ? b : a;
}

}  // namespace

PreemptionOutlook::PreemptionOutlook(const scheduling::HostedCluster& host, const Cluster& cluster,
                                     const Holdings& holdings, bool is_stock)
    : host_(host),
      cluster_(cluster),
      holdings_(holdings),
      is_stock_(is_stock),
      off_(why_nothing_is_preempted(host.tree(), is_stock)) {
  // These matter while preemption is off too: they say what turning it on would do.
  const MonitorReader reader(host.tree());
  const KeyReader& keys = reader.all();
  dead_zone_ = keys.real(Key::kPreemptionDeadZone);
  inner_threshold_ = keys.real(Key::kInnerPreemptionThreshold);
  within_leaves_ = keys.boolean(Key::kInnerPreemption);
  priority_first_ = to_lower(keys.value(Key::kInnerPreemptionOrder).text) == "priority_first";
  balances_ = is_stock && keys.boolean(Key::kPreemptionBalances);
  clears_reserved_nodes_ = keys.boolean(Key::kPreemptionForReserved);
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

/// Whether a leaf can be made to give, by way of queues that are all above their guarantees.
Outlook PreemptionOutlook::among_children(QueueId parent, LabelId label) {
  Survey& survey = surveys_[{parent, label}];
  if (survey.at >= std::max<Millis>(not_before_, 0)) return survey.best;
  Outlook best{Obstacle::kNobodyOver, kRootQueue, label};
  for (const QueueId child : host_.tree()[parent].children) {
    if (best.obstacle == Obstacle::kNone) break;
    if (!is_above(child, label, 0)) continue;
    Outlook found{Obstacle::kNone, kRootQueue, label};
    if (!host_.tree()[child].children.empty()) {
      found = among_children(child, label);
    } else if (const std::optional<QueueId> setter = disabler(child, Key::kDisablePreemption)) {
      found = {Obstacle::kProtected, *setter, label};
    } else if (!is_above(child, label, dead_zone_)) {
      found = {Obstacle::kDeadZone, child, label};
    }
    best = more_promising(best, found);
  }
  survey = {now_, best};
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
std::optional<Outlook> PreemptionOutlook::within_leaf(AppId id, QueueId leaf, LabelId label, Amount needed) {
  const Queue& queue = host_.tree()[leaf];
  const Amount guarantee = host_.figures(leaf, label).min[kMemory];
  if (guarantee == 0) return std::nullopt;
  const bool is_fair = queue.ordering == Ordering::kFair;
  const bool by_priority = !is_fair && holdings_.has_lower_priority(id, false);
  const bool in_either_order =
      holdings_.has_greater_user(id, needed, queue.user_limit_percent / 100, guarantee) ||
      (!is_stock_ &&
       (is_fair ? holdings_.is_below_fair_share(id, needed) : holdings_.has_lower_priority(id, true)));
  if (!by_priority && !in_either_order) return std::nullopt;
  if (!within_leaves_) return Outlook{Obstacle::kInnerOff, leaf, label};
  if (const std::optional<QueueId> setter = disabler(leaf, Key::kDisablePreemption))
    return Outlook{Obstacle::kProtected, *setter, label};
  if (const std::optional<QueueId> setter = disabler(leaf, Key::kDisableInnerPreemption))
    return Outlook{Obstacle::kInnerDisabled, *setter, label};
  const ResourceCalculator& calculator = host_.tree().settings.calculator;
  if (calculator.fraction(used(leaf, label), host_.figures(leaf, label).min,
                          host_.totals()[index_of(label)].total) < inner_threshold_)
    return Outlook{Obstacle::kInnerThreshold, leaf, label};
  return Outlook{in_either_order || priority_first_ ? Obstacle::kNone : Obstacle::kInnerOrder, leaf, label};
}

std::optional<Outlook> PreemptionOutlook::by_asking_for_label(QueueId leaf, const Resources& needed) const {
  for (std::size_t at = 1; at < cluster_.labels.size(); ++at) {
    const auto label = id_at<LabelId>(at);
    if (!cluster_.labels[at].exclusive && host_.tree()[leaf].can_access(cluster_.labels[at].name) &&
        may_claim(leaf, label, needed))
      return Outlook{Obstacle::kBorrows, leaf, label};
  }
  return std::nullopt;
}

Outlook PreemptionOutlook::of(AppId id, const scheduling::App& app, const Wait& wait, Millis now,
                              Millis not_before) {
  const QueueId leaf = app.spec.queue;
  const bool is_on = off_.why.empty();
  if (wait.cause == WaitCause::kUserLimit || wait.cause == WaitCause::kBorrowingUserLimit)
    return is_on ? Outlook{Obstacle::kUserLimit, leaf, wait.label} : Outlook();
  const bool has_no_nodes = wait.cause == WaitCause::kNoUsableNode;
  if (!lacks_room(wait.cause) && !has_no_nodes) return {};
  now_ = now;
  not_before_ = not_before;
  Resources needed = app.asks.at(wait.ask).spec.size;
  if (wait.cause == WaitCause::kGangDoesNotFit) {
    for (std::size_t type = 0; type < needed.size(); ++type)
      needed.set(type, needed[type] > kUnlimited / wait.needed ? kUnlimited : needed[type] * wait.needed);
  }
  const Outlook between = has_no_nodes ? Outlook() : between_queues(leaf, wait, needed);
  if (between.obstacle == Obstacle::kNone) return between;
  const std::optional<Outlook> within =
      has_no_nodes ? std::nullopt : within_leaf(id, leaf, wait.label, std::min(needed[kMemory], kMaxAmount));
  const bool has_holder_to_name = between.obstacle == Obstacle::kProtected ||
                                  between.obstacle == Obstacle::kDeadZone ||
                                  between.obstacle == Obstacle::kReserved;
  if (within && (within->obstacle == Obstacle::kNone || !has_holder_to_name)) return *within;
  if (has_holder_to_name) return between;
  if (is_on && wait.label == kNoLabel && wait.ask != kMasterKey) {
    if (const std::optional<Outlook> borrows = by_asking_for_label(leaf, needed)) return *borrows;
  }
  // Nobody expects help from preemption that is off, for a queue that could claim nothing.
  return is_on ? between : Outlook();
}

Advice PreemptionOutlook::obstacle_in_words(const Outlook& outlook) const {
  const QueueTree& tree = host_.tree();
  const Queue& queue = tree[outlook.queue];
  const std::string& label = host_.name_of(outlook.label);
  const auto of_guarantee = [&](std::string_view how) -> Advice {
    return {fmt::format("preemption only restores guarantees, and {} {}{}", queue.path, how, on_label(label)),
            remedy::guarantee(tree, queue, label, 1)};
  };
  switch (outlook.obstacle) {
    case Obstacle::kUserLimit:
      return {"preemption takes no user past the user limit"};
    case Obstacle::kLeafMaximum:
      return {"preemption takes no queue past its maximum"};
    case Obstacle::kNoGuarantee:
      return of_guarantee("has none");
    case Obstacle::kHasGuarantee:
      return of_guarantee("has its own");
    case Obstacle::kWouldPassGuarantee:
      return of_guarantee("would pass its own with this request");
    case Obstacle::kHoldsAll:
      return {fmt::format("no other queue holds anything{} to preempt", on_label(label))};
    case Obstacle::kBorrows:
      return {fmt::format(
                  "preemption restores the guarantee of {}{} only for requests that ask for that label, and "
                  "not for those that borrow it",
                  queue.path, on_label(label)),
              {remedy::default_label(tree, queue)}};
    case Obstacle::kReserved:
      return {fmt::format("preemption counts what {} has reserved as if it had it", queue.path),
              {site_key(Key::kPreemptionForReserved)}};
    case Obstacle::kNobodyOver:
      return {fmt::format("preemption finds no queue above its guarantee{}", on_label(label))};
    case Obstacle::kDeadZone:
      return {fmt::format("preemption leaves {} alone within {}% above its guarantee", queue.path,
                          decimal(100 * dead_zone_)),
              {site_key(Key::kPreemptionDeadZone)}};
    case Obstacle::kProtected:
      return {fmt::format("{} is protected from preemption", queue.path),
              {remedy::own(tree, queue, Key::kDisablePreemption)}};
    case Obstacle::kInnerOff:
      return {fmt::format("other applications of {} hold the room, and intra-queue preemption is off",
                          queue.path),
              {site_key(Key::kInnerPreemption)}};
    case Obstacle::kInnerDisabled:
      return {fmt::format("intra-queue preemption is disabled in {}", queue.path),
              {remedy::own(tree, queue, Key::kDisableInnerPreemption)}};
    case Obstacle::kInnerThreshold:
      return {fmt::format("intra-queue preemption starts only once {} uses {}% of its guarantee", queue.path,
                          decimal(100 * inner_threshold_)),
              {site_key(Key::kInnerPreemptionThreshold)}};
    case Obstacle::kInnerOrder:
      return {"intra-queue preemption puts user limits before priorities",
              {site_key(Key::kInnerPreemptionOrder)}};
    case Obstacle::kNoQuestion:
    case Obstacle::kNone:
      break;
  }
  return {};
}

Advice PreemptionOutlook::advice_on(const Outlook& outlook) const {
  if (outlook.obstacle == Obstacle::kNoQuestion) return {};
  const Advice next = obstacle_in_words(outlook);
  if (off_.why.empty()) return next;
  Advice both = off_;
  if (!next.why.empty()) both.why += "; besides, " + next.why;
  both.keys.insert(both.keys.end(), next.keys.begin(), next.keys.end());
  return both;
}

}  // namespace capsched::sim
