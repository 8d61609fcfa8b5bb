#include "allocator/heartbeats.hpp"

#include <algorithm>
#include <vector>

#include "allocator/borrowing.hpp"
#include "allocator/obstruction.hpp"

namespace capsched::alloc {
namespace {

// Offers what is left of the lender's heartbeats in this round. Sets `missed` if an ask has let one pass.
Turn lend(Books& books, Partition& lender, bool& missed) {
  std::int64_t nodes = 0;
  for (const auto& partition : books.partitions) nodes += partition->nodes;
  while (books.round.beats < lender.nodes) {
    std::vector<Ask*> early;
    const Turn turn = borrower_at(books, lender, [&](Ask& ask) {
      if (++ask.missed_loans < nodes) early.push_back(&ask);
      return ask.missed_loans >= nodes;
    });
    if (turn.ask != nullptr || early.empty()) return turn;
    missed = true;
    std::int64_t alike = lender.nodes - ++books.round.beats;
    for (const Ask* ask : early) alike = std::min(alike, nodes - ask->missed_loans - 1);
    for (Ask* ask : early) ask->missed_loans += alike;
    books.round.beats += alike;
  }
  return {};
}

Turn turn_in_round(Books& books, Partition& partition, bool& missed) {
  if (books.round.beats >= partition.nodes) return {};
  const Turn turn = turn_on_label(books, partition);
  if (turn.ask != nullptr || partition.lends_to == nullptr) return turn;
  return may_lend(partition) && !is_stalled(books, partition) ? lend(books, partition, missed) : Turn{};
}

}  // namespace

Turn turn_at_next_heartbeat(Books& books) {
  auto label = books.labels.find(books.round.label);
  // The label whose round has begun is asked twice, since it may have run out of heartbeats.
  for (std::size_t idle = 0; idle <= books.labels.size();) {
    bool missed = false;
    if (const Turn turn = turn_in_round(books, *label->second, missed); turn.ask != nullptr) return turn;
    idle = missed ? 0 : idle + 1;
    if (++label == books.labels.end()) label = books.labels.begin();
    books.round = {label->first};
  }
  books.round = {};
  return {};
}

void use_heartbeat(Books& books, Ask& ask, const Partition& partition) {
  ++books.round.beats;
  if (partition.label == kNoLabel) ask.missed_loans = 0;
}

}  // namespace capsched::alloc
