// The largest amounts on any one usable node of a label, for explaining why an ask waits.
//
// Until the first question it keeps nothing. From then on a change only notes the node, and the next question
// takes time in proportion to the nodes that were noted.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "allocator/base/max_tree.hpp"
#include "allocator/state/audit.hpp"
#include "allocator/state/node_fit.hpp"

namespace capsched::alloc {

class NodeExtremes {
 public:
  explicit NodeExtremes(const SchedulerState& state) : state_(state) {}

  /// Call it when the node comes or goes, or its size, state or label changes.
  void follow_terms(const Node& node) {
    if (in_use_) note(node.id);
  }
  void follow_room(const Node& node) {
    if (knows_room_) note(node.id);
  }

  /// Call it before the two below: `with_room` for most_free(), which from then on costs each container time.
  void refresh(bool with_room) {
    if (!in_use_ || (with_room && !knows_room_)) {
      for (const auto& node : state_.nodes()) {
        if (node) note(node->id);
      }
    }
    in_use_ = true;
    knows_room_ |= with_room;
    nodes_.resize(is_noted_.size());
    for (const NodeId id : noted_) {
      is_noted_[index_of(id)] = 0;
      update(nodes_[index_of(id)], state_.find(id));
    }
    noted_.clear();
    for (Label* label : std::exchange(resized_, {})) {
      label->capacities.clear();
      for (const auto& [key, size] : label->sizes) label->capacities.push_back(size.capacity);
    }
  }

  /// Each distinct capacity; empty if no node is usable.
  [[nodiscard]] const std::vector<Amounts>& capacities(const Partition& partition) const {
    return labels_.of(partition).capacities;
  }

  /// Resource by resource, and at least 0.
  [[nodiscard]] Amounts most_free(const Partition& partition) const {
    const std::vector<MaxTree>& free = labels_.of(partition).free;
    Amounts most(state_.types());
    for (std::size_t type = 0; type < free.size(); ++type) most[type] = free[type].max();
    return most;
  }

  void audit(Audit& audit) {
    if (!in_use_) return;
    refresh(false);
    audit.partitions([&](const Partition& partition) {
      Amounts most(state_.types());
      std::map<SizeKey, std::size_t> uncounted;
      for (const auto& [key, size] : labels_.of(partition).sizes) uncounted[key] = size.nodes;
      for (const auto& node : state_.nodes()) {
        if (!node || node->partition != &partition || !takes_containers(node->state)) continue;
        if (--uncounted[key_of(*node)] == 0) uncounted.erase(key_of(*node));
        for (std::size_t type = 0; type < state_.counted(); ++type)
          most[type] = std::max(most[type], free_on(*node, type));
      }
      audit.expect(uncounted.empty() && (!knows_room_ || most == most_free(partition)), "its largest nodes");
    });
  }

 private:
  struct Size {
    Amounts capacity;
    std::size_t nodes = 0;
  };
  using Sizes = std::map<SizeKey, Size>;
  struct Label {
    Sizes sizes;
    std::vector<Amounts> capacities;  // of those
    RowPool places;
    std::vector<MaxTree> free;  // by counted resource, and then by place
  };
  struct Counted {
    Label* label = nullptr;  // null unless the node was usable
    Row place = 0;
    Sizes::iterator size;
  };

  SizeKey key_of(const Node& node) const { return size_key(node.capacity, state_.types()); }

  [[gnu::noinline]] void note(NodeId id) {
    if (index_of(id) >= is_noted_.size()) is_noted_.resize(index_of(id) + 1);
    if (std::exchange(is_noted_[index_of(id)], 1) == 0) noted_.push_back(id);
  }

  void update(Counted& counted, const Node* node) {
    Label* label = node != nullptr && takes_containers(node->state) ? &labels_[*node->partition] : nullptr;
    if (counted.label != nullptr &&
        (label != counted.label || counted.size->second.capacity != node->capacity))
      leave(counted);
    if (label == nullptr) return;
    if (counted.label == nullptr) {
      label->free.resize(state_.counted());
      counted = {label, label->places.take(),
                 label->sizes.try_emplace(key_of(*node), Size{node->capacity}).first};
      if (counted.size->second.nodes++ == 0) resized_.insert(label);
    }
    for (std::size_t type = 0; type < state_.counted(); ++type)
      label->free[type].set(counted.place, std::max<Amount>(0, free_on(*node, type)));
  }

  void leave(Counted& counted) {
    Label& label = *std::exchange(counted.label, nullptr);
    if (--counted.size->second.nodes == 0) {
      label.sizes.erase(counted.size);
      resized_.insert(&label);
    }
    for (MaxTree& free : label.free) free.set(counted.place, 0);
    label.places.give_back(counted.place);
  }

  const SchedulerState& state_;
  bool in_use_ = false;
  bool knows_room_ = false;
  std::vector<Counted> nodes_;          // by id
  std::vector<std::uint8_t> is_noted_;  // by id
  std::vector<NodeId> noted_;
  SideTable<Partition, Label> labels_;
  std::set<Label*> resized_;  // their `capacities` are out of date
};

}  // namespace capsched::alloc
