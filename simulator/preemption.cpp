#include "simulator/preemption.hpp"

#include <algorithm>
#include <utility>

#include "config/keys.hpp"
#include "plan/preemption_keys.hpp"

namespace capsched::sim {

void Preemption::read_keys() {
  read_from_ = host_.tree().configuration;
  const std::optional<PlannedPreemption> planned = read_preemption(host_.tree());
  settings_ = planned ? planned->settings : PreemptionSettings{.observe_only = true};
  if (!planned) return;
  any_protection_ = std::ranges::any_of(read_from_->properties.history(), [](const Property& property) {
    return property.key.ends_with(name_of(Key::kDisablePreemption));
  });
  interval_ = planned->interval;
}

void Preemption::schedule(Millis earliest) {
  const Millis round = (earliest + interval_ - 1) / interval_ * interval_;
  next_ = std::min(round, next_.value_or(round));
}

// After a reload that turns preemption off, one more round lets go of the held room.
void Preemption::note_change(Millis now) {
  if (read_from_ != host_.tree().configuration) read_keys();
  if (!settings_.observe_only || next_) schedule(now + 1);
}

std::vector<RunningContainer> Preemption::run_round() {
  if (any_protection_) list_protected_leaves(host_.tree(), settings_);
  PreemptionRound round = checked(host_.allocator().preempt(*std::exchange(next_, std::nullopt), settings_));
  if (round.next) schedule(*round.next);
  std::vector<RunningContainer> killed;
  killed.reserve(round.kills.size());
  for (Victim& victim : round.kills) killed.push_back(std::move(victim.container));
  return killed;
}

}  // namespace capsched::sim
