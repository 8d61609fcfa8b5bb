// The tree of domains that the nodes' rack paths describe.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace capsched::alloc {

struct Node;

struct Domain {
  std::string path;
  std::size_t parent = 0;
  int tier = 1;
  std::vector<std::size_t> children;
  std::vector<Node*> nodes;  ///< those directly in it, of any label and state
};

/// "/" first, and parents before their children.
using Topology = std::vector<Domain>;

/// Also tells each node its domain. Null entries are skipped.
Topology build_topology(const std::vector<std::unique_ptr<Node>>& nodes);

}  // namespace capsched::alloc
