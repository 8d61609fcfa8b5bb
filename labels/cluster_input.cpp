#include "labels/cluster_input.hpp"

#include <fmt/core.h>

#include <map>
#include <unordered_map>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "labels/json_fields.hpp"
#include "labels/rest_replies.hpp"

namespace capsched {
namespace {

/// One --nodes option: [LABEL=]COUNTxMEMORY/VCORES[,RESOURCE=AMOUNT]...
class NodesOption {
 public:
  NodesOption(std::string_view text, const ResourceTypes& types) : text_(text), types_(types) {
    const std::vector<std::string_view> parts = split(text, ',');
    read_shape(parts.front());
    for (const std::string_view part : std::span(parts).subspan(1)) read_custom_resource(part);
  }

  [[noreturn]] void fail(std::string_view code, std::string_view cause, std::string fix = {}) const {
    throw InputError(code, {}, fmt::format("--nodes {} {}", quote(text_), cause), std::move(fix));
  }

  std::string_view label;
  std::uint64_t count = 0;
  Resources resources;

 private:
  [[noreturn]] void fail_form() const {
    fail(code::kBadInput, "is not [LABEL=]COUNTxMEMORY/VCORES[,RESOURCE=AMOUNT]",
         "write, for example, 40x256Gi/64 or gpu=8x512Gi/96,yarn.io/gpu=8");
  }

  [[nodiscard]] Amount amount(std::string_view text, std::string_view unit) const {
    const Result<Amount> parsed = parse_amount(text, unit);
    if (!parsed) fail(code::kBadInput, "is wrong: " + parsed.error().message, parsed.error().fix);
    return *parsed;
  }

  void read_shape(std::string_view shape) {
    if (const std::size_t equals = shape.find('='); equals != std::string_view::npos) {
      label = trim(shape.substr(0, equals));
      shape.remove_prefix(equals + 1);
    }
    const std::size_t times = shape.find_first_of("xX");
    const std::size_t slash = shape.find('/');
    if (slash == std::string_view::npos || times > slash || label.size() > limits::kNameBytes) fail_form();
    count = amount(shape.substr(0, times), "");
    resources = Resources::filled(types_.size());
    resources.set(kMemory, amount(shape.substr(times + 1, slash - times - 1), types_[kMemory].unit));
    resources.set(kVcores, amount(shape.substr(slash + 1), types_[kVcores].unit));
  }

  void read_custom_resource(std::string_view part) {
    const std::vector<std::string_view> sides = split_list(part, '=');
    if (sides.size() != 2) fail_form();
    const std::optional<std::size_t> type = types_.find(sides[0]);
    if (!type) {
      fail(code::kBadInput, "names the unknown resource type " + quote(sides[0]),
           suggest_resource(sides[0], types_));
    }
    resources.set(*type, amount(sides[1], types_[*type].unit));
  }

  std::string_view text_;
  const ResourceTypes& types_;
};

class ClusterBuilder {
 public:
  explicit ClusterBuilder(const ResourceTypes& types)
      : types_(types), cluster_{.resource_types = types.size()} {}

  void read(const JsonValue& root) {
    if (is_nodes_reply(root)) return adopt(read_nodes_reply(root, types_));
    cluster_.file = root.where().file;
    root.allow_fields({"labels", "nodes"});
    if (const auto labels = root.optional("labels")) {
      for (const JsonValue& label : labels->items()) read_label(label);
    }
    for (const JsonValue& group : root.required("nodes").items()) read_group(group);
  }

  void add(const NodesOption& option) {
    const std::optional<LabelId> label = label_id(option.label);
    if (!label) option.fail(code::kLimitExceeded, past_limit(limits::kLabels, "labels"));
    if (!has_room_for(option.count)) option.fail(code::kLimitExceeded, past_limit(limits::kNodes, "nodes"));
    cluster_.nodes.insert(cluster_.nodes.end(), option.count,
                          {.label = *label, .resources = option.resources});
  }

  /// Names the unnamed nodes by their position, keeping clear of the names that the file gives.
  Cluster finish() {
    for (std::size_t at = 0; at < cluster_.nodes.size(); ++at) {
      std::string& name = cluster_.nodes[at].name;
      if (!name.empty()) continue;
      name = fmt::format("node{}", at);
      for (int copy = 2; named_on_line_.contains(name); ++copy) name = fmt::format("node{}-{}", at, copy);
    }
    return std::move(cluster_);
  }

 private:
  void adopt(Cluster cluster) {
    cluster_ = std::move(cluster);
    for (std::size_t at = 0; at < cluster_.labels.size(); ++at)
      label_ids_[cluster_.labels[at].name] = id_at<LabelId>(at);
    for (const Node& node : cluster_.nodes) named_on_line_.emplace(node.name, node.line);
  }

  [[nodiscard]] bool has_room_for(std::uint64_t nodes) const {
    return nodes <= limits::kNodes - cluster_.nodes.size();
  }

  /// Adds the label if it is new. Nothing past the limit.
  std::optional<LabelId> label_id(std::string_view name) {
    if (const auto known = label_ids_.find(name); known != label_ids_.end()) return known->second;
    if (cluster_.labels.size() > limits::kLabels) return std::nullopt;
    cluster_.labels.push_back({std::string(name)});
    return label_ids_[std::string(name)] = id_at<LabelId>(cluster_.labels.size() - 1);
  }

  LabelId read_label_name(const JsonValue& name) {
    const std::optional<LabelId> label = label_id(trim(read_name(name)));
    if (!label) name.fail_limit(past_limit(limits::kLabels, "labels"));
    return *label;
  }

  void read_label(const JsonValue& label) {
    label.allow_fields({"name", "exclusive"});
    const JsonValue name = label.required("name");
    const std::size_t next = cluster_.labels.size();
    const LabelId id = read_label_name(name);
    if (id == kNoLabel) name.fail("is empty", "the default partition needs no entry");
    if (index_of(id) != next) name.fail("repeats the label " + quote(name.string()), "keep one");
    if (const auto exclusive = label.optional("exclusive"))
      cluster_.labels.back().exclusive = exclusive->boolean();
  }

  void read_group(const JsonValue& group) {
    group.allow_fields({"name", "count", "resources", "label", "rack", "state"});
    Node node{.resources = read_resources(group.required("resources"), types_), .line = group.line()};
    if (const auto label = group.optional("label")) node.label = read_label_name(*label);
    if (const auto rack = group.optional("rack")) node.rack = read_rack(*rack);
    if (const auto state = group.optional("state")) node.state = read_node_state(*state);
    const auto count_field = group.find("count");
    const std::uint64_t count = count_field ? count_field->integer() : 1;
    if (!has_room_for(count)) count_field.value_or(group).fail_limit(past_limit(limits::kNodes, "nodes"));
    const auto name = group.optional("name");
    for (std::size_t copy = 0; copy < count; ++copy) {
      if (name) node.name = claim_name(*name, count == 1 ? "" : std::to_string(copy));
      cluster_.nodes.push_back(node);
    }
  }

  std::string claim_name(const JsonValue& field, const std::string& suffix) {
    const std::string_view stem = read_name(field);
    if (stem.empty()) field.fail("is empty");
    if (stem.starts_with('/')) field.fail("starts with a slash, which marks a rack path");
    const auto [entry, is_new] = named_on_line_.emplace(std::string(stem) + suffix, field.line());
    if (!is_new) {
      field.fail(fmt::format("repeats the node {} of line {}", quote(entry->first), entry->second),
                 "give each node its own name");
    }
    return entry->first;
  }

  const ResourceTypes& types_;
  Cluster cluster_;
  std::map<std::string, LabelId, std::less<>> label_ids_{{"", kNoLabel}};
  std::unordered_map<std::string, int> named_on_line_;
};

void take_away(Cluster& cluster, const std::vector<std::string>& without) {
  const NodeFinder finder(cluster);
  for (const std::string& part : without) {
    const std::span<const std::size_t> nodes = finder.find(part);
    if (nodes.empty()) {
      throw InputError(code::kBadInput, {},
                       fmt::format("--without {} is no node or domain of the cluster", quote(part)),
                       finder.suggest_for(part));
    }
    for (const std::size_t node : nodes) {
      cluster.nodes[node].state = NodeState::kDecommissioned;
      cluster.nodes[node].taken_away = true;
    }
  }
}

}  // namespace

Cluster make_cluster(const JsonDocument* document, const std::vector<std::string>& nodes_options,
                     const std::vector<std::string>& without, const ResourceTypes& types) {
  ClusterBuilder builder(types);
  if (document != nullptr) builder.read(document->root());
  for (const std::string& option : nodes_options) builder.add(NodesOption(option, types));
  Cluster cluster = builder.finish();
  if (!without.empty()) take_away(cluster, without);
  return cluster;
}

}  // namespace capsched
