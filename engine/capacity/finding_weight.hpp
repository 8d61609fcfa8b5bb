// Tells the findings that an admin should act on from those that are only noise or consequences.
#pragma once

#include <map>
#include <string_view>
#include <tuple>

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// What children would leave of their parent if nothing were rounded, by parent, label and resource.
using ExactGaps = std::map<std::tuple<QueueId, LabelId, std::size_t>, double>;

/// Why a finding is only a note; empty if it deserves a warning. `known` saves work among those of one
/// resolution.
[[nodiscard]] std::string_view excuse_for(const Finding& finding, const QueueTree& tree,
                                          const Resolution& resolution, ExactGaps& known);

/// Whether a finding with this excuse goes away by a change of its own queue's keys.
[[nodiscard]] bool has_own_remedy(std::string_view excuse);

}  // namespace capsched
