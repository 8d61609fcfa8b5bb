// The two ways in which Hadoop turns capacities into amounts.
#pragma once

#include "engine/capacity/resolution.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// A parent and its children on one label: what either way works on.
class Family {
 public:
  Family(const QueueTree& tree, QueueId parent, LabelId label, Resolution& resolution)
      : tree_(tree),
        calculator_(tree.settings.calculator),
        parent_id_(parent),
        parent_(tree[parent]),
        label_(label),
        resolution_(resolution),
        name_(resolution.labels[index_of(label)].name),
        total_(resolution.labels[index_of(label)].total),
        above_(resolution.at(parent, label)),
        parent_settings_(parent_.settings_for(name_)) {}

 protected:
  void find(FindingKind kind, QueueId queue, std::size_t type, double wanted, double available) {
    resolution_.findings.push_back({kind, queue, label_, type, wanted, available});
  }

  const QueueTree& tree_;
  const ResourceCalculator& calculator_;
  QueueId parent_id_;
  const Queue& parent_;
  LabelId label_;
  Resolution& resolution_;
  const std::string& name_;
  const Resources& total_;
  const Partition& above_;
  const LabelSettings* parent_settings_;  ///< null if the parent's keys do not name the label
};

// Each fills in the children of `parent` on one label, and adds its findings. The parent is done.

/// Legacy mode: a queue is one fraction of the label's total, or one vector of amounts.
void resolve_legacy_children(const QueueTree& tree, QueueId parent, LabelId label, const Resources& cluster,
                             Resolution& resolution);

/// Otherwise, resource by resource: amounts first, then percentages of what is left, then weights.
void resolve_vector_children(const QueueTree& tree, QueueId parent, LabelId label, Resolution& resolution);

}  // namespace capsched
