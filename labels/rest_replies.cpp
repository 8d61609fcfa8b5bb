#include "labels/rest_replies.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "core/units.hpp"
#include "labels/json_fields.hpp"

namespace capsched {
namespace {

LabelId label_named(const JsonValue& name, Cluster& cluster) {
  if (const std::optional<LabelId> known = cluster.find_label(read_name(name))) return *known;
  if (cluster.labels.size() > limits::kLabels) name.fail_limit(past_limit(limits::kLabels, "labels"));
  cluster.labels.push_back({std::string(name.string())});
  return id_at<LabelId>(cluster.labels.size() - 1);
}

/// Old releases give only memory and vcores, as plain numbers. A node that is gone has neither.
Resources part_of_node(const JsonValue& node, std::string_view whole, std::string_view memory,
                       std::string_view vcores, const ResourceTypes& types) {
  if (const auto resources = node.optional(whole)) return read_reply_resources(*resources, types);
  Resources resources = Resources::filled(types.size());
  if (const auto amount = node.optional(memory)) resources.set(kMemory, amount->integer(-kUnlimited));
  if (const auto amount = node.optional(vcores)) resources.set(kVcores, amount->integer(-kUnlimited));
  return resources;
}

Node read_node(const JsonValue& json, const ResourceTypes& types, Cluster& cluster) {
  Node node{.name = std::string(read_name(json.required("id"))),
            .state = read_node_state(json.required("state")),
            .line = json.line(),
            .in_use = part_of_node(json, "usedResource", "usedMemoryMB", "usedVirtualCores", types)};
  const auto total = json.optional("totalResource");
  node.resources = total ? read_reply_resources(*total, types)
                         : node.in_use + part_of_node(json, "availableResource", "availMemoryMB",
                                                      "availableVirtualCores", types);
  if (std::ranges::min(node.resources.amounts()) < 0 || std::ranges::min(node.in_use.amounts()) < 0)
    json.fail("has a negative amount");
  if (const auto rack = json.optional("rack")) node.rack = read_rack(*rack);
  if (const auto labels = json.optional("nodeLabels")) {
    for (const JsonValue& label : labels->as_list()) node.label = label_named(label, cluster);
  }
  return node;
}

/// Admins know a node by its host. Only where a host has several does the port stay in the name.
void drop_ports(std::vector<Node>& nodes) {
  const auto host_of = [](const Node& node) { return node.name.substr(0, node.name.rfind(':')); };
  std::map<std::string, int> on_host;
  for (const Node& node : nodes) ++on_host[host_of(node)];
  for (Node& node : nodes) {
    if (on_host[host_of(node)] == 1) node.name = host_of(node);
  }
}

}  // namespace

std::vector<JsonValue> listed_in(const JsonValue& object, std::string_view holder, std::string_view list) {
  const std::optional<JsonValue> held = object.optional(holder);
  const std::optional<JsonValue> items =
      held && held->type() == JsonType::kObject ? held->optional(list) : std::nullopt;
  return items ? items->as_list() : std::vector<JsonValue>();
}

std::vector<JsonValue> resource_entries(const JsonValue& resources) {
  return listed_in(resources, "resourceInformations", "resourceInformation");
}

Resources read_reply_resources(const JsonValue& resources, const ResourceTypes& types) {
  Resources read = Resources::filled(types.size());
  read.set(kMemory, resources.required("memory").integer(-kUnlimited));
  read.set(kVcores, resources.required("vCores").integer(-kUnlimited));
  for (const JsonValue& entry : resource_entries(resources)) {
    const std::size_t type = types.find(entry.required("name").string()).value_or(kMemory);
    if (type <= kVcores) continue;
    const Amount value = entry.required("value").integer(-kUnlimited);
    const std::string_view unit = entry.required("units").string();
    if (!is_unit(unit)) entry.fail("has the unknown unit " + quote(unit));
    read.set(type, convert_units(value, unit, types[type].unit).value_or(kUnlimited));
  }
  return read;
}

bool is_nodes_reply(const JsonValue& root) {
  if (root.type() != JsonType::kObject || root.members().size() != 1) return false;
  const std::optional<JsonValue> nodes = root.find("nodes");
  if (!nodes || nodes->type() != JsonType::kObject) return nodes && nodes->type() == JsonType::kNull;
  return nodes->members().empty() || nodes->find("node");
}

Cluster read_nodes_reply(const JsonValue& root, const ResourceTypes& types) {
  Cluster cluster{.file = root.where().file, .resource_types = types.size()};
  std::set<std::string> ids;
  for (const JsonValue& json : listed_in(root, "nodes", "node")) {
    if (cluster.nodes.size() == limits::kNodes) json.fail_limit(past_limit(limits::kNodes, "nodes"));
    Node node = read_node(json, types, cluster);
    // Hadoop lists active nodes first, and may list one again for an earlier life.
    if (ids.insert(node.name).second) cluster.nodes.push_back(std::move(node));
  }
  drop_ports(cluster.nodes);
  return cluster;
}

void read_labels_reply(const JsonValue& root, Cluster& cluster) {
  if (root.type() == JsonType::kNull) return;
  const JsonValue holder = root.optional("nodeLabelsInfo").value_or(root);
  holder.allow_fields({"nodeLabelInfo"});
  const std::optional<JsonValue> labels = holder.optional("nodeLabelInfo");
  for (const JsonValue& label : labels ? labels->as_list() : std::vector<JsonValue>()) {
    const LabelId id = label_named(label.required("name"), cluster);
    // Some releases write it as a string.
    if (id != kNoLabel)
      cluster.labels[index_of(id)].exclusive = label.required("exclusivity").text() != "false";
  }
}

}  // namespace capsched
