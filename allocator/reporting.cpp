#include "allocator/reporting.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "allocator/node_index.hpp"
#include "allocator/preferences.hpp"
#include "allocator/rules.hpp"
#include "allocator/shunning.hpp"

namespace capsched::alloc {
namespace {

// These bound the cost of a decision where few nodes suit anybody.
constexpr std::size_t kMostReports = 64;
constexpr std::size_t kMostOffers = 512;

// The first node from that id on, going round, that is open to one of those classes. There must be one.
Node& next_to_report(const Books& books, const Partition& partition, std::size_t from, SizeMask wanted) {
  const std::size_t ids = books.nodes.size();
  for (std::size_t step = 0; step < std::min(ids, kMostReports); ++step) {
    Node* node = books.nodes[(from + step) % ids].get();
    const bool has_room =
        node != nullptr && node->partition == &partition && (node->among_emptiest.mask & wanted) != 0;
    if (has_room && !is_shunned(*node)) return *node;
  }
  const auto distance = [&](const Node* node) { return (index_of(node->id) + ids - from % ids) % ids; };
  Node* next = nullptr;
  partition.emptiest.find(wanted, [&](const auto& entry) {
    if ((next == nullptr || distance(entry.item) < distance(next)) && !is_shunned(*entry.item))
      next = entry.item;
    return false;
  });
  return *next;
}

// Gangs and custom resources have rules of their own for nodes.
bool takes_reports(const Ask& ask) { return !ask.gang && !ask.packs; }

class Sweep {
 public:
  Sweep(Books& books, Partition& partition) : books_(books), partition_(partition) {}

  // Reports that nobody takes pass in no time only on the way to one that somebody does. So a first look
  // leaves no trace, and asks that must all wait for their nodes do so by the clock.
  Turn run() {
    const SizeMask wanted = partition_.emptiest.mask() & partition_.root()->seat.mask;
    Node& start = next_to_report(books_, partition_, partition_.next_report, wanted);
    Report report = first_taken(start, wanted, false);
    if (report.node != nullptr && report.node != &start && is_ordinary(report.turn))
      report = first_taken(start, wanted, true);
    return report.node != nullptr && is_ordinary(report.turn) ? take(*report.node, *report.turn.ask)
                                                              : report.turn;
  }

 private:
  struct Report {
    Node* node = nullptr;
    Turn turn;
  };

  [[nodiscard]] bool is_limited(const Ask& ask) const { return over_user_limit(books_, *ask.lane->user); }
  // The caller deals with any other turn as if no node had reported.
  [[nodiscard]] bool is_ordinary(const Turn& turn) const {
    return takes_reports(*turn.ask) && !is_limited(*turn.ask);
  }

  Report first_taken(Node& start, SizeMask wanted, bool for_real) {
    offers_ = 0;
    Node* node = &start;
    for (std::size_t reports = 0; reports < kMostReports; ++reports) {
      const Turn turn = taker_of(*node);
      if (offers_ > kMostOffers) break;
      if (turn.ask != nullptr) return {node, turn};
      if (for_real) end_report(*node, nullptr);
      node = &next_to_report(books_, partition_, index_of(node->id) + 1, wanted);
      if (node == &start) break;
    }
    return {};
  }

  bool has_waited(const Ask& ask, const Node& node) {
    return !ask.preferred || delay_has_passed(books_, ask, node);
  }

  Turn taker_of(Node& node) {
    passed_.clear();
    const auto node_for = [&](Ask& ask) -> Node* {
      if (++offers_ > kMostOffers) return &node;
      if (!takes_reports(ask) || !has_room(books_, node, ask.size) || is_blacklisted(node, *ask.app))
        return nullptr;
      if (has_waited(ask, node)) return &node;
      passed_.push_back(&ask);
      return nullptr;
    };
    const NodeOffer offer{0, node_for};
    return turn_on_label(books_, partition_, &offer);
  }

  // The first ask ahead of the taker that would reserve the node, or that chooses its nodes itself.
  Turn ahead_of(const Ask& taker, Node& node) {
    const bool reservable = is_quiet(books_, partition_) && !node.held;
    const auto node_for = [&](Ask& ask) -> Node* {
      if (!comes_before(&ask, &taker)) return &node;
      if (!takes_reports(ask)) return choose_node(books_, ask);
      const bool rests = (ask.holding && ask.holding->rest_until > books_.now) || is_delayed(ask);
      const bool reserves = !rests && reservable && ask.reserved < ask.pending() &&
                            is_large_enough(books_, node, ask.size) && !is_blacklisted(node, *ask.app) &&
                            has_waited(ask, node);
      return reserves ? &node : nullptr;
    };
    const NodeOffer offer{reservable ? partition_.obstructing : 0, node_for};
    const Turn turn = turn_on_label(books_, partition_, &offer);
    return turn.ask != nullptr && comes_before(turn.ask, &taker) ? turn : Turn{};
  }

  Turn take(Node& node, Ask& taker) {
    partition_.next_report = index_of(node.id);
    const Turn ahead = ahead_of(taker, node);
    if (ahead.ask != nullptr && !is_ordinary(ahead)) return ahead;
    end_report(node, ahead.ask != nullptr ? ahead.ask : &taker);
    if (ahead.ask != nullptr) return {ahead.ask, &node, Turn::Kind::kReserves};
    // A node goes on taking containers for as long as they are local.
    if (taker.preferred && is_local_in_hadoop(books_, taker, node))
      partition_.next_report = index_of(node.id);
    return {&taker, &node, Turn::Kind::kReported};
  }

  void end_report(const Node& node, const Ask* winner) {
    std::ranges::sort(passed_);
    passed_.erase(std::unique(passed_.begin(), passed_.end()), passed_.end());
    for (Ask* ask : passed_) {
      if ((winner == nullptr || comes_before(ask, winner)) && !is_limited(*ask)) ++ask->preferred->misses;
    }
    partition_.next_report = index_of(node.id) + 1;
  }

  Books& books_;
  Partition& partition_;
  std::size_t offers_ = 0;
  std::vector<Ask*> passed_;  ///< by the node, for their preferences
};

}  // namespace

void tally(const Books& books, Ask& ask) {
  if (!books.settings.predicts_hadoop || ask.lane == nullptr) return;
  Contest& contest = ask.lane->partition->contest;
  const bool contests = ask.pending() > 0 && takes_reports(ask) && !ask.is_master();
  const bool choosy = contests && (ask.preferred || !ask.app->blacklist.empty());
  if (std::exchange(ask.is_choosy, choosy) != choosy) contest.choosy += choosy ? 1 : -1;
  if (std::exchange(ask.contests, contests) == contests) return;
  const std::int64_t sign = contests ? 1 : -1;
  contest.asks += sign;
  contest.containers += WideSum{ask.pending()} * sign;
  const std::vector<Amount> size = ask.size.first(books.shares.counted());
  if ((contest.by_size[size] += sign) == 0) contest.by_size.erase(size);
}

Turn turn_at_next_report(Books& books, const Turn& first) {
  // Its wait has begun and no report can serve it, so it may as well be parked first.
  if (is_delayed(*first.ask) && best_match(books, *first.ask, *first.node->partition) == nullptr)
    return first;
  const Turn turn = Sweep(books, *first.node->partition).run();
  return turn.ask != nullptr ? turn : first;
}

}  // namespace capsched::alloc
