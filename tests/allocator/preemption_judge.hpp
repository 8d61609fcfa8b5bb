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
  /// For a call of decide() that may make one proposal; `proposal` is null if it has made none.
  void judge_decision(const World& before, Millis now, bool has_news, const Proposal* proposal);
  /// Call it when a node is removed.
  void forget(NodeId node);
  /// Call it once the decisions that follow a round have run out.
  void expect_kills_used();

 private:
  void follow_notices(Millis now, const PreemptionSettings& settings, const PreemptionRound& round);

  std::map<ContainerId, Millis> notices_;  ///< when each was given
  Memory twin_;
  std::set<AskName> owed_;  ///< containers were killed for them
};

}  // namespace capsched::test
