// Which node stock Hadoop fills next; see AllocatorSettings.
//
// Hadoop offers each node, as it reports, to the first ask that may use it. Where all asks are alike, that
// comes to the same as giving the first ask the emptiest node. It does not where some choose their nodes, or
// where sizes differ and the gaps that they leave stay as they are.
#pragma once

#include "allocator/books.hpp"
#include "allocator/search.hpp"

namespace capsched::alloc {

inline bool is_quiet(const Books& books, const Partition& partition) {
  return books.now >= partition.quiet_from;
}

/// The order of reports settles nothing for an ask without a rival, and within one round it is chance.
inline bool follows_reports(const Books& books, const Partition& partition) {
  const Contest& contest = partition.contest;
  return (contest.choosy > 0 || (contest.by_size.size() > 1 && is_quiet(books, partition))) &&
         contest.asks > 1 && contest.containers >= partition.nodes;
}

/// Call it when the ask begins or ceases to be pending, or its terms or its application's blacklist change.
/// set_counts() follows the number of its containers.
void tally(const Books& books, Ask& ask);

/// The turn at the next node that has a taker, in place of the label's `first` turn, which stands if none of
/// the nodes that report soon has one.
Turn turn_at_next_report(Books& books, const Turn& first);

}  // namespace capsched::alloc
