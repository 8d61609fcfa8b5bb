// Scales a queue's siblings so that their percentages total 100 again.
#pragma once

#include <vector>

#include "analysis/edit/xml_edit.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched::edit {

/// `tree` is the one with `edits` made, accepted or not. Returns the further edits, for each parent and label
/// whose children or capacities those change. Weights and amounts need none. Throws InputError if 100 is out
/// of reach.
[[nodiscard]] std::vector<Edit> rebalance(const QueueTree& tree, const std::vector<Edit>& edits);

}  // namespace capsched::edit
