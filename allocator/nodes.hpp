// Nodes coming, changing and going, and what each adds to its label. The arguments have been validated.
#pragma once

#include <vector>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// Both return the containers that are lost.
std::vector<RunningContainer> set_node(Books& books, NodeId id, const NodeSpec& spec);
std::vector<RunningContainer> remove_node(Books& books, Node& node);

/// Adds the node's part of its label's total to `total`, or with -1 takes it away.
void add_to_total(Amounts& total, const Node& node, Amount sign);

}  // namespace capsched::alloc
