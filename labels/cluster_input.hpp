// Makes a cluster from a cluster file, --nodes and --without.
#pragma once

#include <string>
#include <vector>

#include "core/json_reader.hpp"
#include "core/resource_types.hpp"
#include "labels/cluster.hpp"

namespace capsched {

/// The nodes of `document`, unless it is null, then those of each --nodes option, less each --without. The
/// document is a cluster file or a reply of /ws/v1/cluster/nodes. Throws InputError.
[[nodiscard]] Cluster make_cluster(const JsonDocument* document,
                                   const std::vector<std::string>& nodes_options,
                                   const std::vector<std::string>& without, const ResourceTypes& types);

}  // namespace capsched
