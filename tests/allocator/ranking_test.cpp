// The ranking against a sorted list, at sizes that split and drop chunks.
#include "allocator/base/ranking.hpp"

#include <gmock/gmock.h>

#include <random>

#include "allocator/base/sibling_order.hpp"

namespace capsched::alloc {
namespace {

std::vector<const IndexEntry*> sorted_entries(std::vector<IndexEntry>& entries, SizeMask wanted) {
  std::vector<const IndexEntry*> sorted;
  for (IndexEntry& entry : entries) {
    if ((entry.mask & wanted) != 0) sorted.push_back(&entry);
  }
  std::sort(sorted.begin(), sorted.end(),
            [](const IndexEntry* a, const IndexEntry* b) { return a->rank < b->rank; });
  return sorted;
}

// It grows and shrinks twice, and is compared at every `stride` steps.
void compare_with_sorted_list(int items, int stride) {
  std::mt19937 random(1);
  std::vector<IndexEntry> entries(items);
  Ranking<IndexEntry> ranking;
  for (int step = 0; step < 28 * items; ++step) {
    const std::size_t at = random() % entries.size();
    const bool shrinking = step / (7 * items) % 2 == 1;
    const SizeMask mask = shrinking && random() % 50 != 0 ? 0 : SizeMask{1} << random() % 64;
    ranking.place(entries[at], entries[at], {{random() % 40, at}, mask});
    if (step % stride != 0) continue;
    const SizeMask wanted = step % 2 == 0 ? kAnySize : random();
    const auto collected = ranking.collect(wanted, 40);
    const std::vector<const IndexEntry*> found(collected.begin(), collected.end());
    ASSERT_EQ(found, sorted_entries(entries, wanted));
    const auto* listed = ranking.at(entries[at].rank);
    ASSERT_EQ(listed == nullptr ? nullptr : listed->item, mask == 0 ? nullptr : &entries[at]);
    SizeMask all = 0;
    for (const IndexEntry& entry : entries) all |= entry.mask;
    ASSERT_EQ(ranking.mask(), all);
  }
}

TEST(Ranking, AgreesWithASortedListAsItGrowsAndShrinks) { compare_with_sorted_list(300, 1); }
TEST(Ranking, AgreesOnceItsChunksGrowLarger) { compare_with_sorted_list(12'000, 9'001); }

TEST(SiblingOrder, AgreesWithASortedListBeforeAndAfterItRunsOutOfSeats) {
  for (const std::size_t items : {1, 7, 16, 17, 60}) {
    std::mt19937 random(1);
    std::vector<IndexEntry> entries(items);
    std::vector<Ticket> tickets(items);
    SiblingOrder<IndexEntry> order;
    for (std::size_t step = 0; step < 2'000; ++step) {
      const std::size_t at = random() % std::min(items, step / 20 + 1);
      const std::uint64_t tie = (step / 500 * at % 3) * items + at;
      order.place(entries[at], tickets[at], entries[at], {{random() % 5 << kSeatBits, tie}, random() % 8});
      const SizeMask wanted = 1 + random() % 7;
      std::vector<const IndexEntry*> found;
      order.find(wanted, [&](const auto& listing) { return found.emplace_back(listing.item) == nullptr; });
      ASSERT_EQ(found, sorted_entries(entries, wanted));
      ASSERT_EQ((order.mask() & wanted) != 0 ? order.first(wanted).item : nullptr,
                found.empty() ? nullptr : found.front());
    }
  }
}

}  // namespace
}  // namespace capsched::alloc
