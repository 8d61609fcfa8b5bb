#include "allocator/stock/preemption/policy.hpp"

#include <algorithm>

#include "allocator/stock/preemption/between_queues.hpp"
#include "allocator/stock/preemption/within_leaves.hpp"

namespace capsched::stock {
namespace {

/// An AM ends its application's attempt, with all that runs and is reserved for it.
void kill_victim(State& state, ContainerId id, std::vector<Victim>& kills) {
  const Slot slot = state.containers().find(id);
  if (slot == kNoSlot) return;
  const Ask& ask = *state.containers()[slot].ask;
  kills.push_back({.container = state.kill(slot), .kill_at = state.now()});
  if (ask.key != kMasterKey) return;
  for (const RunningContainer& container : state.running_containers(*ask.app))
    kills.push_back({.container = state.kill(state.containers().find(container.id)), .kill_at = state.now()});
  for (const auto& [key, other] : ask.app->asks) {
    while (!other.reserved.empty()) state.unreserve(*other.reserved.back());
  }
}

}  // namespace

std::optional<Millis> PreemptionPolicy::select(State& state, const PreemptionSettings& settings,
                                               preemption::Selection& selection) {
  const StockPreemption& stock = settings.stock;
  shares_.start_round(state, settings);
  selection.set_wait(settings.wait_before_kill);
  const std::optional<Millis> next =
      stock.by_priority ? priorities_.select(state, settings, selection) : std::nullopt;
  if (stock.clears_reserved_nodes) select_for_reservations(state, shares_, selection);
  select_between_queues(state, shares_, {.counts_reserved_twice = stock.counts_reserved_twice},
                        stock.conservative, selection);
  if (stock.balance_wait) {
    selection.set_wait(*stock.balance_wait);
    select_between_queues(state, shares_, {.balances = true}, stock.conservative, selection);
    selection.set_wait(settings.wait_before_kill);
  }
  if (settings.within_leaves) select_within_leaves(state, shares_, settings, selection);
  return next;
}

PreemptionRound PreemptionPolicy::run_round(State& state, Millis now, const PreemptionSettings& settings) {
  using Step = preemption::Notices::Step;
  if (settings.stock.rounds_fail || state.queues().empty()) return {};
  const std::uint64_t version = state.version();
  preemption::Selection selection(state, settings.share_per_round);
  PreemptionRound round{.next = select(state, settings, selection)};
  if (settings.observe_only) round.next.reset();
  notices_.start_round(now, settings);

  std::vector<ContainerId> ripe;
  for (const auto& [candidate, wait] : selection.entries()) {
    if (candidate.slot == kNoSlot) continue;
    const ContainerId id = state.containers()[candidate.slot].id;
    const Step step = settings.observe_only ? Step::kNotice : notices_.select(id, wait);
    if (step == Step::kNotice)
      round.notices.push_back(
          {.container = state.describe(candidate.slot), .kill_at = alloc::after(now, wait)});
    if (settings.observe_only || (candidate.killable && settings.stock.lazy)) continue;
    if (step == Step::kKill) {
      ripe.push_back(id);
    } else if (const std::optional<Millis> time = notices_.kill_time(id, wait)) {
      round.next = std::min(*time, round.next.value_or(*time));
    }
  }
  if (settings.observe_only) return round;

  for (Node* node : selection.unreserved()) {
    if (node->reserved) state.unreserve(*node);
  }
  for (const ContainerId id : ripe)
    settings.stock.lazy ? state.mark_killable(state.containers().find(id))
                        : kill_victim(state, id, round.kills);
  if (state.version() != version) round.next = alloc::after(now, 1);
  return round;
}

}  // namespace capsched::stock
