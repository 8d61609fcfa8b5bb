#include "render/json/parts.hpp"

#include <cmath>

#include "engine/capability.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

void write_named_amounts(JsonWriter& json, const ResourceTypes& types, const NamedAmounts& amounts) {
  json.begin_object();
  for (const auto& [type, amount] : amounts) json.field(types[type].name, amount);
  json.end_object();
}

void write_capability(JsonWriter& json, const ResourceTypes& types, const Capability* capability) {
  if (capability != nullptr) write_named_amounts(json.key("capability"), types, *capability);
}

/// `guarantee` is null without a cluster.
void write_lending_limit(JsonWriter& json, const ResourceTypes& types, const LendingLimit* limit,
                         const Resources* guarantee) {
  if (limit == nullptr) return;
  json.key("lendingLimit").begin_object();
  if (const std::optional<double> percent = limit->percent()) {
    json.field("percent", *percent);
  } else {
    write_named_amounts(json.key("amount"), types, limit->amounts);
  }
  json.end_object();
  if (guarantee != nullptr) write_resources(json.key("unlent"), types, limit->unlent(*guarantee));
}

/// A resource appears under SIDEPercent, under SIDEAmount, or, if it depends on the cluster, under neither.
template <class BasisOf>
void write_share(JsonWriter& json, const std::string& side, const ResourceTypes& types,
                 const Resources& figures, const BasisOf& basis_of) {
  json.key(side + "Percent").begin_object();
  for (std::size_t type = 0; type < types.size(); ++type) {
    if (basis_of(type) == Basis::kShare)
      json.field(types[type].name, rounded(Shares::percent(static_cast<double>(figures[type]))));
  }
  json.end_object().key(side + "Amount").begin_object();
  for (std::size_t type = 0; type < types.size(); ++type) {
    if (basis_of(type) == Basis::kAmount) json.field(types[type].name, figures[type]);
  }
  json.end_object();
}

}  // namespace

double rounded(double percent) { return std::round(percent * 1e4) / 1e4; }

void write_diagnostics(JsonWriter& json, const Diagnostics& diagnostics, const Style& style) {
  const auto write_place = [&](const SourceLocation& where) {
    if (!where.key.empty()) json.field("key", where.key);
    if (!where.file.empty()) json.field("file", where.file);
    if (where.line > 0) json.field("line", where.line);
  };
  write_objects(json, "diagnostics", diagnostics, [&](const Diagnostic& found) {
    const Diagnostic diagnostic = style.typed_urls.masked(found);
    json.field("severity", name_of(diagnostic.severity));
    json.field("code", diagnostic.code).field("message", diagnostic.message);
    if (!diagnostic.fix.empty()) json.field("fix", diagnostic.fix);
    if (!diagnostic.queue.empty()) json.field("queue", diagnostic.queue);
    if (diagnostic.per_label) json.field("label", diagnostic.label);
    const SourceLocation& cause = diagnostic.cause;
    write_place(
        {diagnostic.where.file, diagnostic.where.line, cause.key.empty() ? diagnostic.where.key : cause.key});
    if (cause.file.empty()) return;
    json.key("cause").begin_object();
    write_place(cause);
    json.end_object();
  });
}

void write_resources(JsonWriter& json, const ResourceTypes& types, const Resources& resources) {
  json.begin_object();
  for (std::size_t type = 0; type < types.size(); ++type) json.field(types[type].name, resources[type]);
  json.end_object();
}

void write_queues(JsonWriter& json, const QueueTree& tree, const Resolution& figures, const Shares* shares) {
  const ResourceTypes& types = tree.settings.types;
  const Capabilities capabilities(tree);
  const LendingLimits lending_limits(tree);
  json.key("queues").begin_array();
  for (std::size_t index = 0; index < tree.queues.size(); ++index) {
    const Queue& queue = tree.queues[index];
    if (queue.shadowed) continue;
    json.begin_object().field("path", queue.path).field("leaf", queue.is_leaf());
    json.field("state", queue.state == QueueState::kRunning ? "RUNNING" : "STOPPED");
    write_resources(json.key("maxAllocation"), types, queue.max_allocation);
    if (queue.is_leaf() && shares == nullptr) {
      const ApplicationCounts& counts = figures.max_applications[index];
      json.field("maxApplications", counts.per_queue).field("maxApplicationsPerUser", counts.per_user);
    }
    json.key("partitions").begin_object();
    for (std::size_t at = 0; at < (shares != nullptr ? figures.labels.size() : figures.cluster_labels);
         ++at) {
      const auto id = id_at<QueueId>(index);
      const auto label = id_at<LabelId>(at);
      const Partition& partition = figures.at(id, label);
      json.key(figures.labels[at].name).begin_object();
      if (shares != nullptr) {
        write_share(json, "min", types, partition.min,
                    [&](std::size_t type) { return shares->min_basis(id, label, type); });
        write_share(json, "max", types, partition.max,
                    [&](std::size_t type) { return shares->max_basis(id, label, type); });
      } else {
        write_resources(json.key("min"), types, partition.min);
        write_resources(json.key("max"), types, partition.max);
        if (queue.is_leaf()) write_resources(json.key("amLimit"), types, partition.am_limit);
      }
      write_capability(json, types, capabilities.find(queue, figures.labels[at].name));
      write_lending_limit(json, types, lending_limits.find(queue, figures.labels[at].name),
                          shares == nullptr ? &partition.min : nullptr);
      json.end_object();
    }
    json.end_object().end_object();
  }
  json.end_array();
}

void write_queues(JsonWriter& json, const Checked& checked) {
  write_queues(json, checked.tree, checked.figures(), checked.shares ? &*checked.shares : nullptr);
}

}  // namespace capsched::render
