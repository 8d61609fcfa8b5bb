// Room that is kept from ordinary asks without being in use. The features know for whom, and for how long.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "allocator/state/events.hpp"

namespace capsched::alloc {

/// Room that is kept for starved asks stays within one part in this many of a label, unless it is all for
/// one.
inline constexpr std::int64_t kKeptOneIn = 10;
/// At first, it is given this many times the starvation threshold to drain.
inline constexpr std::int64_t kThresholdsPerLapse = 12;

class ReservedRoom {
 public:
  explicit ReservedRoom(Events& events) : events_(events) {}

  /// The node takes no container until it is released or suspended.
  void reserve(const Node& node) { set(node, true, false); }
  void release(const Node& node) { set(node, false, true); }
  /// Opens the node until the next reserve(), which follows before any ordinary ask has a turn.
  void suspend(const Node& node) { set(node, false, false); }

  /// Keeps room for that many containers under the limits of the ask's queues; a negative number gives it
  /// back.
  void reserve_headroom(const Ask& ask, Amount count) {
    for (const PartitionQueue* queue = &ask.leaf(); queue != nullptr; queue = queue->parent)
      queue->reserved.edit().add(ask.size, count);
    events_.headroom_changed(ask.leaf());
  }

  /// The same for a hold, which also counts under its user's limit, and in the order of queues.
  void hold_under_limits(const Ask& ask, Amount count) {
    ask.held.edit() += count;
    UserReserve& of_user = ask.user().held.edit();
    of_user.room.add(ask.size, count);
    std::erase(of_user.sizes, &ask.size);
    if (*ask.held > 0) of_user.sizes.push_back(&ask.size);
    for (const PartitionQueue* queue = &ask.leaf(); queue != nullptr; queue = queue->parent)
      queue->held.edit().add(ask.size, count);
    reserve_headroom(ask, count);
  }

  /// The same on a node, whether or not that is free yet; `freed` if it is given back for good.
  void hold(const Node& node, const Amounts& size, Amount count, bool freed) {
    std::unique_ptr<const Amounts>& held = node.reserved.edit().held;
    if (!held) held = std::make_unique<Amounts>(size.size());
    auto& sum = const_cast<Amounts&>(*held);  // made above, as non-const
    sum.add(size, count);
    if (sum == Amounts(size.size())) held.reset();
    note(node, freed);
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

  void set_stopping(const Node& node, const Amounts& stopping) {
    std::unique_ptr<const Amounts>& stated = node.reserved.edit().stopping;
    if (stopping == Amounts(stopping.size())) {
      stated.reset();
      stopping_.erase(node.id);
    } else {
      stated = std::make_unique<Amounts>(stopping);
      stopping_[node.id] = &node;
    }
    note(node, true);
  }

  /// For plans: room that is stopping will be free before they are carried out.
  void with_stopping_free(const auto& work) {
    std::vector<std::unique_ptr<const Amounts>> hidden;
    for (const auto& [id, node] : stopping_) {
      hidden.push_back(std::move(node->reserved.edit().stopping));
      note(*node, false);
    }
    announce();
    work();
    auto next = hidden.begin();
    for (const auto& [id, node] : stopping_) {
      node->reserved.edit().stopping = std::move(*next++);
      note(*node, false);
    }
    announce();
  }

  /// Tells of what is held, claimed or stopping, once for each node. Call it before a search, and before a
  /// node goes.
  void announce() {
    for (const Node* node : unannounced_) {
      node->reserved.edit().unannounced = false;
      events_.reserve_changed(*node, any_freed_);
    }
    unannounced_.clear();
    any_freed_ = false;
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

  void note(const Node& node, bool freed) {
    if (!std::exchange(node.reserved.edit().unannounced, true)) unannounced_.push_back(&node);
    any_freed_ |= freed;
    node.reserved.edit().any = node.reserved->claimed || node.reserved->held || node.reserved->stopping;
  }

  Events& events_;
  std::map<NodeId, const Node*> stopping_;
  NodeList unannounced_;
  bool any_freed_ = false;
};

}  // namespace capsched::alloc
