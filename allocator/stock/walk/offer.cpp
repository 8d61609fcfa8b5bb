#include "allocator/stock/walk/offer.hpp"

#include <algorithm>

#include "allocator/stock/state/places.hpp"

namespace capsched::stock {
namespace {

Answer answer_by_room(const State& state, const Offer& offer, const Node& node) {
  const ResourceCalculator& calculator = state.calculator();
  const Amounts& size = offer.ask->size;
  if (!fits(calculator, size, node.capacity)) return Answer::kNextApp;
  const bool has_room = fits(calculator, size, node.free) ||
                        (offer.may_kill && fits(calculator, size, node.free + node.killable));
  return has_room ? offer.if_it_fits : offer.if_it_does_not;
}

/// The node, then its rack, then anywhere. Where `relax` forbids the next step, the offer does not count.
Verdict judge_locality(const State& state, const Ask& ask, const Node& node, Answer by_room,
                       bool is_reserved) {
  const PreferredPlaces& places = *ask.prefer;
  const bool has_room = takes_node(by_room);
  const std::int64_t missed = missed_opportunities(state, ask) + 1;
  const std::int64_t rack_delay = delay_before(state, ask, Locality::kRack);
  const Verdict ruled_out{.answer = Answer::kNextAsk, .is_opportunity = is_reserved};
  if (const PlaceCount* rack = find_place(places.racks, node.rack); rack != nullptr && rack->count > 0) {
    const PlaceCount* own = has_room ? find_place(places.nodes, node.name) : nullptr;
    if (own != nullptr && own->count > 0) return {by_room, Locality::kNode, true};
    if (!rack->relax) return ruled_out;
    if (has_room && missed > rack_delay) return {by_room, Locality::kRack, true};
    if (!places.relax) return {Answer::kNextAsk, Locality::kAnywhere, is_reserved, is_reserved && has_room};
  }
  if (!places.relax) return ruled_out;
  const std::int64_t delay = is_reserved ? 0 : delay_before(state, ask, Locality::kAnywhere);
  if (has_room && missed > delay) return {by_room, Locality::kAnywhere, true};
  // A delay can still grow, with the ask's count or the cluster, but never past the number of nodes.
  return {Answer::kNextApp, Locality::kAnywhere, true,
          missed <= (is_reserved ? rack_delay : std::ssize(state.nodes()))};
}

}  // namespace

std::int64_t missed_opportunities(const State& state, const Ask& ask) {
  return ask.missed + (ask.reserved.empty() ? 0 : state.re_reservations(ask));
}

std::int64_t delay_before(const State& state, const Ask& ask, Locality locality) {
  const LocalityDelay& delay = state.locality_delay();
  const std::int64_t nodes = state.node_count();
  if (locality == Locality::kRack) return std::min<std::int64_t>(nodes, delay.node);
  if (locality == Locality::kNode || ask.prefer->open == 0) return 0;
  if (delay.rack_additional >= 0) return std::min(nodes, std::int64_t{delay.node} + delay.rack_additional);
  const float named = std::min(static_cast<float>(ask.prefer->open) / static_cast<float>(nodes), 1.0F);
  return static_cast<std::int64_t>(
      std::min(static_cast<float>(nodes), static_cast<float>(ask.pending) * named));
}

Verdict judge(const State& state, const Offer& offer, const Node& node, bool is_reserved) {
  const Ask& ask = *offer.ask;
  // An ask without a label may borrow once it has had as many offers as there are nodes.
  const bool is_unlabelled = ask.partition->label == kNoLabel;
  const bool is_early = (is_unlabelled ? ask.missed_at_home + 1 : 0) < state.node_count();
  const bool nears_borrowing = is_early && is_unlabelled && !is_reserved && state.has_lenders();
  Verdict verdict;
  if (offer.borrowing && is_early) {
    verdict.answer = Answer::kNextApp;
  } else if (!offer.on_its_label) {
    verdict.answer = Answer::kNextAsk;
  } else if (!is_blacklisted(node, *ask.app)) {
    verdict.answer = answer_by_room(state, offer, node);
    if (ask.prefer) verdict = judge_locality(state, ask, node, verdict.answer, is_reserved);
  }
  verdict.is_delayed |= nears_borrowing;
  return verdict;
}

void count_offer(const State& state, const Offer& offer, const Node& node, const Verdict& verdict) {
  Ask& ask = *offer.ask;
  if (ask.partition->label == kNoLabel) ++ask.missed_at_home;
  if (verdict.is_opportunity) ++ask.missed;
  if (!takes_node(verdict.answer)) return;
  if (verdict.locality == Locality::kNode ||
      (verdict.locality == Locality::kRack && state.locality_delay().rack_resets))
    ask.missed -= missed_opportunities(state, ask);
  if (node.partition->label == kNoLabel) ask.missed_at_home = 0;
}

/// Hadoop takes the first of a HashMap. That is as good as a random one, where the oldest or the newest would
/// tilt the results: the oldest has gathered the most room.
Node* reservation_to_trade(const State& state, const Ask& ask, const Amounts& to_free) {
  Node* first = nullptr;
  for (Node* node : ask.reserved) {
    if (first != nullptr && bucket_of(ask, *node) >= bucket_of(ask, *first)) continue;
    if (fits(state.calculator(), to_free, node->reserved->size)) first = node;
  }
  return first;
}

}  // namespace capsched::stock
