// Preemption's rules, written plainly: it judges rounds and proposals from snapshots, with no index.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "capsched/preemption.hpp"
#include "tests/allocator/twin.hpp"

namespace capsched::test {

/// For one label, whose racks have paths of three parts. Each fault is a test failure.
class PreemptionJudge {
 public:
  void judge_round(const World& before, Millis now, const PreemptionSettings& settings,
                   const PreemptionRound& round);
  /// `proposal` is null if the allocator has none. Between the round and this, containers may only have
  /// ended.
  void judge_decision(const World& before, const Proposal* proposal, bool ask_twin);
  /// Call it once the decisions that follow a round have run out.
  void expect_kills_used();

 private:
  void follow_notices(Millis now, const PreemptionSettings& settings, const PreemptionRound& round);
  [[nodiscard]] World without_held_room(World world) const;

  std::map<ContainerId, Millis> notices_;  ///< when each was given
  std::vector<HeldPlacement> held_;
  std::set<AskName> owed_;        ///< containers were killed for them
  bool claims_go_first_ = false;  ///< until the first ordinary decision after a round
};

}  // namespace capsched::test
