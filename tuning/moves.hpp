// The changes worth trying next, from what the applications that matter waited for.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tuning/draft.hpp"
#include "tuning/loss.hpp"

namespace capsched::tuning {

struct Move {
  std::string name;                    ///< the same for the same step from any candidate
  std::optional<std::size_t> subject;  ///< whom it is to help; none for a rule
  double promise = 0;                  ///< of how much loss it could take away
  std::function<bool(Draft&)> apply;
};

class Steering {
 public:
  /// `trials` must outlive it.
  explicit Steering(const Trials& trials);

  /// `loss` is the trial's on those days. No two have the same name.
  [[nodiscard]] std::vector<Move> moves_from(const Trial& trial, const Loss& loss, const Days& days) const;

 private:
  class Finder;

  const Trials& trials_;
  QueueTree tree_;  ///< the given one, and then the queues that the workload creates
  std::vector<std::optional<QueueId>> leaves_;  ///< in that, by position in Subjects::leaves
  std::vector<double> loads_;                   ///< by QueueId: of its subtree, as in Leaf
};

}  // namespace capsched::tuning
