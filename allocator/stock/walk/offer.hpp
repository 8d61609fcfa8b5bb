// What one ask makes of one node, once the limits have let it through.
#pragma once

#include <cstdint>

#include "allocator/stock/state/state.hpp"

namespace capsched::stock {

enum class Answer : std::uint8_t {
  kNextAsk,  ///< of the same application
  kNextApp,
  kAllocate,
  kTrade,  ///< allocate, and give up one of the ask's reservations for it
  kReserve,
};

constexpr bool takes_node(Answer answer) { return answer > Answer::kNextApp; }

/// All that the limits say of an ask. None of it depends on the node, only on its label.
struct Offer {
  Ask* ask = nullptr;
  PartitionQueue* leaf = nullptr;  ///< on the node's label
  bool borrowing = false;
  bool on_its_label = true;                  ///< false: the ask only has its turn counted
  bool may_kill = false;                     ///< the node's killable containers count as room
  Answer if_it_fits = Answer::kAllocate;     ///< or kTrade, or kNextApp
  Answer if_it_does_not = Answer::kReserve;  ///< or kNextApp
  Amounts to_free;                           ///< for kTrade: the least size of the reservation
};

struct Verdict {
  Answer answer = Answer::kNextApp;
  Locality locality = Locality::kAnywhere;
  bool is_opportunity = false;  ///< it counts toward the locality delay
  bool is_delayed = false;      ///< what is counted now brings a later offer nearer to success
};

/// Changes nothing. `is_reserved` says that the node is reserved for this ask.
[[nodiscard]] Verdict judge(const State& state, const Offer& offer, const Node& node,
                            bool is_reserved = false);
/// Counts the offer toward the ask's delays or, if the ask takes the node, restarts them.
void count_offer(const State& state, const Offer& offer, const Node& node, const Verdict& verdict);

/// The scheduling opportunities that an ask with preferences has missed, and how many it must exceed before
/// it takes a node of that locality.
[[nodiscard]] std::int64_t missed_opportunities(const State& state, const Ask& ask);
[[nodiscard]] std::int64_t delay_before(const State& state, const Ask& ask, Locality locality);

/// The reservation that the ask would give up. Null if none is as large as `to_free`.
[[nodiscard]] Node* reservation_to_trade(const State& state, const Ask& ask, const Amounts& to_free);

}  // namespace capsched::stock
