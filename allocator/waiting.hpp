// Says why asks wait. It works the answer out when asked, so that deciding pays nothing for it.
#pragma once

#include <map>
#include <vector>

#include "allocator/books.hpp"

namespace capsched::alloc {

/// The largest amounts, resource by resource, on any one usable node of a label.
struct NodeExtremes {
  Amounts free;
  std::vector<Amounts> sizes;  ///< each distinct capacity; empty if no node is usable
};

/// Saves looking at every node for every ask. Clear it when anything changes.
using NodeExtremesCache = std::map<LabelId, NodeExtremes>;

/// The books must have been refreshed.
std::vector<Wait> explain(Books& books, const App& app, NodeExtremesCache& cache);

}  // namespace capsched::alloc
