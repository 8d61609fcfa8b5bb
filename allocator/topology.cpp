#include "allocator/topology.hpp"

#include <algorithm>
#include <map>

#include "allocator/books.hpp"

namespace capsched::alloc {
namespace {

using DomainsByPath = std::map<std::string, std::size_t>;

// Adds the domains of a rack path that are new, and returns the innermost.
std::size_t add_domains(const std::string& rack, Topology& topology, DomainsByPath& known) {
  if (const auto found = known.find(rack); found != known.end()) return found->second;
  std::size_t domain = 0;
  std::string path;
  for (std::size_t start = rack.find_first_not_of('/'); start != std::string::npos;) {
    const std::size_t end = rack.find('/', start);
    path.append("/").append(rack, start, end - start);
    const auto [entry, added] = known.try_emplace(path, topology.size());
    if (added) {
      topology[domain].children.push_back(entry->second);
      topology.push_back({.path = path, .parent = domain});
    }
    domain = entry->second;
    start = rack.find_first_not_of('/', end);
  }
  return domain;
}

}  // namespace

Topology build_topology(const std::vector<std::unique_ptr<Node>>& nodes) {
  Topology topology{{.path = "/"}};
  DomainsByPath known;
  for (const auto& node : nodes) {
    if (!node) continue;
    node->domain = add_domains(node->rack, topology, known);
    topology[node->domain].nodes.push_back(node.get());
  }
  for (std::size_t domain = topology.size() - 1; domain > 0; --domain) {
    int& above = topology[topology[domain].parent].tier;
    above = std::max(above, topology[domain].tier + 1);
  }
  return topology;
}

}  // namespace capsched::alloc
