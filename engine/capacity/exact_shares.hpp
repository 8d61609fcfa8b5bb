// What a queue's guarantee would be if nothing were rounded on the way down from the root.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

struct ExactShare {
  std::string amount;    ///< "78643.2", or "21845 1/3" where no short decimal is exact
  std::string fraction;  ///< of the label's total: "3/10"; empty if that is unwieldy
  double percent = 0;    ///< the same, out of 100
  double lost = 0;       ///< to rounding; negative if it gained
};

/// Those of one label and resource. It works each family out once.
class ExactShares {
 public:
  /// The tree and the resolution must outlive it.
  ExactShares(const QueueTree& tree, const Resolution& resolution, LabelId label, std::size_t type);

  /// Nothing where Hadoop's figure is exact, or was cut down rather than rounded.
  [[nodiscard]] std::optional<ExactShare> of(QueueId queue);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// By QueueId. Where more than rounding sets Hadoop's figure apart from the exact one, it is Hadoop's.
[[nodiscard]] std::vector<double> unrounded_minimums(const QueueTree& tree, const Resolution& resolution,
                                                     LabelId label, std::size_t type);

}  // namespace capsched
