// Checks what a host says of its cluster, and puts it in the engine's terms. All of these throw InputError.
#pragma once

#include <string_view>

#include "capsched/cluster_spec.hpp"
#include "labels/cluster.hpp"

namespace capsched {

/// No amount may be negative, or of a resource type past the configuration's `types`.
void check_amounts(const Resources& amounts, std::size_t types, std::string_view what);

/// The first must be "", and no name may repeat.
void check_labels(const std::vector<LabelSpec>& labels);

/// `labels` is how many the cluster has.
void check_node(const NodeSpec& node, std::size_t labels, std::size_t types);

[[nodiscard]] Cluster cluster_of(const ClusterSpec& spec, std::size_t types);

}  // namespace capsched
