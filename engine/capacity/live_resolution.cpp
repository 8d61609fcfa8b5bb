#include "engine/capacity/live_resolution.hpp"

#include <algorithm>
#include <utility>

namespace capsched {
namespace {

/// Of the keys behind them, only their presence matters.
bool resolve_alike(LabelSettings a, const LabelSettings& b) {
  if ((a.min.source == nullptr) != (b.min.source == nullptr)) return false;
  a.min.source = b.min.source;
  a.max.source = b.max.source;
  return a == b;
}

bool resolve_alike(const Queue& a, const Queue& b) {
  return !a.created_from == !b.created_from &&
         std::ranges::equal(a.labels, b.labels,
                            [](const auto& x, const auto& y) { return resolve_alike(x, y); });
}

}  // namespace

LiveResolution::LiveResolution(const QueueTree& tree, LabelTotals cluster, std::int64_t version)
    : tree_(&tree), totals_(std::move(cluster)), version_(version) {
  nothing_.max = nothing_.min = Resources::filled(tree.settings.types.size());
  for (LabelTotal& label : totals_) label.total += nothing_.min;
  cluster_ = cluster_total(totals_);
  check_size();
  follow_new_queues();
}

void LiveResolution::check_size() const {
  LabelTotals labels = totals_;
  add_configured_labels(*tree_, std::span(tree_->queues).subspan(places_.size()), labels);
  check_table_size(*tree_, labels.size());
}

void LiveResolution::follow_new_queues() {
  const QueueTree& tree = *tree_;
  const std::span<const Queue> added = std::span(tree.queues).subspan(places_.size());
  add_configured_labels(tree, added, totals_);
  queues_version_ = ++version_;
  while (labels_.size() < totals_.size())
    labels_.push_back({root_figures(tree, totals_[labels_.size()]), version_});
  for (const Queue& queue : added) {
    places_.push_back({queue.parent});
    labels_interact_ |= tree.settings.legacy_mode &&
                        std::ranges::any_of(queue.labels, &CapacitySetting::is_absolute, &LabelSettings::min);
  }
  for (const Queue& queue : added) follow_children(queue.parent);
}

void LiveResolution::follow_children(QueueId id) {
  std::uint32_t& entry = places_[index_of(id)].children;
  if (entry == 0) {
    entry = static_cast<std::uint32_t>(parents_.size());
    parents_.emplace_back();
  }
  Parent& parent = parents_[entry];
  parent.version = version_;
  for (const QueueId child : std::span((*tree_)[id].children).subspan(parent.children)) {
    const Queue& queue = (*tree_)[child];
    places_[index_of(child)].position = parent.children++;
    parent.has_created |= queue.created_from != nullptr;
    if (parent.runs.empty() || !resolve_alike((*tree_)[parent.runs.back().first], queue))
      parent.runs.push_back({child});
    ++parent.runs.back().count;
  }
}

void LiveResolution::set_total(LabelId label, const Resources& total) {
  LabelTotal& nodes = totals_[index_of(label)];
  nodes.total = total + nothing_.min;
  cluster_ = cluster_total(totals_);
  totals_version_ = ++version_;
  labels_[index_of(label)] = {root_figures(*tree_, nodes), version_};
}

std::int64_t LiveResolution::version_of(LabelId label) const {
  return std::max(queues_version_, labels_interact_ ? totals_version_ : labels_[index_of(label)].version);
}

const LiveResolution::Resolved& LiveResolution::children_of(QueueId id, LabelId label) const {
  const Place& place = places_[index_of(id)];
  const Parent& parent = parents_[place.children];
  if (parent.by_label.size() < labels_.size()) parent.by_label.resize(labels_.size());
  Resolved& resolved = parent.by_label[index_of(label)];
  if (resolved.checked == version_) return resolved;
  const std::int64_t above = id != kRootQueue   ? children_of(place.parent, label).version
                             : labels_interact_ ? totals_version_
                                                : labels_[index_of(label)].version;
  if (const std::int64_t due = std::max(above, parent.version); resolved.version < due) {
    resolve(id, label, resolved);
    resolved.version = due;
  }
  resolved.checked = version_;
  return resolved;
}

void LiveResolution::resolve(QueueId id, LabelId label, Resolved& resolved) const {
  const Place& place = places_[index_of(id)];
  const Parent& parent = parents_[place.children];
  resolved.siblings.resize(parent.runs.size());
  std::size_t position = 0;
  for (std::size_t at = 0; at < parent.runs.size(); ++at) {
    Siblings& siblings = resolved.siblings[at];
    siblings.id = parent.runs[at].first;
    siblings.position = position;
    siblings.count = parent.runs[at].count;
    position += siblings.count;
  }
  resolve_children({*tree_, id, label, totals_[index_of(label)], cluster_, figures(id, label, false),
                    figures(place.parent, label, false)},
                   resolved.siblings);
  if (!parent.has_created) return;
  resolved.amended.clear();
  for (const Siblings& siblings : resolved.siblings) {
    const Queue& queue = (*tree_)[siblings.id];
    Partition& figures = resolved.amended.emplace_back(siblings.figures);
    if (queue.created_from) amend_created(*tree_, queue, siblings.settings, figures);
  }
}

const Partition& LiveResolution::figures(QueueId queue, LabelId label, bool amended) const {
  if (queue == kRootQueue) return labels_[index_of(label)].root;
  const Place& place = places_[index_of(queue)];
  if (!place.position) return nothing_;
  const Resolved& family = children_of(place.parent, label);
  const auto found = std::ranges::upper_bound(family.siblings, *place.position, {}, &Siblings::position) - 1;
  return amended && !family.amended.empty() ? family.amended[found - family.siblings.begin()]
                                            : found->figures;
}

ApplicationCounts LiveResolution::max_applications(QueueId leaf) const {
  std::vector<float> shares(totals_.size());
  for (std::size_t label = 0; label < shares.size(); ++label)
    shares[label] = at(leaf, id_at<LabelId>(label)).absolute_capacity;
  return count_applications(*tree_, (*tree_)[leaf], totals_, shares, !cluster_.is_zero());
}

}  // namespace capsched
