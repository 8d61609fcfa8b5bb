#include "labels/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

/// Orders paths with the slash before any other character, so "/a/b" comes before "/a-1".
bool path_before(std::string_view a, std::string_view b) {
  const auto rank = [](char c) { return c == '/' ? -1 : static_cast<unsigned char>(c); };
  return std::ranges::lexicographical_compare(a, b, {}, rank, rank);
}

/// `domain` has no slash at its end, so the top one is "".
bool is_inside(std::string_view rack, std::string_view domain) {
  return rack.starts_with(domain) && (rack.size() == domain.size() || rack[domain.size()] == '/');
}

struct LeftOut {
  std::map<std::string_view, std::vector<std::string>> names_by_state;
  std::int64_t nodes = 0;
  Resources cost;
  int line = 0;
};

Diagnostic describe(const LeftOut& left_out, const std::string& label, const ResourceTypes& types) {
  std::string message = count_of(left_out.nodes, "node");
  if (!label.empty()) message += " of label " + quote(label);
  message += left_out.nodes == 1 ? " takes no containers" : " take no containers";
  std::string_view separator = ": ";
  for (const auto& [state, names] : left_out.names_by_state) {
    message += fmt::format("{}{} ({})", separator, list_of(names, 10), state);
    separator = "; ";
  }
  const std::string_view total = label.empty() ? "The default partition" : "The label";
  message += left_out.cost.is_zero() ? fmt::format(". {} loses nothing from its total", total)
                                     : fmt::format(". {} loses {}", total, types.describe(left_out.cost));
  return {.severity = Severity::kNote,
          .code = std::string(code::kNodesLeftOut),
          .message = message,
          .label = label,
          .per_label = true};
}

}  // namespace

std::optional<LabelId> Cluster::find_label(std::string_view name) const {
  const auto found = std::ranges::find(labels, name, &Label::name);
  if (found == labels.end()) return std::nullopt;
  return id_at<LabelId>(found - labels.begin());
}

NodeFinder::NodeFinder(const Cluster& cluster) : nodes_(cluster.nodes), by_name_(nodes_.size()) {
  std::iota(by_name_.begin(), by_name_.end(), 0);
  by_rack_ = by_name_;
  std::ranges::sort(by_name_, {}, [&](std::size_t node) -> std::string_view { return nodes_[node].name; });
  std::ranges::stable_sort(by_rack_, path_before,
                           [&](std::size_t node) -> std::string_view { return nodes_[node].rack; });
}

std::span<const std::size_t> NodeFinder::find(std::string_view name_or_domain) const {
  if (!name_or_domain.starts_with('/')) {
    const auto name = [&](std::size_t node) -> std::string_view { return nodes_[node].name; };
    const auto found = std::ranges::lower_bound(by_name_, name_or_domain, {}, name);
    return {found, found != by_name_.end() && name(*found) == name_or_domain ? 1U : 0U};
  }
  std::string_view domain = name_or_domain;
  while (domain.ends_with('/')) domain.remove_suffix(1);
  const auto first = std::partition_point(by_rack_.begin(), by_rack_.end(), [&](std::size_t node) {
    return path_before(nodes_[node].rack, domain);
  });
  return {first, std::partition_point(first, by_rack_.end(), [&](std::size_t node) {
            return is_inside(nodes_[node].rack, domain);
          })};
}

std::string NodeFinder::suggest_for(std::string_view name_or_domain) const {
  if (nodes_.empty()) return "the cluster has no nodes";
  constexpr std::size_t kMostCompared = 2'000;
  std::vector<std::string_view> names;
  for (const Node& node : nodes_.first(std::min(nodes_.size(), kMostCompared))) {
    names.emplace_back(name_or_domain.starts_with('/') ? node.rack : node.name);
  }
  if (const auto meant = likely_meant(name_or_domain, names))
    return fmt::format("did you mean {}?", quote(*meant));
  return fmt::format("name a node, such as {}, or a domain, such as {}", quote(nodes_[0].name),
                     quote(nodes_[0].rack));
}

std::span<const std::string_view> node_state_names() {
  static constexpr std::array<std::string_view, 9> kNames{"RUNNING", "SILENT",    "DECOMMISSIONING",
                                                          "NEW",     "UNHEALTHY", "DECOMMISSIONED",
                                                          "LOST",    "REBOOTED",  "SHUTDOWN"};
  return kNames;
}

std::string_view name_of(NodeState state) { return node_state_names()[static_cast<std::size_t>(state)]; }

LabelTotals label_totals(const Cluster& cluster) {
  LabelTotals totals;
  for (const Label& label : cluster.labels)
    totals.push_back({label.name, Resources::filled(cluster.resource_types)});
  Resources all;  // Hadoop sums over the labels too
  for (const Node& node : cluster.nodes) {
    if (node.state == NodeState::kDecommissioning) totals[index_of(node.label)].total += node.in_use;
    if (!adds_all_to_total(node.state)) continue;
    for (std::size_t type = 0; type < node.resources.size(); ++type) {
      if (node.resources[type] <= kUnlimited - all[type]) continue;
      throw InputError(
          code::kBadInput, {node.line > 0 ? cluster.file : "--nodes", node.line},
          fmt::format("the cluster's total overflows at node {}: the most is 2^63 - 1", quote(node.name)));
    }
    all += node.resources;
    totals[index_of(node.label)].total += node.resources;
  }
  return totals;
}

Diagnostics describe_left_out(const Cluster& cluster, const ResourceTypes& types,
                              std::span<const Resources> in_use) {
  std::map<LabelId, LeftOut> by_label;
  for (std::size_t at = 0; at < cluster.nodes.size(); ++at) {
    const Node& node = cluster.nodes[at];
    if (takes_containers(node.state)) continue;
    LeftOut& left_out = by_label[node.label];
    left_out.names_by_state[node.taken_away ? "--without" : name_of(node.state)].push_back(node.name);
    if (left_out.nodes++ == 0) left_out.line = node.line;
    if (adds_all_to_total(node.state)) continue;
    for (std::size_t type = 0; type < types.size(); ++type) {
      const Amount kept = std::min(node.resources[type], (in_use.empty() ? node.in_use : in_use[at])[type]);
      const Amount lost = std::min(node.resources[type] - kept, kUnlimited - left_out.cost[type]);
      left_out.cost.set(type, left_out.cost[type] + lost);
    }
  }
  Diagnostics findings;
  for (const auto& [label, left_out] : by_label) {
    findings.push_back(describe(left_out, cluster.labels[index_of(label)].name, types));
    if (left_out.line > 0) findings.back().where = {cluster.file, left_out.line};
  }
  return findings;
}

}  // namespace capsched
