#include "plan/reasons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "config/keys.hpp"
#include "core/text.hpp"
#include "engine/capability.hpp"
#include "engine/limits/am_limit.hpp"
#include "engine/limits/leaf_user_limit.hpp"
#include "plan/durations.hpp"
#include "plan/monitor_reader.hpp"
#include "plan/remedies.hpp"

namespace capsched {
namespace {

/// For a leaf where the factor caps users, so that its maximum does not matter.
Amount factor_ceiling(const Wait& wait, const QueueTree& tree, const Resources& guarantee, float weight) {
  return user_ceiling(tree.settings, tree[wait.queue], guarantee, {}, {}, weight).limit[wait.resource];
}

class Explainer {
 public:
  Explainer(const Wait& wait, const QueueTree& tree, const std::string& label, const Resources& guarantee,
            const std::vector<std::string>& apps)
      : wait_(wait),
        tree_(tree),
        settings_(tree.settings),
        queue_(tree[wait.queue]),
        ahead_(tree[wait.ahead]),
        guarantee_(guarantee),
        label_(label),
        apps_(apps) {}

  [[nodiscard]] Reason explain(const AskSpec& ask, std::string_view user) const {
    switch (wait_.cause) {
      case WaitCause::kNoLabelAccess:
        return no_label_access(tree_, queue_, label_);
      case WaitCause::kNoUsableNode:
        return {reason::kNoUsableNode, label_.empty() ? "no node of the default partition takes containers"
                                                      : "no node" + on_label(label_) + " takes containers"};
      case WaitCause::kLargerThanNode:
        return {reason::kLargerThanNode,
                fmt::format("it needs {}, and the closest usable node{} has {} in all", amount(wait_.needed),
                            on_label(label_), amount(wait_.limit))};
      case WaitCause::kUserLimit:
        return user_limit(user);
      case WaitCause::kQueueMaximum:
        return queue_maximum();
      case WaitCause::kNodesFull:
        return {reason::kNodesFull,
                fmt::format("no node{} has room: it needs {}, and none has more than {} free",
                            on_label(label_), amount(wait_.needed), amount(wait_.limit))};
      case WaitCause::kGangDoesNotFit:
        return gang_does_not_fit(ask.gang.value_or(GangSpec()));
      case WaitCause::kRoomKept:
        return room_kept();
      case WaitCause::kStalled:
        return {
            reason::kQueueMaximum,
            fmt::format("Hadoop stalls{}: it offers every node to {}, and then the maximum of {} refuses the "
                        "container; give that maximum the same share of each resource",
                        on_label(label_), ahead_.path, queue_.path),
            maximum_key()};
      case WaitCause::kNodesReserved:
        return {reason::kNodesHeld,
                fmt::format("Hadoop has reserved the room that it could take{} for a larger "
                            "request in {}, until containers end",
                            on_label(label_), ahead_.path)};
      case WaitCause::kContainerLimit:
        return {reason::kContainerLimit,
                fmt::format("{} run, and capsched's limit is {}", count_of(wait_.used, "container"),
                            with_commas(wait_.limit))};
      case WaitCause::kBlacklisted:
        return {reason::kBlacklisted, "only nodes on its blacklist have room"};
      case WaitCause::kLocalityDelay:
        return locality_delay();
      case WaitCause::kPreferredNodesFull:
        return {reason::kPreferredNodesFull,
                wait_.limit == 0
                    ? fmt::format("relax_locality is off, and it prefers no usable node{}", on_label(label_))
                    : fmt::format("relax_locality is off, and there is no room on the {} that it prefers",
                                  count_of(wait_.limit, "usable node"))};
      case WaitCause::kClearingNodes:
        return {reason::kNodesFull,
                fmt::format("it needs {}, and has at most {} free on the {} held for it",
                            amount(wait_.needed), amount(wait_.limit), count_of(wait_.used, "node"))};
      case WaitCause::kNodesHeld:
        return {reason::kNodesHeld, fmt::format("the only room is on {} held for larger containers{}",
                                                count_of(wait_.used, "node"), named(" of "))};
      case WaitCause::kHeldForGang:
        return {reason::kNodesHeld,
                fmt::format("the room that it could take{} is being held for an application in {}{}",
                            on_label(label_), queue_.path, named(": "))};
      case WaitCause::kHoldingRoom:
        return holding_room();
      case WaitCause::kAmInTheWay:
        return {reason::kNodesHeld,
                "on any node with room, it would be in the way of a gang that waits" + named(": ")};
      case WaitCause::kAwaitingTurnover:
        return {reason::kAwaitingTurnover,
                fmt::format("containers are ending fast enough to make its room without a kill; preemption "
                            "counts on that until {}",
                            describe_duration(wait_.limit)),
                std::string(name_of(Key::kPreemptionPace))};
      case WaitCause::kLendingLimit:
        return {
            reason::kLendingLimit,
            fmt::format("it needs {}, and lending limits leave it {}{}: they keep {} free, the most for {}",
                        amount(wait_.needed), amount(wait_.limit), on_label(label_), amount(wait_.used),
                        queue_.path),
            lending_limit_key(queue_.path, label_)};
      case WaitCause::kAdmissionLendingLimit:
        return {
            reason::kNotAdmitted,
            fmt::format(
                "its minimum needs {}, and lending limits leave it {}{}: they keep {}, the most for {}",
                amount(wait_.needed), amount(wait_.limit), on_label(label_), amount(wait_.used), queue_.path),
            lending_limit_key(queue_.path, label_)};
      case WaitCause::kAdmissionNoDomain:
        return gang_does_not_fit(wait_.gang.value_or(GangSpec()));
      case WaitCause::kBorrowingUserLimit:
        return {reason::kUserLimit,
                fmt::format(
                    "only idle nodes{} have room; user {} holds {} of those in {} and needs {} more, and may "
                    "borrow {}",
                    on_label(label_), user, amount(wait_.used), queue_.path, amount(wait_.needed),
                    amount(wait_.limit)),
                share_key(user)};
      case WaitCause::kPreempting:
        return {
            reason::kPreempting,
            fmt::format(
                "preemption is clearing room for {} by taking {}; the first can start at {} at the earliest",
                count_of(wait_.needed, "container"), with_commas(wait_.used), describe_duration(wait_.limit)),
            std::string(name_of(Key::kPreemptionWait))};
      case WaitCause::kRoomHeld:
        return {
            reason::kRoomHeld,
            fmt::format(
                "it needs {} and would fit, but {} of the free room{} is held until preemption has cleared "
                "the rest for an application in {}",
                amount(wait_.needed), amount(wait_.used), on_label(label_), queue_.path),
            std::string(name_of(Key::kPreemptionWait))};
      case WaitCause::kCapability:
        return {reason::kCapability,
                fmt::format("{}{} has a capability of {}: it holds {}, and it needs {} more", queue_.path,
                            on_label(label_), amount(wait_.limit), amount(wait_.used), amount(wait_.needed)),
                capability_key(queue_.path, label_)};
      case WaitCause::kAdmissionMaximum:
        return not_admitted("maximum", maximum_key());
      case WaitCause::kAdmissionCapability:
        return not_admitted("capability", capability_key(queue_.path, label_));
      case WaitCause::kAdmissionUserLimit:
        return {reason::kNotAdmitted,
                fmt::format("its minimum needs {}, and user {} can never hold more than {} in {}{}",
                            amount(wait_.needed), user, amount(wait_.limit), queue_.path, on_label(label_)),
                ceiling_key(user)};
      case WaitCause::kNotRunnable:
      case WaitCause::kBackingOff:
      case WaitCause::kNextDecision:
        break;
    }
    return {reason::kNotYet, "the run ended before its turn"};
  }

 private:
  [[nodiscard]] std::string amount(Amount value) const {
    return settings_.types.describe(wait_.resource, value);
  }

  /// The applications in its way, after `lead`; nothing if there are none.
  [[nodiscard]] std::string named(std::string_view lead) const {
    return apps_.empty() ? "" : std::string(lead) + list_of(apps_);
  }

  [[nodiscard]] std::string maximum_key() const {
    return remedy::maximum(tree_, queue_, label_, wait_.resource);
  }

  [[nodiscard]] std::string ceiling_key(std::string_view user) const {
    return remedy::user_ceiling(tree_, queue_, user, label_, wait_.resource, guarantee_);
  }

  /// A weight below 1 keeps its user under any share.
  [[nodiscard]] std::string share_key(std::string_view user) const {
    return queue_.weight_of(user) < 1 ? remedy::user_weight(tree_, queue_, user)
                                      : remedy::own(tree_, queue_, Key::kUserLimitPercent);
  }

  /// The limit is the lower of a share among the active users and a ceiling: the guarantee times the factor
  /// or, without either, the queue's maximum.
  [[nodiscard]] Reason user_limit(std::string_view user) const {
    const Amount guarantee = guarantee_[wait_.resource];
    const float weight = queue_.weight_of(user);
    const bool has_factor = factor_caps_users(settings_, queue_, guarantee_);
    const bool by_factor = factor_binds(wait_, user, tree_, guarantee_);
    std::string rule = by_factor ? fmt::format("the guarantee of {} times {}, rounded up", amount(guarantee),
                                               decimal(queue_.user_limit_factor, 4))
                                 : fmt::format("a share among the active users, at least {}%",
                                               decimal(queue_.user_limit_percent));
    if (weight != 1) rule += ", times the user's weight of " + decimal(weight, 4);
    std::vector keys{by_factor || queue_.user_limit_percent >= 100 ? ceiling_key(user) : share_key(user)};
    std::string factor_key = remedy::own(tree_, queue_, Key::kUserLimitFactor);
    if (has_factor && keys.front() != factor_key &&
        wait_.used > factor_ceiling(wait_, tree_, guarantee_, std::max(weight, 1.0F)))
      keys.push_back(std::move(factor_key));
    return with_keys(reason::kUserLimit,
                     fmt::format("user {} holds {} in {}{} and needs {} more; the user limit is {} ({})",
                                 user, amount(wait_.used), queue_.path, on_label(label_),
                                 amount(wait_.needed), amount(wait_.limit), rule),
                     keys);
  }

  /// The wait for any node is the sum of both delays or, while the second is negative, follows from neither.
  [[nodiscard]] Reason locality_delay() const {
    const MonitorReader reader(tree_);
    const bool for_rack = wait_.needed == static_cast<Amount>(Locality::kRack);
    std::vector<std::string> keys;
    for (const Key key : {Key::kRackLocalityDelay, Key::kNodeLocalityDelay}) {
      const int delay = reader.scheduler().integer(key);
      if (key == Key::kNodeLocalityDelay ? delay > 0 : !for_rack && delay != 0)
        keys.push_back(fmt::format("{}.{}", kSchedulerPrefix, name_of(key)));
    }
    return with_keys(
        reason::kLocalityDelay,
        fmt::format("only nodes that it does not prefer have room, and it has waited {} of {} for the others",
                    describe_duration(wait_.used), describe_duration(wait_.limit)),
        keys);
  }

  [[nodiscard]] Reason queue_maximum() const {
    const std::string numbers = fmt::format("{} of {}, and it needs {} more", amount(wait_.used),
                                            amount(wait_.limit), amount(wait_.needed));
    if (queue_.is_root() && queue_.settings_for(label_) != nullptr) {
      return {reason::kNodesFull,
              fmt::format("the cluster{} is full: it holds {}", on_label(label_), numbers)};
    }
    return {reason::kQueueMaximum,
            fmt::format("{}{} is at its maximum: it holds {}", queue_.path, on_label(label_), numbers),
            maximum_key()};
  }

  [[nodiscard]] Reason room_kept() const {
    const std::string key = queue_.is_root() ? "" : maximum_key();
    std::string text =
        fmt::format("a request in {} is ahead of it and needs {}", ahead_.path, amount(wait_.needed));
    if (queue_.is_root() || !key.empty()) {
      text += fmt::format("; {}{} has {} left", key.empty() ? "the cluster" : "the maximum of " + queue_.path,
                          on_label(label_), amount(std::max<Amount>(0, wait_.limit - wait_.used)));
    }
    return {key.empty() ? reason::kNodesFull : reason::kQueueMaximum,
            text + ", and Hadoop keeps the last room for that request", key};
  }

  [[nodiscard]] Reason not_admitted(std::string_view limit, std::string key) const {
    return {reason::kNotAdmitted,
            fmt::format("its minimum of {}, with the {} already admitted to {}{}, passes the {} of {}{}",
                        amount(wait_.needed), amount(wait_.used), queue_.path, on_label(label_), limit,
                        amount(wait_.limit), named("; admitted there: ")),
            std::move(key)};
  }

  [[nodiscard]] std::string in_one_domain(int tier) const {
    const auto number = static_cast<std::size_t>(tier);
    return number <= settings_.tier_names.size() ? " in one " + settings_.tier_names[number - 1]
                                                 : fmt::format(" in one domain of tier {} or lower", tier);
  }

  [[nodiscard]] std::string nodes_left_out() const {
    const NodesLeftOut& out = wait_.left_out;
    std::vector<std::string> causes;
    const auto add = [&](std::int64_t nodes, std::string_view cause) {
      if (nodes > 0) causes.push_back(fmt::format("{} {}", with_commas(nodes), cause));
    };
    add(out.other_label, "of another label");
    add(out.not_running, "not running");
    add(out.too_small, "too small");
    add(out.full, "full");
    add(out.blacklisted, "on its blacklist");
    add(out.outside_domain, "in other domains");
    return causes.empty() ? "" : "; nodes left out: " + list_of(causes);
  }

  [[nodiscard]] Reason gang_does_not_fit(const GangSpec& gang) const {
    std::string message = fmt::format("its gang needs {} at once", count_of(wait_.needed, "container"));
    if (gang.mode == TopologyMode::kHard) message += in_one_domain(gang.tier);
    if (gang.subgroup_size > 0)
      message +=
          fmt::format(", each {}{}", with_commas(gang.subgroup_size), in_one_domain(gang.subgroup_tier));
    if (gang.mode != TopologyMode::kHard && (gang.subgroup_size == 0 || wait_.domain == "/")) {
      message +=
          fmt::format(", and the cluster{} has room for {}", on_label(label_), with_commas(wait_.limit));
    } else if (wait_.domain.empty()) {
      message += ", and there is none that it may use";
    } else {
      message += fmt::format(", and the best, {}, has room for {}", wait_.domain, with_commas(wait_.limit));
    }
    if (gang.subgroup_size > 0 && wait_.domain == "/") message += " in whole subgroups";
    if (wait_.cause == WaitCause::kAdmissionNoDomain)
      message += wait_.used > 0 ? " with only its AM running" : " even when empty";
    return {reason::kGangDoesNotFit, message + nodes_left_out()};
  }

  [[nodiscard]] Reason holding_room() const {
    return {reason::kGangDoesNotFit,
            fmt::format("its gang needs {} at once, and their room is held on {}{}{} as it comes free; {} "
                        "fit there so far",
                        count_of(wait_.needed, "container"), count_of(wait_.limit, "node"), on_label(label_),
                        wait_.domain == "/" ? "" : " in " + wait_.domain, with_commas(wait_.used))};
  }

  const Wait& wait_;
  const QueueTree& tree_;
  const SchedulerSettings& settings_;
  const Queue& queue_;
  const Queue& ahead_;
  const Resources& guarantee_;
  const std::string& label_;
  const std::vector<std::string>& apps_;
};

/// The limit is `share` of `base`. If all of that would be too little, `to_grow` gives the keys that raise
/// it.
template <class ToGrow>
std::vector<std::string> am_keys(const AmExcess& excess, const QueueTree& tree, double share, double base,
                                 const ToGrow& to_grow) {
  const auto wanted = static_cast<double>(excess.held[excess.resource] + excess.needed[excess.resource]);
  std::vector<std::string> keys;
  if (share >= 1 || wanted > base) keys = to_grow(wanted / std::max(base, 1.0));
  if (share < 1) keys.push_back(remedy::own(tree, excess.leaf, Key::kAmShare, excess.label));
  return keys;
}

/// The leaf's limit is a share of its guarantee or, without a label, of its headroom under its maximum.
std::vector<std::string> leaf_am_keys(const AmExcess& excess, const QueueTree& tree, double share) {
  const std::size_t type = excess.resource;
  const auto most = static_cast<double>((excess.label.empty() ? excess.maximum : excess.guarantee)[type]);
  const double base = share > 0 ? std::min(most, static_cast<double>(excess.limit[type]) / share) : most;
  return am_keys(excess, tree, share, base, [&](double growth) {
    if (!excess.label.empty() || excess.held[type] + excess.needed[type] <= excess.maximum[type])
      return remedy::guarantee(tree, excess.leaf, excess.label, growth);
    const std::string key = remedy::maximum(tree, excess.leaf, excess.label, type);
    return std::vector(key.empty() ? 0 : 1, key);
  });
}

/// A user's part is taken to be the least that it can be, since the number of users is not known here.
std::vector<std::string> user_am_keys(const AmExcess& excess, const QueueTree& tree, const AmLimit& limit) {
  const Queue& leaf = excess.leaf;
  const auto guarantee = static_cast<double>(excess.guarantee[excess.resource]);
  const double base = guarantee *
                      limit.user_part(leaf.weight_of(excess.user), std::numeric_limits<int>::max()) *
                      limit.user_factor();
  return am_keys(excess, tree, limit.share(), base, [&](double growth) {
    if (!limits_users(tree.settings, leaf) || guarantee == 0)
      return remedy::guarantee(tree, leaf, excess.label, growth);
    return std::vector{leaf.weight_of(excess.user) > 0 ? remedy::own(tree, leaf, Key::kUserLimitFactor)
                                                       : remedy::user_weight(tree, leaf, excess.user)};
  });
}

}  // namespace

Reason with_keys(std::string_view code, std::string message, const std::vector<std::string>& keys) {
  if (keys.size() > 1)
    message += fmt::format("; it is also limited by {}", list_of(std::span(keys).subspan(1), keys.size()));
  return {code, std::move(message), keys.empty() ? "" : keys.front()};
}

bool factor_binds(const Wait& wait, std::string_view user, const QueueTree& tree,
                  const Resources& guarantee) {
  const Queue& leaf = tree[wait.queue];
  return factor_caps_users(tree.settings, leaf, guarantee) &&
         (leaf.user_limit_percent >= 100 ||
          wait.limit >= factor_ceiling(wait, tree, guarantee, leaf.weight_of(user)));
}

Reason no_label_access(const QueueTree& tree, const Queue& queue, std::string_view label) {
  return with_keys(reason::kNoLabelAccess,
                   fmt::format("{} may not use the label {}", queue.path, quote(label)),
                   remedy::label_access(tree, queue, label));
}

Reason am_limit(const AmExcess& excess, const QueueTree& tree) {
  const ResourceTypes& types = tree.settings.types;
  const bool of_queue = excess.user.empty();
  const AmLimit limit(tree.settings, excess.leaf, excess.label, excess.guarantee);
  const std::string percent = decimal(100.0 * limit.share());
  const auto words = [&](const Resources& amounts) {
    return types.describe(excess.resource, amounts[excess.resource]);
  };
  return with_keys(
      of_queue ? reason::kAmLimit : reason::kUserAmLimit,
      fmt::format("the AMs {}in {}{} hold {} and this one needs {}; their limit is {} ({})",
                  of_queue ? "" : "of user " + excess.user + " ", excess.leaf.path, on_label(excess.label),
                  words(excess.held), words(excess.needed), words(excess.limit),
                  of_queue
                      ? percent + (excess.label.empty() ? "% of the queue's headroom" : "% of the guarantee")
                      : "one user's part of " + percent + "% of the guarantee"),
      of_queue ? leaf_am_keys(excess, tree, limit.share()) : user_am_keys(excess, tree, limit));
}

Reason explain(const Wait& wait, const AskSpec& ask, std::string_view user, const QueueTree& tree,
               const std::string& label, const Resources& guarantee, const std::vector<std::string>& apps) {
  return Explainer(wait, tree, label, guarantee, apps).explain(ask, user);
}

}  // namespace capsched
