#include "render/json/parts.hpp"

#include <cmath>

#include "engine/capability.hpp"
#include "render/words.hpp"

namespace capsched::render {
namespace {

void write_diagnostic(JsonWriter& json, const Diagnostic& diagnostic) {
  json.begin_object()
      .field("severity", name_of(diagnostic.severity))
      .field("code", diagnostic.code)
      .field("message", diagnostic.message);
  if (!diagnostic.fix.empty()) json.field("fix", diagnostic.fix);
  if (!diagnostic.queue.empty()) json.field("queue", diagnostic.queue);
  if (diagnostic.per_label) json.field("label", diagnostic.label);
  if (!diagnostic.where.key.empty()) json.field("key", diagnostic.where.key);
  if (!diagnostic.where.file.empty()) json.field("file", diagnostic.where.file);
  if (diagnostic.where.line > 0) json.field("line", diagnostic.where.line);
  json.end_object();
}

/// `write_figures` adds what depends on the cluster to each queue's object.
template <class WriteFigures>
void write_each_queue(JsonWriter& json, const QueueTree& tree, const WriteFigures& write_figures) {
  json.key("queues").begin_array();
  for (std::size_t index = 0; index < tree.queues.size(); ++index) {
    const Queue& queue = tree.queues[index];
    if (queue.shadowed) continue;
    json.begin_object().field("path", queue.path).field("leaf", queue.is_leaf());
    json.field("state", queue.state == QueueState::kRunning ? "RUNNING" : "STOPPED");
    write_resources(json.key("maxAllocation"), tree.settings.types, queue.max_allocation);
    write_figures(id_at<QueueId>(index));
    json.end_object();
  }
  json.end_array();
}

void write_capability(JsonWriter& json, const ResourceTypes& types, const Capability* capability) {
  if (capability == nullptr) return;
  json.key("capability").begin_object();
  for (const auto& [type, most] : *capability) json.field(types[type].name, most);
  json.end_object();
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

void write_shares(JsonWriter& json, const QueueTree& tree, const Shares& shares) {
  const Resolution& nominal = shares.resolution();
  const Capabilities capabilities(tree);
  write_each_queue(json, tree, [&](QueueId id) {
    json.key("partitions").begin_object();
    for (std::size_t index = 0; index < nominal.labels.size(); ++index) {
      const auto label = id_at<LabelId>(index);
      json.key(nominal.labels[index].name).begin_object();
      write_share(json, "min", tree.settings.types, nominal.at(id, label).min,
                  [&](std::size_t type) { return shares.min_basis(id, label, type); });
      write_share(json, "max", tree.settings.types, nominal.at(id, label).max,
                  [&](std::size_t type) { return shares.max_basis(id, label, type); });
      write_capability(json, tree.settings.types, capabilities.find(tree[id], nominal.labels[index].name));
      json.end_object();
    }
    json.end_object();
  });
}

}  // namespace

ResultWriter::ResultWriter(const commands::Verdict& verdict, const Style& style) {
  json_.begin_object().field("hadoop", name_of(verdict.hadoop));
  json_.field("verdict", has_errors(verdict.diagnostics) ? "rejected" : "accepted");
  write_diagnostics(json_, verdict.diagnostics, style);
}

std::string ResultWriter::finish() {
  json_.end_object();
  return std::move(text_);
}

double rounded(double percent) { return std::round(percent * 1e4) / 1e4; }

void write_diagnostics(JsonWriter& json, const Diagnostics& diagnostics, const Style& style) {
  json.key("diagnostics").begin_array();
  for (const Diagnostic& diagnostic : diagnostics)
    write_diagnostic(json, style.typed_urls.masked(diagnostic));
  json.end_array();
}

void write_resources(JsonWriter& json, const ResourceTypes& types, const Resources& resources) {
  json.begin_object();
  for (std::size_t type = 0; type < types.size(); ++type) json.field(types[type].name, resources[type]);
  json.end_object();
}

void write_queues(JsonWriter& json, const QueueTree& tree, const Resolution& resolution) {
  const ResourceTypes& types = tree.settings.types;
  const Capabilities capabilities(tree);
  write_each_queue(json, tree, [&](QueueId id) {
    const ApplicationCounts& counts = resolution.max_applications[index_of(id)];
    if (tree[id].is_leaf())
      json.field("maxApplications", counts.per_queue).field("maxApplicationsPerUser", counts.per_user);
    json.key("partitions").begin_object();
    for (std::size_t label = 0; label < resolution.cluster_labels; ++label) {
      const Partition& partition = resolution.at(id, id_at<LabelId>(label));
      json.key(resolution.labels[label].name).begin_object();
      write_resources(json.key("min"), types, partition.min);
      write_resources(json.key("max"), types, partition.max);
      if (tree[id].is_leaf()) write_resources(json.key("amLimit"), types, partition.am_limit);
      write_capability(json, types, capabilities.find(tree[id], resolution.labels[label].name));
      json.end_object();
    }
    json.end_object();
  });
}

void write_queues(JsonWriter& json, const Checked& checked) {
  if (checked.resolution) write_queues(json, checked.tree, *checked.resolution);
  if (checked.shares) write_shares(json, checked.tree, *checked.shares);
}

}  // namespace capsched::render
