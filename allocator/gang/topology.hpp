// The tree of domains that the nodes' rack paths describe.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "allocator/state/scheduler_state.hpp"

namespace capsched::alloc {

struct Domain {
  std::string path;
  std::size_t parent = 0;
  int tier = 1;
  std::vector<std::size_t> children;
  NodeList nodes;  ///< those directly in it, of any label and state
};

/// "/" first, and parents before their children.
class Topology {
 public:
  explicit Topology(const SchedulerState& state) : domains_{{.path = "/"}}, of_node_(state.nodes().size()) {
    std::map<std::string, std::size_t> known;
    for (const auto& node : state.nodes()) {
      if (!node) continue;
      of_node_[node->row] = add_domains(node->rack, known);
      domains_[domain_of(*node)].nodes.push_back(node.get());
    }
    for (std::size_t domain = size() - 1; domain > 0; --domain) {
      int& above = domains_[domains_[domain].parent].tier;
      above = std::max(above, domains_[domain].tier + 1);
    }
  }

  [[nodiscard]] std::size_t size() const { return domains_.size(); }
  const Domain& operator[](std::size_t domain) const { return domains_[domain]; }
  /// The innermost.
  [[nodiscard]] std::size_t domain_of(const Node& node) const { return of_node_[node.row]; }

  [[nodiscard]] bool lies_in(const Node& node, std::size_t domain) const {
    std::size_t above = domain_of(node);
    while (above > domain) above = domains_[above].parent;
    return above == domain;
  }

 private:
  // Adds the domains of a rack path that are new, and returns the innermost.
  std::size_t add_domains(const std::string& rack, std::map<std::string, std::size_t>& known) {
    if (const auto found = known.find(rack); found != known.end()) return found->second;
    std::size_t domain = 0;
    std::string path;
    for (std::size_t start = rack.find_first_not_of('/'); start != std::string::npos;) {
      const std::size_t end = rack.find('/', start);
      path.append("/").append(rack, start, end - start);
      const auto [entry, added] = known.try_emplace(path, domains_.size());
      if (added) {
        domains_[domain].children.push_back(entry->second);
        domains_.push_back({.path = path, .parent = domain});
      }
      domain = entry->second;
      start = rack.find_first_not_of('/', end);
    }
    return domain;
  }

  std::vector<Domain> domains_;
  std::vector<std::size_t> of_node_;
};

}  // namespace capsched::alloc
