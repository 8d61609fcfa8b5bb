#include "plan/host_input.hpp"

#include <fmt/core.h>

#include <set>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched {

void check_amounts(const Resources& amounts, std::size_t types, std::string_view what) {
  if (amounts.size() <= types && fits_in({}, amounts)) return;
  throw InputError(code::kBadInput, {},
                   fmt::format("{} is negative, or has more than {} resource types", what, types));
}

void check_labels(const std::vector<LabelSpec>& labels) {
  if (labels.empty() || !labels.front().name.empty())
    throw InputError(code::kBadInput, {}, "the first label must be \"\", for the nodes without one");
  std::set<std::string_view> names;
  for (const LabelSpec& label : labels) {
    if (!names.insert(label.name).second)
      throw InputError(code::kBadInput, {}, fmt::format("the label {} is given twice", quote(label.name)));
  }
}

void check_node(const NodeSpec& node, std::size_t labels, std::size_t types) {
  const auto refuse = [&](std::string_view fault) {
    throw InputError(code::kBadInput, {}, fmt::format("node {} {}", quote(node.name), fault));
  };
  if (index_of(node.label) >= labels)
    refuse(fmt::format("has label {}, and the cluster's last is {}", index_of(node.label), labels - 1));
  if (index_of(node.state) >= node_state_names().size()) refuse("has an unknown state");
  check_amounts(node.capacity, types, "the capacity of node " + quote(node.name));
}

Cluster cluster_of(const ClusterSpec& spec, std::size_t types) {
  check_labels(spec.labels);
  Cluster cluster{.resource_types = types, .labels = {}};
  for (const auto& [name, exclusive] : spec.labels) cluster.labels.push_back({name, exclusive});
  for (const NodeSpec& node : spec.nodes) {
    check_node(node, spec.labels.size(), types);
    cluster.nodes.push_back({node.name, node.label, node.rack, node.state, node.capacity});
  }
  return cluster;
}

}  // namespace capsched
