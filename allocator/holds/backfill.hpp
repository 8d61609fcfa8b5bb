// Lets others use room that is held for a gang, where that does not keep the gang waiting.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "allocator/holds/holds.hpp"
#include "allocator/index/search.hpp"
#include "allocator/locality/delay_scheduling.hpp"
#include "capsched/preemption.hpp"

namespace capsched::alloc {

class Backfill {
 public:
  Backfill(const SchedulerState& state, const DelayScheduling& delays, const Lifetimes& lifetimes,
           const Holds& holds)
      : state_(state), delays_(delays), lifetimes_(lifetimes), holds_(holds) {}

  /// Those of the last round say what can be taken back.
  void follow_preemption(const PreemptionSettings& settings) {
    takes_back_.reset();
    if (settings.observe_only || !(settings.share_per_round > 0) || settings.turnover_horizon == kUnlimited)
      return;
    takes_back_ = {settings.wait_before_kill, settings.dead_zone, settings.protected_leaves};
    std::ranges::sort(takes_back_->protected_leaves);
  }
  /// Call it when the queues get new ids.
  void forget_queues() { takes_back_.reset(); }

  /// For when no ask can be served otherwise.
  [[nodiscard]] Turn next_turn() const {
    for (const Hold& hold : holds_.all()) {
      if (!wants_room(*hold.ask)) continue;
      const Partition& partition = hold.ask->partition();
      const Room room = room_in(hold);
      Turn turn = turn_of_awaited(hold, room.nodes);
      if (turn.ask != nullptr) return turn;
      turn = turn_on_label(
          state_, partition, room.fitting & partition.root()->index->entry.mask, [&](const Ask& ask) {
            const bool may_start =
                may_fill(hold, ask) && !queue_refusal(ask, 1) && !over_user_limit(state_, ask.user());
            return may_start ? turn_in(hold, room.nodes, ask) : Turn{};
          });
      if (turn.ask != nullptr) return turn;
    }
    return {};
  }

 private:
  struct TakesBack {
    Millis wait_before_kill = 0;
    float dead_zone = 0;
    std::vector<QueueId> protected_leaves;
  };

  struct Room {
    NodeList nodes;
    SizeMask fitting = 0;
  };

  // Its nodes where some size would fit were nothing held, and the classes of those sizes.
  static Room room_in(const Hold& hold) {
    NodeList nodes;
    SizeMask fitting = 0;
    for (const Node* node : hold.nodes) {
      Amounts capacity = node->capacity;
      for (std::size_t type = 0; type < capacity.size(); ++type)
        capacity[type] -= kept_on(*node, type) - (*node->reserved->held)[type];
      const SizeMask here = node->partition->sizes().fitting(capacity, node->used());
      if (here != 0 && (nodes.empty() || nodes.back() != node)) nodes.push_back(node);
      fitting |= here;
    }
    return {nodes, fitting};
  }

  // The gang keeps its user active, and holds room under limits. Neither may stop the applications that it
  // waits for, so they pass their user's share, and take other nodes too.
  Turn turn_of_awaited(const Hold& hold, const NodeList& nodes) const {
    for (const AppId id : hold.awaited) {
      const App* app = state_.find(id);
      if (app == nullptr) continue;
      for (const auto& entry : app->asks) {
        const Ask& ask = entry.second;
        if (!wants_room(ask) || &ask.partition() != &hold.ask->partition() || ask.is_backing_off() ||
            !may_fill(hold, ask) || queue_refusal(ask, 1) || passes_user_ceiling(state_, ask, 0))
          continue;
        const Node* open =
            choose_node(state_, ask, ask.partition(), [&](const Node& node) { return suits(node, ask); });
        if (const Turn turn = open != nullptr ? Turn{&ask, open} : turn_in(hold, nodes, ask);
            turn.ask != nullptr)
          return turn;
      }
    }
    return {};
  }

  bool suits(const Node& node, const Ask& ask) const {
    return ask.preferences() == nullptr || delays_.may_take(ask, node);
  }

  Turn turn_in(const Hold& hold, const NodeList& nodes, const Ask& ask) const {
    for (const Node* node : nodes) {
      if (holds_.fits_in_held_room(*node, ask) && suits(*node, ask) && others_allow(hold, *node, ask))
        return {&ask, node};
    }
    return {};
  }

  bool others_allow(const Hold& hold, const Node& node, const Ask& ask) const {
    return std::ranges::all_of(holds_.all(), [&](const Hold& other) {
      return &other == &hold || std::ranges::count(other.nodes, &node) == 0 || may_fill(other, ask);
    });
  }

  bool may_fill(const Hold& hold, const Ask& ask) const {
    return !ask.gang && !ask.is_am() && holds_.find(ask) == nullptr &&
           (is_awaited(hold, ask) || ends_in_time(hold, ask) || can_be_taken_back(hold, ask));
  }

  // Its containers end before its AM, which the gang waits for anyway.
  static bool is_awaited(const Hold& hold, const Ask& ask) {
    return std::ranges::binary_search(hold.awaited, ask.app->id);
  }

  // With a margin, since the hold's wait is a forecast that errs on the long side.
  bool ends_in_time(const Hold& hold, const Ask& ask) const {
    const std::optional<Millis> longest = lifetimes_.longest_of(ask);
    return longest && after(state_.now(), 2 * (*longest + kSecond)) <= hold.expected;
  }

  bool can_be_taken_back(const Hold& hold, const Ask& ask) const {
    const Ask& gang = *hold.ask;
    if (!takes_back_ || &ask.leaf() == &gang.leaf() ||
        after(state_.now(), takes_back_->wait_before_kill) >= hold.expected ||
        std::ranges::binary_search(takes_back_->protected_leaves, ask.leaf().id()))
      return false;
    const PartitionQueue* shared = ask.leaf().common_ancestor(gang.leaf());
    for (const PartitionQueue* queue = &gang.leaf(); queue != shared; queue = queue->parent) {
      if (!within_guarantee(state_, *queue, gang)) return false;
    }
    for (const PartitionQueue* queue = &ask.leaf(); queue != shared; queue = queue->parent) {
      if (!exceeds_guarantee(state_, *queue, takes_back_->dead_zone)) return false;
    }
    return true;
  }

  const SchedulerState& state_;
  const DelayScheduling& delays_;
  const Lifetimes& lifetimes_;
  const Holds& holds_;
  std::optional<TakesBack> takes_back_;
};

}  // namespace capsched::alloc
