// What a queue's guarantee would be if nothing were rounded on the way down from the root.
#pragma once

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

/// Nothing where Hadoop's figure is exact, or was cut down rather than rounded.
[[nodiscard]] std::optional<ExactShare> exact_share(const QueueTree& tree, const Resolution& resolution,
                                                    QueueId queue, LabelId label, std::size_t type);

/// By QueueId. Where more than rounding sets Hadoop's figure apart from the exact one, it is Hadoop's.
[[nodiscard]] std::vector<double> unrounded_minimums(const QueueTree& tree, const Resolution& resolution,
                                                     LabelId label, std::size_t type);

}  // namespace capsched
