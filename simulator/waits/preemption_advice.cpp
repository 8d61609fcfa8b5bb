// Puts the obstacles of PreemptionOutlook into words, with their keys.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "plan/monitor_reader.hpp"
#include "plan/preemption_keys.hpp"
#include "plan/remedies.hpp"
#include "simulator/waits/preemption_outlook.hpp"

namespace capsched::sim {
namespace {

std::string site_key(Key key) { return std::string(name_of(key)); }

}  // namespace

Advice PreemptionOutlook::why_nothing_is_preempted() {
  const QueueTree& tree = host_.tree();
  const MonitorReader reader(tree);
  if (!reader.all().boolean(Key::kMonitorsEnabled))
    return {"preemption is off", {site_key(Key::kMonitorsEnabled)}};
  if (!read_preemption(tree))
    return {"preemption is not among the monitors' policies", {site_key(Key::kMonitorPolicies)}};
  if (reader.all().boolean(Key::kPreemptionObserveOnly))
    return {"preemption only observes", {site_key(Key::kPreemptionObserveOnly)}};
  if (reader.all().real(Key::kPreemptionPerRound) == 0)
    return {"a round of preemption may take nothing", {site_key(Key::kPreemptionPerRound)}};
  if (reader.all().real(Key::kPreemptionPace) == 0)
    return {"a round of preemption takes none of a queue's excess", {site_key(Key::kPreemptionPace)}};
  const Queue* failing = is_stock_ ? queue_that_fails_preemption(tree) : nullptr;
  if (failing == nullptr) return {};
  failing_ = tree.by_path.at(failing->path);
  return {fmt::format("every round of Hadoop 3.4's preemption fails while {} has no child", failing->path),
          {failing->key(name_of(Key::kDisablePreemption))}};
}

Advice PreemptionOutlook::obstacle_in_words(const Outlook& outlook) const {
  const QueueTree& tree = host_.tree();
  const Queue& queue = tree[outlook.queue];
  const std::string& label = host_.name_of(outlook.label);
  const auto of_guarantee = [&](std::string_view how) -> Advice {
    std::vector<std::string> keys = remedy::guarantee(tree, queue, label, 1);
    // A template raises the queue's siblings too.
    if (queue.created_from) {
      for (std::string& key : remedy::guarantee(tree, tree[queue.parent], label, 1)) {
        if (std::ranges::count(keys, key) == 0) keys.push_back(std::move(key));
      }
    }
    return {fmt::format("preemption only restores guarantees, and {} {}{}", queue.path, how, on_label(label)),
            keys};
  };
  switch (outlook.obstacle) {
    case Obstacle::kUserLimit:
      return {"preemption takes no user past the user limit"};
    case Obstacle::kUserCeiling:
      return {"preemption takes no user past the user limit",
              {remedy::own(tree, queue, Key::kUserLimitFactor)}};
    case Obstacle::kLeafMaximum:
      return {"preemption takes no queue past its maximum"};
    case Obstacle::kNoGuarantee:
      return of_guarantee("has none");
    case Obstacle::kHasGuarantee:
      if (!balancing_lapses_) return of_guarantee("already has its own");
      return {fmt::format("{} has its guarantee, and the notices of preemption to balance queues lapse "
                          "before their wait is over",
                          queue.path),
              {site_key(Key::kPreemptionBalanceWait)}};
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
    case Obstacle::kTooLarge:
      return {fmt::format("{} has containers that are larger than all that a round of preemption may take",
                          queue.path),
              {site_key(Key::kPreemptionPerRound)}};
    case Obstacle::kConservative:
    case Obstacle::kInnerConservative:
      return {fmt::format("preemption takes nothing from {} while it uses none of some resource", queue.path),
              {site_key(outlook.obstacle == Obstacle::kConservative ? Key::kPreemptionConservative
                                                                    : Key::kInnerPreemptionConservative)}};
    case Obstacle::kProtected:
      return {fmt::format("{} is protected from preemption", queue.path),
              {remedy::own(tree, queue, Key::kDisablePreemption)}};
    case Obstacle::kInnerOneUser:
      return {"Hadoop's intra-queue preemption evens out users, but not the applications of one user"};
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
    case Obstacle::kUnderWay:
      if (const float pace = MonitorReader(tree).all().real(Key::kPreemptionPace); pace < 1) {
        return {fmt::format("a round selects only {}% of a queue's excess", decimal(100 * pace)),
                {site_key(Key::kPreemptionPace)}};
      }
      break;
    case Obstacle::kNoQuestion:
    case Obstacle::kNone:
      break;
  }
  return {};
}

Advice PreemptionOutlook::advice_on(const Outlook& outlook) const {
  if (outlook.obstacle == Obstacle::kNoQuestion) return {};
  Advice next = obstacle_in_words(outlook);
  if (off_.why.empty()) return next;
  Advice both = off_;
  both.besides = next.keys.empty()
                     ? next.why
                     : fmt::format("{} (see {})", next.why, list_of(next.keys, next.keys.size()));
  return both;
}

}  // namespace capsched::sim
