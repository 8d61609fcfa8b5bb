// Which node stock Hadoop fills next.
//
// Hadoop offers each node, at its heartbeat, to the first ask that may use it. Where all asks are alike, that
// comes to the same as giving the first ask the emptiest node. It does not where some choose their nodes, or
// where sizes differ and the gaps that they leave stay as they are.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "allocator/starvation/reservations.hpp"
#include "allocator/stock/head_of_line.hpp"

namespace capsched::alloc {

class Heartbeats {
 public:
  Heartbeats(const SchedulerState& state, const BlockingIndex& index, const HeadOfLine& search,
             const Reservations& starved, DelayScheduling& delays, StockReservations& reservations)
      : state_(state),
        index_(index),
        search_(search),
        starved_(starved),
        delays_(delays),
        reservations_(reservations) {}

  /// Call it when the ask begins or ceases to be pending, or its terms or its application's blacklist change.
  void tally(const Ask& ask) {
    if (ask.home == nullptr) return;
    Rivals& rivals = labels_[ask.partition()].rivals;
    Tallied& tallied = asks_[ask];
    const bool rival = is_rival(ask);
    const bool choosy = rival && is_choosy(ask);
    if (std::exchange(tallied.choosy, choosy) != choosy) rivals.choosy += choosy ? 1 : -1;
    if ((std::exchange(tallied.among, rival ? &rivals : nullptr) != nullptr) == rival) return;
    const std::int64_t sign = rival ? 1 : -1;
    rivals.asks += sign;
    rivals.containers += WideSum{ask.pending()} * sign;
    const auto alike = rivals.by_size.try_emplace(size_key(ask.size, state_.counted())).first;
    if ((alike->second += sign) == 0) rivals.by_size.erase(alike);
  }

  /// Call it first whenever its pending count changes.
  void follow_pending(const Ask& ask, std::int64_t before) {
    if (Rivals* rivals = asks_.of(ask).among) rivals->containers += ask.pending() - before;
  }
  /// A container has ended on the label.
  void follow_end(const Partition& partition) { labels_[partition].ended = true; }

  void begin_decision() {
    for (const auto& partition : state_.partitions()) {
      Label& label = labels_[*partition];
      if (std::exchange(label.ended, false))
        label.quiet_from = after(state_.now(), state_.settings().patience);
    }
  }

  /// The turn at the next node that has a taker, in place of the label's `first` turn. That stands where the
  /// order of heartbeats settles nothing, or none that comes soon has a taker. Nothing if the node is
  /// reserved instead.
  std::optional<Turn> next_turn(const Turn& first) {
    const Partition& partition = *first.node->partition;
    const Label& label = labels_.of(partition);
    const Rivals& rivals = label.rivals;
    const bool unalike = rivals.choosy > 0 || (rivals.by_size.size() > 1 && state_.now() >= label.quiet_from);
    // The order settles nothing for an ask without a rival, and within one round it is chance.
    if (!unalike || rivals.asks <= 1 || rivals.containers < partition.totals->nodes) return first;
    // Its wait has begun and no heartbeat can serve it, so it may as well be parked first.
    if (delays_.is_waiting(*first.ask) && delays_.racks().best_match(*first.ask, partition) == nullptr)
      return first;
    const std::optional<Turn> turn = Sweep(*this, partition).run();
    return turn && turn->ask == nullptr ? first : turn;
  }

  /// Restarts the wait of an ask with preferences, by Hadoop's rule, if a container on that node does.
  void follow_container(const Ask& ask, const Node& node) {
    const bool restarts = delays_.settings().rack_resets
                              ? is_local(ask, node)
                              : match_of(*ask.preferences(), node) == Locality::kNode;
    restarts ? delays_.end_wait(ask) : delays_.count_miss(ask);
  }

  void audit(Audit& audit) const {
    std::map<const Partition*, Rivals> recounted;
    audit.asks([&](const Ask& ask) {
      if (!is_rival(ask)) return;
      Rivals& rivals = recounted[&ask.partition()];
      ++rivals.asks;
      rivals.choosy += is_choosy(ask) ? 1 : 0;
      rivals.containers += ask.pending();
      ++rivals.by_size[size_key(ask.size, state_.counted())];
    });
    audit.partitions([&](const Partition& partition) {
      audit.expect(labels_.of(partition).rivals == recounted[&partition], "its tally of asks");
    });
  }

 private:
  /// The pending asks on a label that take nodes as they heartbeat, other than AMs.
  struct Rivals {
    std::int64_t asks = 0;
    std::int64_t choosy = 0;  // with a preference or a blacklist
    WideSum containers = 0;
    std::map<SizeKey, std::int64_t> by_size;
    bool operator==(const Rivals&) const = default;
  };
  struct Tallied {
    Rivals* among = nullptr;
    bool choosy = false;
  };
  struct Label {
    Rivals rivals;
    std::size_t next_node = 0;                               // an id
    bool ended = false;                                      // a container has ended since the last decision
    Millis quiet_from = std::numeric_limits<Millis>::min();  // the starvation threshold after the last end
  };

  // Hadoop takes a node of a preferred rack as any other until the rack's own delay has passed.
  bool is_local(const Ask& ask, const Node& node) const {
    const std::optional<Locality> match = match_of(*ask.preferences(), node);
    if (match != Locality::kRack) return match == Locality::kNode;
    return delays_.has_missed(
        ask, std::clamp<std::int64_t>(delays_.settings().node, 0, delays_.racks().node_count()));
  }

  // These bound the cost of a decision where few nodes suit anybody.
  static constexpr std::size_t kMostHeartbeats = 64;
  static constexpr std::size_t kMostOffers = 512;

  // The first node from that id on, going round, that is open to one of those classes. There must be one.
  const Node& next_to_heartbeat(const Partition& partition, std::size_t from, SizeMask wanted) const {
    const std::size_t ids = state_.nodes().size();
    for (std::size_t step = 0; step < std::min(ids, kMostHeartbeats); ++step) {
      const Node* node = state_.nodes()[(from + step) % ids].get();
      const bool has_room =
          node != nullptr && node->partition == &partition && (node->fitting() & wanted) != 0;
      if (has_room && !CommonBlacklist::lists(*node)) return *node;
    }
    const auto distance = [&](const Node* node) { return (index_of(node->id) + ids - from % ids) % ids; };
    const Node* next = nullptr;
    partition.open_nodes().find(wanted, [&](const auto& entry) {
      if ((next == nullptr || distance(entry.item) < distance(next)) && !CommonBlacklist::lists(*entry.item))
        next = entry.item;
      return false;
    });
    return *next;
  }

  // Gangs and custom resources have rules of their own for nodes.
  static bool takes_heartbeats(const Ask& ask) { return !ask.gang && !ask.packs; }

  static bool is_rival(const Ask& ask) { return ask.pending() > 0 && takes_heartbeats(ask) && !ask.is_am(); }

  static bool is_choosy(const Ask& ask) {
    return ask.preferences() != nullptr || !ask.app->blacklist.empty();
  }

  class Sweep {
   public:
    Sweep(Heartbeats& owner, const Partition& partition) : owner_(owner), partition_(partition) {}

    // Heartbeats that nobody takes pass in no time only on the way to one that somebody does. So a first look
    // leaves no trace, and asks that must all wait for their nodes do so by the clock.
    [[gnu::noinline]] std::optional<Turn> run() {
      const SizeMask wanted = partition_.fitting_and_wanted();
      const Node& start = owner_.next_to_heartbeat(partition_, label_.next_node, wanted);
      Heartbeat heartbeat = first_taken(start, wanted, false);
      if (heartbeat.node != nullptr && heartbeat.node != &start && is_ordinary(heartbeat.turn))
        heartbeat = first_taken(start, wanted, true);
      if (heartbeat.node == nullptr || !is_ordinary(heartbeat.turn)) return heartbeat.turn;
      return take(*heartbeat.node, *heartbeat.turn.ask);
    }

   private:
    struct Heartbeat {
      const Node* node = nullptr;
      Turn turn;
    };

    bool is_limited(const Ask& ask) const { return over_user_limit(state_, ask.user()); }
    // The caller deals with any other turn as if no node had a heartbeat.
    bool is_ordinary(const Turn& turn) const { return takes_heartbeats(*turn.ask) && !is_limited(*turn.ask); }

    Heartbeat first_taken(const Node& start, SizeMask wanted, bool for_real) {
      offers_ = 0;
      const Node* node = &start;
      for (std::size_t heartbeats = 0; heartbeats < kMostHeartbeats; ++heartbeats) {
        const Turn turn = taker_of(*node);
        if (offers_ > kMostOffers) break;
        if (turn.ask != nullptr) return {node, turn};
        if (for_real) end_heartbeat(*node, nullptr);
        node = &owner_.next_to_heartbeat(partition_, index_of(node->id) + 1, wanted);
        if (node == &start) break;
      }
      return {};
    }

    bool has_waited(const Ask& ask, const Node& node) {
      return ask.preferences() == nullptr || delays_.may_take(ask, node);
    }

    Turn taker_of(const Node& node) {
      passed_.clear();
      const auto node_for = [&](const Ask& ask) -> const Node* {
        if (++offers_ > kMostOffers) return &node;
        if (!takes_heartbeats(ask) || !has_room(state_, node, ask.size) || is_blacklisted(node, *ask.app))
          return nullptr;
        if (has_waited(ask, node)) return &node;
        passed_.push_back(&ask);
        return nullptr;
      };
      const NodeOffer offer{0, node_for};
      return owner_.search_.turn_on(partition_, &offer);
    }

    // The first ask ahead of the taker that would reserve the node, or that chooses its nodes itself.
    Turn ahead_of(const Ask& taker, const Node& node) {
      const bool reservable = state_.now() >= label_.quiet_from && !node.reserved->claimed;
      const auto node_for = [&](const Ask& ask) -> const Node* {
        if (!comes_before(&ask, &taker)) return &node;
        if (!takes_heartbeats(ask)) return choose_node(state_, ask);
        const bool rests = owner_.starved_.is_resting(ask) || delays_.is_waiting(ask);
        const bool reserves = !rests && reservable && owner_.reservations_.count_of(ask) < ask.pending() &&
                              fits_within(state_, ask.size, node.capacity) &&
                              !is_blacklisted(node, *ask.app) && has_waited(ask, node);
        return reserves ? &node : nullptr;
      };
      const NodeOffer offer{reservable ? owner_.index_.classes(partition_) : 0, node_for};
      const Turn turn = owner_.search_.turn_on(partition_, &offer);
      return turn.ask != nullptr && comes_before(turn.ask, &taker) ? turn : Turn{};
    }

    std::optional<Turn> take(const Node& node, const Ask& taker) {
      label_.next_node = index_of(node.id);
      const Turn ahead = ahead_of(taker, node);
      if (ahead.ask != nullptr && !is_ordinary(ahead)) return ahead;
      end_heartbeat(node, ahead.ask != nullptr ? ahead.ask : &taker);
      if (ahead.ask != nullptr) {
        owner_.reservations_.reserve(node, *ahead.ask);
        return std::nullopt;
      }
      // A node goes on taking containers for as long as they are local.
      if (taker.preferences() != nullptr && owner_.is_local(taker, node))
        label_.next_node = index_of(node.id);
      return Turn{&taker, &node, true};
    }

    void end_heartbeat(const Node& node, const Ask* winner) {
      std::ranges::sort(passed_);
      passed_.erase(std::unique(passed_.begin(), passed_.end()), passed_.end());
      for (const Ask* ask : passed_) {
        if ((winner == nullptr || comes_before(ask, winner)) && !is_limited(*ask)) delays_.count_miss(*ask);
      }
      label_.next_node = index_of(node.id) + 1;
    }

    Heartbeats& owner_;
    const Partition& partition_;
    const SchedulerState& state_ = owner_.state_;
    DelayScheduling& delays_ = owner_.delays_;
    Label& label_ = owner_.labels_[partition_];
    std::size_t offers_ = 0;
    AskList passed_;  ///< by the node, for their preferences
  };

  const SchedulerState& state_;
  const BlockingIndex& index_;
  const HeadOfLine& search_;
  const Reservations& starved_;
  DelayScheduling& delays_;
  StockReservations& reservations_;
  SideTable<Partition, Label> labels_;
  SideTable<Ask, Tallied> asks_;
};

}  // namespace capsched::alloc
