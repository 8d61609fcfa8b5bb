// Makes a cluster from a cluster file, --nodes and --without.
#pragma once

#include <string>
#include <vector>

#include "core/json_reader.hpp"
#include "core/resource_types.hpp"
#include "labels/cluster.hpp"

namespace capsched {

/// The nodes of `file`, unless it is "", then those of each --nodes option, less each --without.
/// Throws InputError.
[[nodiscard]] Cluster load_cluster(const std::string& file, const std::vector<std::string>& nodes_options,
                                   const std::vector<std::string>& without, const ResourceTypes& types);

/// The same from a parsed file, or from none if it is null.
[[nodiscard]] Cluster make_cluster(const JsonDocument* document,
                                   const std::vector<std::string>& nodes_options,
                                   const std::vector<std::string>& without, const ResourceTypes& types);

}  // namespace capsched
