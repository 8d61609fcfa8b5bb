// The containers that have been asked back, and when each may be killed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "allocator/base/saturating.hpp"
#include "capsched/preemption.hpp"

namespace capsched::stock::preemption {

/// A container is killed by the first round that selects it once its wait has passed. A notice lapses at the
/// end of the first round more than twice `wait_before_kill` after it, so a longer wait never passes.
///
/// A host may skip rounds while nothing changes. Each of those would have selected what the last one did, and
/// so have renewed the notices that lapsed.
class Notices {
 public:
  enum class Step : std::uint8_t { kNotice, kWait, kKill };

  void start_round(Millis now, const PreemptionSettings& settings) {
    interval_ = settings.stock.interval;
    lifetime_ = alloc::after(settings.wait_before_kill, settings.wait_before_kill);
    const Millis previous = now - now_ > interval_ ? now - interval_ : now_;
    now_ = now;
    for (auto at = notices_.begin(); at != notices_.end();) {
      Notice& notice = at->second;
      if (std::exchange(notice.is_selected, false) && previous - notice.given > lifetime_) {
        const Millis cycle =
            alloc::after(alloc::after(lifetime_ - lifetime_ % interval_, interval_), interval_);
        notice.given += (previous - notice.given) / cycle * cycle;
      }
      at = previous - notice.given > lifetime_ ? notices_.erase(at) : std::next(at);
    }
  }

  /// What becomes of a container that this round selects.
  Step select(ContainerId container, Millis wait) {
    const auto [at, is_new] = notices_.try_emplace(container, Notice{now_});
    at->second.is_selected = true;
    if (is_new) return Step::kNotice;
    if (now_ - at->second.given < wait) return Step::kWait;
    notices_.erase(at);
    return Step::kKill;
  }

  /// The earliest kill of a container that has notice, if every round selects it with this wait.
  [[nodiscard]] std::optional<Millis> kill_time(ContainerId container, Millis wait) const {
    const Millis last_round_of_waiting = wait == 0 ? 0 : (wait - 1) / interval_ * interval_;
    if (last_round_of_waiting > lifetime_) return std::nullopt;
    return alloc::after(notices_.at(container).given, std::max<Millis>(wait, 1));
  }

 private:
  struct Notice {
    Millis given = 0;
    bool is_selected = false;  ///< by the last round
  };

  std::map<ContainerId, Notice> notices_;
  Millis now_ = 0;
  Millis interval_ = 1;
  Millis lifetime_ = 0;
};

}  // namespace capsched::stock::preemption
