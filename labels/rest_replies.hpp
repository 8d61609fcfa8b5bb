// Reads a cluster from a ResourceManager's replies, and the kinds of value that all of its replies share.
#pragma once

#include <string_view>
#include <vector>

#include "core/json_reader.hpp"
#include "labels/cluster.hpp"

namespace capsched {

/// The items under `list` in the object under `holder`. Hadoop writes none as null, {} or nothing.
[[nodiscard]] std::vector<JsonValue> listed_in(const JsonValue& object, std::string_view holder,
                                               std::string_view list);

/// The entries of one of Hadoop's resource objects, each with a name, units and a value.
[[nodiscard]] std::vector<JsonValue> resource_entries(const JsonValue& resources);

/// Types that the configuration does not declare are left out, as a ResourceManager would.
[[nodiscard]] Resources read_reply_resources(const JsonValue& resources, const ResourceTypes& types);

/// Whether it is a reply of /ws/v1/cluster/nodes, and not a cluster file.
[[nodiscard]] bool is_nodes_reply(const JsonValue& root);

/// Every label is exclusive until read_labels_reply() says otherwise. These throw InputError.
[[nodiscard]] Cluster read_nodes_reply(const JsonValue& root, const ResourceTypes& types);
/// Takes a reply of /ws/v1/cluster/get-node-labels.
void read_labels_reply(const JsonValue& root, Cluster& cluster);

}  // namespace capsched
