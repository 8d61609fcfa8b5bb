// Placements that preemption is clearing room for, and the room that is kept for them.
#pragma once

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "allocator/gang/planner.hpp"
#include "allocator/preemption/held_room.hpp"
#include "allocator/state/audit.hpp"
#include "allocator/state/limits.hpp"
#include "allocator/state/reserved_room.hpp"

namespace capsched::alloc {

/// What justifies a claim's evictions.
enum class Ground : std::uint8_t { kGuarantee, kLeafOrder };

/// The nodes for one proposal. Between rounds it holds only ids, so it can outlive what it names: see
/// wanting_ask().
struct Claim {
  enum class Stage : std::uint8_t {
    kEvicting,  ///< it has victims that still run
    kWaiting,   ///< it has none, but may count on those of an earlier claim
    kCleared,   ///< its room is free, and its limits have been checked
  };

  AppId app{};
  AskKey ask;
  Row row = 0;                ///< the ask's, when the claim was made
  std::vector<NodeId> nodes;  ///< one for each container
  Ground ground = Ground::kGuarantee;
  Stage stage = Stage::kEvicting;
  std::vector<ContainerId> victims;  ///< that still ran after the last round
  Millis due = 0;                    ///< the earliest that it can be cleared
  Amounts room;                      ///< claimed on each of `nodes`; of size 0 if none is

  const Ask* proven_for = nullptr;  ///< from its proof in a round until Claims::keep_room()

  // What the choice of a gang's nodes rests on.
  std::optional<GangSpec> gang;
  std::vector<NodeId> anchors;  ///< of its running containers
  std::uint64_t topology = 0;   ///< its generation
};

/// How often a placement lists each node. Most have only one.
using NodeCounts =
    boost::container::flat_map<const Node*, std::int64_t, std::less<>,
                               boost::container::small_vector<std::pair<const Node*, std::int64_t>, 1>>;

using ClaimList = std::vector<std::unique_ptr<Claim>>;

/// When each container that has had notice may be killed.
using Notices = boost::container::flat_map<ContainerId, Millis>;

class Claims {
 public:
  using Propose = std::function<ProposalId(const Ask&, const NodeList&)>;

  Claims(const SchedulerState& state, const GangPlanner& planner, ReservedRoom& room)
      : state_(state), planner_(planner), room_(room) {}

  [[nodiscard]] std::unique_ptr<Claim> make(const Ask& ask, Ground ground, const NodeList& nodes) const {
    Claim claim{.app = ask.app->id,
                .ask = ask.key,
                .row = ask.row,
                .ground = ground,
                .gang = ask.gang,
                .topology = planner_.generation()};
    for (const Node* node : nodes) claim.nodes.push_back(node->id);
    if (follows_topology(ask)) claim.anchors = anchors_of(ask);
    return std::make_unique<Claim>(std::move(claim));
  }

  /// The claim's ask, if its next proposal could still be these nodes, given room; else null.
  [[nodiscard]] const Ask* wanting_ask(const Claim& claim) const {
    const Ask* ask = state_.find(claim.app, claim.ask, claim.row);
    return ask != nullptr && is_wanted_by(claim, *ask) ? ask : nullptr;
  }

  /// The claim must have a wanting_ask().
  [[nodiscard]] NodeList nodes_of(const Claim& claim) const {
    NodeList nodes;
    nodes.reserve(claim.nodes.size());
    for (const NodeId id : claim.nodes) nodes.push_back(state_.find(id));
    return nodes;
  }

  /// No room is kept from anybody until keep_room(). A round, and serve(), come in between. The indexes
  /// follow only once ReservedRoom announces it.
  void free_room() {
    prefetch_asks();
    held_.forget();
    for (const auto& [id, app] : claimed_) {
      if (const Node* node = state_.find(id)) room_.drop_claims(*node);
    }
    claimed_.clear();
  }

  void follow(const Node& node) { held_.follow(node); }

  /// A cleared claim may have been waiting for the node to stop its victims.
  void follow_stopping(const Node& node) { has_stopped_ |= node.reserved->claimed != nullptr; }
  /// When to look at that; kUnlimited for never. A look takes time for all claims, so they are spaced out.
  [[nodiscard]] Millis next_look() const {
    return has_stopped_ ? std::max(next_look_, state_.now()) : kUnlimited;
  }

  void keep_room() {
    for (const auto& claim : open_) {
      const Ask* proven = std::exchange(claim->proven_for, nullptr);
      keep_room_of(*claim, proven != nullptr ? proven : wanting_ask(*claim));
    }
    room_.announce();
    by_app_.clear();
  }

  // A round takes the open claims out, and adds those that it proves.
  [[nodiscard]] const ClaimList& open() const { return open_; }

  ClaimList take_open() {
    std::erase_if(proposed_,
                  [&](const auto& each) { return state_.containers().find(each.first) == kNoSlot; });
    ClaimList taken = std::exchange(open_, {});
    open_.reserve(taken.size());
    return taken;
  }

  void add(std::unique_ptr<Claim> claim) {
    ready_ |= claim->stage != Claim::Stage::kEvicting;
    open_.push_back(std::move(claim));
  }

  [[nodiscard]] const Notices& notices() const { return notices_; }
  void set_notices(Notices notices) { notices_ = std::move(notices); }

  /// Whether the next decision should serve() them.
  [[nodiscard]] bool ready() const { return ready_ || (has_stopped_ && next_look_ <= state_.now()); }

  /// Has up to `most` claims proposed whose room is clear.
  void serve(std::size_t most, const Propose& propose) {
    ready_ = false;
    if (std::exchange(has_stopped_, false)) next_look_ = after(state_.now(), kBetweenLooks);
    ClaimList taken = std::exchange(open_, {});
    open_.reserve(taken.size());
    for (auto& claim : taken) {
      const Ask* ask = claim->stage == Claim::Stage::kEvicting ? nullptr : wanting_ask(*claim);
      const bool put_off = ask != nullptr && (most == 0 || ask->is_backing_off());
      ready_ |= put_off;
      if (ask == nullptr || put_off || !may_start(*claim, *ask)) {
        open_.push_back(std::move(claim));
        continue;
      }
      --most;
      const ProposalId proposal = propose(*ask, nodes_of(*claim));
      proposed_.emplace(proposal, std::move(claim));
    }
  }

  /// Keeps the room again if the proposal, which has been undone, was a claim's.
  void reopen(ProposalId proposal) {
    auto found = proposed_.extract(proposal);
    if (found.empty()) return;
    keep_room_of(*found.mapped(), wanting_ask(*found.mapped()));
    room_.announce();
    open_.insert(open_.begin(), std::move(found.mapped()));
    by_app_.clear();
    ready_ = true;
  }

  /// kPreempting, if the ask has a claim.
  [[nodiscard]] std::optional<Wait> explain_own(const Ask& ask) {
    if (open_.empty()) return std::nullopt;
    if (by_app_.empty()) {
      for (const auto& claim : open_) by_app_[claim->app].push_back(claim.get());
    }
    const auto own = by_app_.find(ask.app->id);
    if (own == by_app_.end()) return std::nullopt;
    std::optional<Wait> wait;
    for (const Claim* each : own->second) {
      const Claim& claim = *each;
      if (claim.ask != ask.key || !is_wanted_by(claim, ask)) continue;
      if (!wait) wait = Wait{.cause = WaitCause::kPreempting, .limit = claim.due};
      wait->needed = std::min(wait->needed + std::ssize(claim.nodes), ask.pending());
      wait->used += std::ssize(claim.victims);
    }
    return wait;
  }

  /// kRoomHeld, if the ask, which the nodes refuse, would fit were nothing claimed.
  [[nodiscard]] std::optional<Wait> explain_others(const Ask& ask) {
    if (claimed_.empty()) return std::nullopt;
    const std::size_t type = state_.calculator().dominant_type(ask.size, ask.partition().total());
    const std::optional<HeldRoom::Found> held = held_.find(ask, type);
    if (!held || ((follows_topology(ask) || ask.batch() > 1) && !fits_without_claims(ask)))
      return std::nullopt;
    const App* claimant = state_.find(held->first_for);  // it may have gone since the last round
    return Wait{.cause = WaitCause::kRoomHeld,
                .queue = claimant != nullptr ? claimant->user->queue->id : kRootQueue,
                .resource = type,
                .needed = times(ask.size[type], ask.batch()),
                .used = held->kept};
  }

  void audit(Audit& audit) {
    held_.audit(audit);
    std::map<NodeId, Amounts> recounted;
    for (const auto& claim : open_) {
      if (claim->room.size() == 0) continue;
      for (const NodeId id : claim->nodes) {
        Amounts& sum = recounted.try_emplace(id, state_.types()).first->second;
        sum.add(claim->room);
        sum.cap(kMaxAmount);
      }
    }
    std::map<NodeId, int> listed;
    for (const auto& [id, app] : claimed_) ++listed[id];
    audit.nodes([&](const Node& node) {
      // A node that was removed and has come back is listed once too often, and keeps less until the next
      // round.
      const Amounts* room = node.reserved->claimed.get();
      const int spare_listings = listed[node.id] - (room != nullptr ? 1 : 0);
      const bool agrees = (room != nullptr ? *room : Amounts()) == recounted[node.id];
      audit.expect(spare_listings > 0 || (spare_listings == 0 && agrees), "the room that is claimed on it");
    });
  }

 private:
  static constexpr Millis kBetweenLooks = 200;

  // A pass over the claims waits for each one's records in turn. In a short loop those waits overlap.
  [[gnu::always_inline]] void prefetch_asks() const {
    for (const auto& claim : open_) {
      __builtin_prefetch(claim->nodes.data());
      const Ask* ask = state_.find(claim->app, claim->ask, claim->row);
      if (ask == nullptr || ask->home == nullptr) continue;
      prefetch_until(ask, &ask->index);
      prefetch_until(&ask->leaf(), &ask->leaf().index);
    }
  }

  bool is_wanted_by(const Claim& claim, const Ask& ask) const {
    if (!wants_room(ask) || ask.batch() != std::ssize(claim.nodes)) return false;
    const bool usable = std::ranges::all_of(claim.nodes, [&](NodeId id) {
      return state_.find(id) != nullptr && is_usable(*state_.find(id), ask);
    });
    return usable && has_same_ground(claim, ask);
  }

  bool has_same_ground(const Claim& claim, const Ask& ask) const {
    if (!follows_topology(ask)) return true;
    const auto shape = [](const GangSpec& gang) {
      return std::tie(gang.mode, gang.tier, gang.subgroup_size, gang.subgroup_tier);
    };
    return claim.gang && shape(*claim.gang) == shape(*ask.gang) && claim.topology == planner_.generation() &&
           claim.anchors == anchors_of(ask);
  }

  bool may_start(const Claim& claim, const Ask& ask) const {
    const std::int64_t count = ask.batch();
    NodeCounts listed;
    const auto has_room_for_one_more = [&](NodeId id) {
      const Node& node = *state_.find(id);
      return has_room_for(state_, node, ask, ++listed[&node]);
    };
    if (!std::ranges::all_of(claim.nodes, has_room_for_one_more)) return false;
    if (!state_.containers().has_room(count) || queue_refusal(ask, count)) return false;
    // Once containers have been killed for it, a user limit that has moved since must not waste that.
    return claim.stage == Claim::Stage::kCleared || !user_refusal(state_, ask, count);
  }

  // Node by node, without the index.
  bool fits_without_claims(const Ask& gang) const {
    NodeList nodes;
    for (const auto& [id, app] : claimed_) {
      if (const Node* node = state_.find(id)) nodes.push_back(node);
    }
    const ReservedRoom::ClaimsHidden hidden(room_, nodes);
    if (follows_topology(gang)) return planner_.fit(gang).containers >= gang.batch();
    std::int64_t fits = 0;
    return std::ranges::any_of(state_.nodes(), [&](const auto& node) {
      return node && (fits += containers_that_fit(state_, *node, gang)) >= gang.batch();
    });
  }

  void keep_room_of(Claim& claim, const Ask* ask) {
    if (ask == nullptr) {
      claim.room = {};
      return;
    }
    claim.room = ask->size;
    held_.forget();
    for (const NodeId id : claim.nodes) {
      const Node& node = *state_.find(id);
      if (!node.reserved->claimed) claimed_.push_back({id, claim.app});
      room_.claim(node, ask->size);
    }
  }

  std::vector<NodeId> anchors_of(const Ask& ask) const {
    std::vector<NodeId> anchors;
    ask.counts->containers.for_each(
        state_.containers(), [&](Slot slot) { anchors.push_back(state_.containers()[slot].node->id); });
    return anchors;
  }

  const SchedulerState& state_;
  const GangPlanner& planner_;
  ReservedRoom& room_;
  ClaimList open_;                                         // the oldest first
  std::map<ProposalId, std::unique_ptr<Claim>> proposed_;  // kept in case the host rejects them
  Notices notices_;
  std::vector<ClaimedNode> claimed_;
  // For explaining. The first is empty until it is needed.
  std::unordered_map<AppId, std::vector<const Claim*>> by_app_;
  HeldRoom held_{state_, claimed_};
  bool ready_ = false;
  bool has_stopped_ = false;
  Millis next_look_ = std::numeric_limits<Millis>::min();
};

}  // namespace capsched::alloc
