#include "simulator/waits/cause_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "plan/monitor_reader.hpp"

namespace capsched::sim {
namespace {

struct CauseName {
  std::string_view code;
  std::string_view kind;
  std::string_view of_queue;  ///< {} is its path; empty if the cause is no queue's
};

constexpr auto kCauseNames = std::to_array<CauseName>({
    {reason::kMaxParallelApps, "limits on running applications", "{}'s limit on running applications"},
    {reason::kAmLimit, "AM limits", "{}'s AM limit"},
    {reason::kUserAmLimit, "AM limits per user", "{}'s AM limit per user"},
    {reason::kNotAdmitted, "admission", "admission to {}"},
    {reason::kCapability, "capabilities", "{}'s capability"},
    {reason::kLendingLimit, "lending limits", "{}'s lending limit"},
    {reason::kUserLimit, "user limits", "{}'s user limit"},
    {reason::kQueueMaximum, "queue maximums", "{}'s maximum"},
    {reason::kNoLabelAccess, "access to labels", "{}'s lack of access"},
    {reason::kNoUsableNode, "a usable node"},
    {reason::kLargerThanNode, "a node that is large enough"},
    {reason::kNodesFull, "nodes"},
    {reason::kBlacklisted, "nodes that are not blacklisted"},
    {reason::kLocalityDelay, "the locality delay"},
    {reason::kPreferredNodesFull, "preferred nodes"},
    {reason::kNodesHeld, "reserved or held room"},
    {reason::kGangDoesNotFit, "room for a whole gang"},
    {reason::kContainerLimit, "room under capsched's limit on containers"},
    {reason::kPreempting, "preemption to clear room"},
    {reason::kAwaitingTurnover, "containers to end, in place of a kill"},
    {reason::kRoomHeld, "room that preemption held for others"},
    {reason::kHeartbeats, "heartbeats"},
});

std::string name_at(const CauseName& name, const CausePlace& place) {
  if (name.code == reason::kMaxParallelApps && !place.user.empty())
    return fmt::format("user {}'s limit on running applications", place.user);
  return replace_all(name.of_queue.empty() ? name.kind : name.of_queue, "{}", place.queue.path) +
         on_label(place.label);
}

/// As typed or, for a key that is not set, what applies in its place.
std::string value_in_force(const std::string& key, const CausePlace& place) {
  if (const Property* typed = place.tree.configuration->properties.find(key))
    return std::string(trim(MonitorReader(place.tree).all().value(typed).text));
  const auto is = [&](Key setting) { return key.ends_with(name_of(setting)); };
  const Queue& queue = place.queue;
  if (is(Key::kUserLimitFactor)) return decimal(queue.user_limit_factor, 4);
  if (is(Key::kUserLimitPercent)) return decimal(queue.user_limit_percent, 4);
  if (is(Key::kMaxParallelApps))
    return std::to_string(place.user.empty() ? queue.max_parallel_apps
                                             : place.tree.settings.max_parallel_apps_per_user);
  if (const LabelSettings* settings = queue.settings_for(place.label);
      settings != nullptr && is(Key::kAmShare))
    return decimal(settings->am_share, 4);
  for (const KeySpec& spec : all_keys()) {
    const bool is_global = spec.scope == KeyScope::kSite || spec.scope == KeyScope::kScheduler;
    if (is_global && spec.name == short_key(key)) return std::string(spec.fallback);
  }
  return "";
}

/// The advice's clause, with those of its keys that the reason cannot name as its own.
std::string remark_of(const Advice& advice, bool has_own_key) {
  const auto others = std::span(advice.keys).subspan(has_own_key || advice.keys.empty() ? 0 : 1);
  if (others.empty()) return advice.why;
  return fmt::format("{} (see {}{})", advice.why, has_own_key ? "" : "also ", list_of(others, others.size()));
}

}  // namespace

Reason with_advice(Reason reason, const Advice& advice) {
  if (advice.why.empty()) return reason;
  reason.message += "; " + remark_of(advice, !reason.key.empty());
  if (!advice.besides.empty()) reason.message += "; besides, " + advice.besides;
  if (reason.key.empty() && !advice.keys.empty()) reason.key = advice.keys.front();
  return reason;
}

WaitingCause cause_of(const Reason& reason, const Advice& advice, const CausePlace& place) {
  const std::string key = with_advice(reason, advice).key;
  const auto known = std::ranges::find(kCauseNames, reason.code, &CauseName::code);
  const CauseName name = known != kCauseNames.end() ? *known : CauseName{reason.code, reason.code};
  return {.code = reason.code,
          .key = key,
          .value = key.empty() ? "" : value_in_force(key, place),
          .what = name_at(name, place),
          .remark = remark_of(advice, !reason.key.empty()),
          .besides = advice.besides,
          .kind = name.kind,
          .is_limit = name.of_queue.starts_with("{}'s") || reason.code == reason::kLocalityDelay,
          .key_is_of_remark = reason.key.empty() && !advice.why.empty(),
          .label = std::string(place.label)};
}

}  // namespace capsched::sim
