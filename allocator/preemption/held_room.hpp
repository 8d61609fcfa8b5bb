// Says how much free room preemption keeps from an ask, for explaining why it waits.
//
// Asks of one size have the same answer, unless they rule nodes out. So that answer is kept, and the next
// question looks only at the claimed nodes that have changed since.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "allocator/state/audit.hpp"
#include "allocator/state/node_fit.hpp"

namespace capsched::alloc {

/// A node with room kept, and the application of the oldest claim on it.
struct ClaimedNode {
  NodeId node{};
  AppId app{};
};

class HeldRoom {
 public:
  /// Of the claimed nodes where a container would fit were nothing claimed.
  struct Found {
    AppId first_for{};  ///< the claimant of the first
    Amount kept = 0;    ///< what is both free and claimed on them
    bool operator==(const Found&) const = default;
  };

  /// `claimed` must outlive this.
  HeldRoom(const SchedulerState& state, const std::vector<ClaimedNode>& claimed)
      : state_(state), claimed_(claimed) {}

  /// Call it when room is claimed or given back.
  void forget() {
    tallies_.clear();
    changed_.clear();
  }

  void follow(const Node& node) {
    if (tallies_.empty() || !node.reserved->claimed) return;
    changed_.size() < claimed_.size() ? changed_.push_back(node.id) : forget();
  }

  /// In that resource. Nothing if there is no such node.
  [[nodiscard]] std::optional<Found> find(const Ask& ask, std::size_t type) {
    if (!ask.app->blacklist.empty() || ask.preferences() != nullptr) return found_in(count(ask, type));
    const auto [entry, added] =
        tallies_.try_emplace({ask.partition().label, type, size_key(ask.size, state_.counted())});
    Tally& tally = entry->second;
    if (added) tally = count(ask, type);
    for (; tally.seen < changed_.size(); ++tally.seen) recount(tally, changed_[tally.seen], ask, type);
    return found_in(tally);
  }

  void audit(Audit& audit) {
    if (tallies_.empty()) return;
    audit.asks([&](const Ask& ask) {
      if (ask.pending() > 0)
        audit.expect(find(ask, kMemory) == found_in(count(ask, kMemory)), "the room that is kept from it");
    });
  }

 private:
  static constexpr Amount kNoFit = -1;

  struct Tally {
    std::vector<Amount> by_node;  // by id; kNoFit where no container would fit
    std::int64_t nodes = 0;
    Amount kept = 0;
    std::size_t seen = 0;  // of `changed_`
  };

  Tally count(const Ask& ask, std::size_t type) const {
    Tally tally{.by_node = std::vector<Amount>(state_.nodes().size(), kNoFit), .seen = changed_.size()};
    for (const ClaimedNode& claimed : claimed_) recount(tally, claimed.node, ask, type);
    return tally;
  }

  void recount(Tally& tally, NodeId id, const Ask& ask, std::size_t type) const {
    Amount& part = tally.by_node[index_of(id)];
    const auto add = [&](Amount sign) {
      if (part == kNoFit) return;
      tally.nodes += sign;
      tally.kept += part * sign;
    };
    add(-1);
    part = kept_on(state_.find(id), ask, type);
    add(1);
  }

  Amount kept_on(const Node* node, const Ask& ask, std::size_t type) const {
    if (node == nullptr || !node->reserved->claimed) return kNoFit;
    const auto unused = [&](std::size_t each) {
      return free_on(*node, each) + (*node->reserved->claimed)[each];
    };
    const bool fits = state_.all_counted([&](std::size_t each) { return ask.size[each] <= unused(each); });
    return fits && is_usable(*node, ask) ? std::min((*node->reserved->claimed)[type], unused(type)) : kNoFit;
  }

  std::optional<Found> found_in(const Tally& tally) const {
    if (tally.nodes == 0) return std::nullopt;
    const auto fits = [&](const ClaimedNode& each) { return tally.by_node[index_of(each.node)] != kNoFit; };
    return Found{std::ranges::find_if(claimed_, fits)->app, tally.kept};
  }

  const SchedulerState& state_;
  const std::vector<ClaimedNode>& claimed_;
  std::map<std::tuple<LabelId, std::size_t, SizeKey>, Tally> tallies_;  // by label, resource and size
  std::vector<NodeId> changed_;
};

}  // namespace capsched::alloc
