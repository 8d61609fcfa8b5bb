// The State's reservations. A reserved node is offered to its ask alone, and the offers that can only fail
// are counted from the clock, not played.
#include <algorithm>
#include <cmath>
#include <limits>

#include "allocator/stock/state/state.hpp"
#include "core/java_hash_order.hpp"

namespace capsched::stock {
namespace {

float dominant_ratio(const ResourceCalculator& calculator, const Amounts& part, const Amounts& whole) {
  float ratio = 0;
  for (std::size_t type = 0; type < calculator.counted(); ++type)
    ratio = std::max(ratio, hadoop::ratio_of(part[type], whole[type]));
  return ratio;
}

/// An ask earns spare reservations by its failed offers per reserved node, the more slowly the nearer it is
/// to the maximum allocation. Returns how many of those offers it takes to earn `spares`, if any number will
/// do.
std::optional<std::int64_t> offers_to_earn(const ResourceCalculator& calculator, const Ask& ask,
                                           std::int64_t spares) {
  const Amounts most = calculator.amounts(ask.app->leaf->spec.maximum_allocation);
  const float pace = 1 - std::min(dominant_ratio(calculator, ask.size, most),
                                  dominant_ratio(calculator, most - calculator.minimum_allocation(), most));
  const auto nodes = static_cast<float>(ask.reserved.size());
  const double estimate = static_cast<double>(spares) * nodes / pace;
  // Hadoop's count stops at the end of an int.
  if (pace <= 0 || estimate >= std::numeric_limits<std::int32_t>::max()) return std::nullopt;
  auto offers = std::max<std::int64_t>(static_cast<std::int64_t>(estimate * (1 - 1e-6)), 1);
  while (static_cast<std::int64_t>(static_cast<float>(offers) / nodes * pace) < spares) ++offers;
  return offers;
}

}  // namespace

void State::reserve(Ask& ask, Node& node) {
  restart_reservations(ask);
  mark_for_reordering(*ask.app);
  ring_.set_awake(node, false);
  ask.buckets = std::max(ask.reserved.empty() ? 0 : ask.buckets, java::buckets_for(ask.reserved.size() + 1));
  ask.reserved.push_back(&node);
  charge(node,
         node.reserved.emplace(
             Reservation{&ask, ask.size, now_, ++totals_.numbers, node.partition->reserved.size()}),
         1);
  node.partition->reserved.push_back(&node);
  follow_room(node);
}

void State::unreserve(Node& node) {
  mark_for_reordering(*node.reserved->ask->app);
  end_reservation(node);
}

void State::end_reservation(Node& node) {
  Ask& ask = *node.reserved->ask;
  restart_reservations(ask);
  set_due(node, false);
  ask.reserved.erase(std::find(ask.reserved.rbegin(), ask.reserved.rend(), &node).base() - 1);
  charge(node, *node.reserved, -1);
  std::vector<Node*>& all = node.partition->reserved;
  all.back()->reserved->position = node.reserved->position;
  all[node.reserved->position] = all.back();
  all.pop_back();
  node.reserved.reset();
  follow_room(node);
}

void State::move_reservation(Node& from, Node& to) {
  Ask& ask = *from.reserved->ask;
  ask.may_reserve_after.reset();
  *std::ranges::find(ask.reserved, &from) = &to;
  set_due(from, false);
  ring_.set_awake(to, false);
  std::swap(from.reserved, to.reserved);
  to.partition->reserved[to.reserved->position] = &to;
  set_due(to, true);
  follow_room(from);
  note_change();
}

void State::set_due(Node& reserved, bool due) {
  totals_.reservations_due += (due ? 1 : 0) - (reserved.awake ? 1 : 0);
  ring_.set_awake(reserved, due);
}

void State::wake_reservations(const Ask& ask) {
  for (Node* node : ask.reserved) {
    if (ask.pending == 0) set_due(*node, true);
    follow_room(*node);
  }
}

void State::restart_reservations(Ask& ask) {
  if (ask.prefer) ask.missed += re_reservations(ask);
  ask.reserved_since = now_;
  ask.may_reserve_after.reset();
}

void State::charge(const Node& node, const Reservation& reservation, int sign) {
  App& app = *reservation.ask->app;
  PartitionQueue& leaf = on(*node.partition, *app.leaf);
  auto usage = app.usage.find(node.partition->label);
  if (usage == app.usage.end())
    usage = app.usage.emplace(node.partition->label, AppUsage{zero_, zero_}).first;
  usage->second.reserved.add(reservation.size, sign);
  for (PartitionQueue* queue = &leaf; queue != nullptr; queue = queue->parent)
    queue->reserved.add(reservation.size, sign);
  charge_user(app, leaf, reservation.size, sign);
  app.user->demand.clear();
  follow_traders(*app.leaf);
}

std::int64_t State::re_reservations(const Ask& ask) const {
  const std::pair moment(now_, version_);
  if (std::exchange(ask.counted_at, moment) == moment) return ask.re_reservations;
  std::int64_t offers = 0;
  for (const Node* node : ask.reserved) {
    const Millis first = ring_.next_offer(*node, ask.reserved_since);
    if (takes_containers(node->spec.state) && first < now_) offers += (now_ - 1 - first) / ring_.period() + 1;
  }
  return ask.re_reservations = offers;
}

Millis State::may_reserve_after(Ask& ask) const {
  const std::int64_t spares = std::ssize(ask.reserved) - ask.pending + 1;
  if (spares <= 0) return std::numeric_limits<Millis>::min();
  if (ask.may_reserve_after) return *ask.may_reserve_after;
  std::vector<Millis> firsts;
  firsts.reserve(ask.reserved.size());
  for (const Node* node : ask.reserved) {
    if (takes_containers(node->spec.state)) firsts.push_back(ring_.next_offer(*node, ask.reserved_since));
  }
  const std::optional<std::int64_t> offers = offers_to_earn(calculator_, ask, spares);
  if (!offers || firsts.empty()) return ask.may_reserve_after.emplace(kUnlimited);
  const auto last = firsts.begin() + (*offers - 1) % std::ssize(firsts);
  std::nth_element(firsts.begin(), last, firsts.end());
  return ask.may_reserve_after.emplace(*last + (*offers - 1) / std::ssize(firsts) * ring_.period());
}

}  // namespace capsched::stock
