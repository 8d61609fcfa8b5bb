// A cluster's labels and nodes, and what the usable ones add up to.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "capsched/diagnostic.hpp"
#include "capsched/ids.hpp"
#include "capsched/node_state.hpp"
#include "capsched/resources.hpp"
#include "core/resource_types.hpp"
#include "labels/label_totals.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kNodesLeftOut = "NODES_LEFT_OUT";
}  // namespace code

struct Label {
  std::string name;
  bool exclusive = true;
};

struct Node {
  std::string name;  ///< unique
  LabelId label = kNoLabel;
  std::string rack = "/default-rack";  ///< starts with a slash and, unless it is "/", ends without one
  NodeState state = NodeState::kRunning;
  Resources resources;
  bool taken_away = false;  ///< by --without; it is then decommissioned for good
  int line = 0;             ///< in the cluster file; 0 for a node of --nodes
  Resources in_use;         ///< of a node that a ResourceManager has reported
};

struct Cluster {
  std::string file;
  std::size_t resource_types = 2;
  std::vector<Label> labels{Label{}};  ///< by LabelId, so "" is first
  std::vector<Node> nodes;

  [[nodiscard]] std::optional<LabelId> find_label(std::string_view name) const;
};

/// Finds nodes by name or by topology domain. The cluster's nodes must outlive it.
class NodeFinder {
 public:
  explicit NodeFinder(const Cluster& cluster);

  /// Positions in the cluster's list: of the named node or, for a path, of all nodes in that domain.
  [[nodiscard]] std::span<const std::size_t> find(std::string_view name_or_domain) const;
  /// A fix for a name that find() does not know.
  [[nodiscard]] std::string suggest_for(std::string_view name_or_domain) const;

 private:
  std::span<const Node> nodes_;
  std::vector<std::size_t> by_name_;
  std::vector<std::size_t> by_rack_;  ///< ordered so that each domain is one run
};

/// YARN's names, in the order of NodeState.
[[nodiscard]] std::span<const std::string_view> node_state_names();
[[nodiscard]] std::string_view name_of(NodeState state);

/// A decommissioning node adds only what it has in use. Throws InputError if a sum overflows.
[[nodiscard]] LabelTotals label_totals(const Cluster& cluster);

/// One finding for each label with nodes that take no containers: their names and states, and what the
/// label's total loses. `in_use` is what runs on each node, if anything does.
[[nodiscard]] Diagnostics describe_left_out(const Cluster& cluster, const ResourceTypes& types,
                                            std::span<const Resources> in_use = {});

}  // namespace capsched
