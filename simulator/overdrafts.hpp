// Queues that pass their maximum on a non-exclusive label, which Hadoop ignores for a borrowed container.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "plan/scheduler/hosted_cluster.hpp"
#include "simulator/statistics.hpp"

namespace capsched::sim {

class Overdrafts {
 public:
  void note_loan(QueueId leaf, LabelId label) { loans_.emplace(leaf, label); }
  /// Looks at the leaves that have borrowed since the last call, and at their ancestors.
  void review(const scheduling::HostedCluster& host, const UsageMeter& usage);
  /// A sentence for each queue and label.
  [[nodiscard]] std::vector<std::string> describe(const scheduling::HostedCluster& host) const;

 private:
  struct Worst {
    std::size_t resource = kMemory;
    Amount used = 0;
    Amount max = 0;
  };

  std::set<std::pair<QueueId, LabelId>> loans_;
  std::map<std::pair<LabelId, std::string>, Worst> worst_;  ///< by label and path
};

}  // namespace capsched::sim
