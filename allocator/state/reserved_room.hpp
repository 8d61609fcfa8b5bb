// Room that is kept from ordinary asks without being in use. The features know for whom, and for how long.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "allocator/state/events.hpp"

namespace capsched::alloc {

class ReservedRoom {
 public:
  explicit ReservedRoom(Events& events) : events_(events) {}

  /// The node takes no container until it is released or suspended.
  void reserve(const Node& node) { set(node, true, false); }
  void release(const Node& node) { set(node, false, true); }
  /// Opens the node until the next reserve(), which follows before any ordinary ask has a turn.
  void suspend(const Node& node) { set(node, false, false); }

  /// Keeps room for one container under the limits of the ask's queues, or with -1 gives it back.
  void reserve_headroom(const Ask& ask, Amount sign) {
    for (const PartitionQueue* queue = &ask.leaf(); queue != nullptr; queue = queue->parent)
      queue->reserved.edit().add(ask.size, sign);
    events_.headroom_changed(ask.leaf());
  }

  /// Keeps that much more of the node, whether or not it is free yet.
  void claim(const Node& node, const Amounts& size) {
    std::unique_ptr<const Amounts>& claimed = node.reserved.edit().claimed;
    if (claimed) {
      auto& sum = const_cast<Amounts&>(*claimed);  // made below, as non-const
      sum.add(size);
      sum.cap(kMaxAmount);
    } else {
      claimed = std::make_unique<Amounts>(size);
    }
    note(node, false);
  }

  void drop_claims(const Node& node) {
    node.reserved.edit().claimed.reset();
    note(node, true);
  }

  /// Tells of those two, once for each node. Call it before a search, and before a node goes.
  void announce_claims() {
    for (const auto& [node, freed] : unannounced_) {
      node->reserved.edit().unannounced = false;
      events_.reserve_changed(*node, freed);
    }
    unannounced_.clear();
  }

  /// Hides what is claimed on some nodes while it lives. The node index does not follow.
  class ClaimsHidden {
   public:
    ClaimsHidden(ReservedRoom& /*right*/, const NodeList& nodes) {
      for (const Node* node : nodes) {
        if (node->reserved->claimed) claims_.emplace_back(node, std::move(node->reserved.edit().claimed));
      }
    }

    ClaimsHidden(const ClaimsHidden&) = delete;
    ClaimsHidden& operator=(const ClaimsHidden&) = delete;

    ~ClaimsHidden() {
      for (auto& [node, claimed] : claims_) node->reserved.edit().claimed = std::move(claimed);
    }

   private:
    std::vector<std::pair<const Node*, std::unique_ptr<const Amounts>>> claims_;
  };

 private:
  void set(const Node& node, bool whole, bool freed) {
    node.reserved.edit().whole = whole;
    events_.reserve_changed(node, freed);
  }

  // Claims are dropped before they are made again, so the first change says whether room is freed.
  void note(const Node& node, bool freed) {
    if (!std::exchange(node.reserved.edit().unannounced, true)) unannounced_.emplace_back(&node, freed);
  }

  Events& events_;
  std::vector<std::pair<const Node*, bool>> unannounced_;
};

}  // namespace capsched::alloc
