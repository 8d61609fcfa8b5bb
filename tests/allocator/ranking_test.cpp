// The ranking against a sorted list, at sizes that split and drop chunks.
#include "allocator/ranking.hpp"

#include <gmock/gmock.h>

#include <random>

namespace capsched::alloc {
namespace {

std::vector<Seat*> sorted_seats(std::vector<Seat>& seats, SizeMask wanted) {
  std::vector<Seat*> sorted;
  for (Seat& seat : seats) {
    if ((seat.mask & wanted) != 0) sorted.push_back(&seat);
  }
  std::sort(sorted.begin(), sorted.end(), [](const Seat* a, const Seat* b) { return a->rank < b->rank; });
  return sorted;
}

TEST(Ranking, AgreesWithASortedListAsItGrowsAndShrinks) {
  std::mt19937 random(1);
  std::vector<Seat> seats(300);
  Ranking<Seat> ranking;
  for (int step = 0; step < 8000; ++step) {
    const std::size_t at = random() % seats.size();
    const bool shrinking = step / 2000 % 2 == 1;
    const SizeMask mask = shrinking && random() % 50 != 0 ? 0 : SizeMask{1} << random() % 64;
    ranking.place(seats[at], seats[at], {{random() % 40, at}, mask});
    const SizeMask wanted = step % 2 == 0 ? kAnySize : random();
    std::vector<Seat*> found;
    ranking.collect(wanted, 40, found);
    ASSERT_EQ(found, sorted_seats(seats, wanted));
    const Rank from{random() % 41, 0};
    const auto first = std::ranges::find_if(found, [&](const Seat* seat) { return !(seat->rank < from); });
    const auto* entry = ranking.first_from(from, wanted);
    ASSERT_EQ(entry == nullptr ? nullptr : entry->item, first == found.end() ? nullptr : *first);
    SizeMask all = 0;
    for (const Seat& seat : seats) all |= seat.mask;
    ASSERT_EQ(ranking.mask(), all);
  }
}

}  // namespace
}  // namespace capsched::alloc
