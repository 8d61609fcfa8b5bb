// An ordered set that finds its first item with any of some size classes. Every index is one of these.
#pragma once

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace capsched::alloc {

/// One bit per size class of a label.
using SizeMask = std::uint64_t;
inline constexpr SizeMask kAnySize = ~SizeMask{0};

/// The lower comes first. `tie` is unique within a Ranking.
struct Rank {
  std::uint64_t value = 0;
  std::uint64_t tie = 0;
  bool operator==(const Rank&) const = default;
  bool operator<(const Rank& other) const {
    __extension__ using Wide = unsigned __int128;  // compares without a branch
    return (Wide{value} << 64 | tie) < (Wide{other.value} << 64 | other.tie);
  }
};

/// These keep the order of their argument, which for a double must not be negative.
inline std::uint64_t ordinal(double number) { return std::bit_cast<std::uint64_t>(number); }
inline std::uint64_t ordinal(std::int64_t number) {
  return static_cast<std::uint64_t>(number) ^ (1ULL << 63);
}

/// The way back.
inline std::int64_t number_of(std::uint64_t value) { return static_cast<std::int64_t>(value ^ (1ULL << 63)); }

/// Where an item stands in one Ranking. With an empty mask it is not there, and costs nothing.
struct Seat {
  Rank rank;
  SizeMask mask = 0;
  bool operator==(const Seat& other) const { return mask == other.mask && (mask == 0 || rank == other.rank); }
};

/// Sorted chunks, each with the union of its masks, so that a search passes over a chunk in one step.
/// Most rankings are one short chunk, and up to kInline entries lie in the ranking itself, which saves a
/// cache miss at each level of a search. No chunk is empty unless the ranking is.
template <class Item, std::size_t kInline = 4>
class Ranking {  // NOLINT(bugprone-exception-escape): see Chunk.
 public:
  struct Entry {
    Rank rank;
    SizeMask mask;
    Item* item;
  };

  /// The union of all masks.
  [[nodiscard]] SizeMask mask() const { return mask_; }
  [[nodiscard]] bool empty() const { return mask_ == 0; }
  [[nodiscard]] const Entry& front() const { return first_.entries.front(); }

  /// Moves, adds or removes the item, and records that in its `seat`. Returns whether anything changed.
  [[gnu::always_inline]] bool place(Item& item, Seat& seat, const Seat& wanted) {
    if (seat == wanted) return false;
    move(item, seat, wanted.rank.value, wanted.rank.tie, wanted.mask);
    return true;
  }

  /// Shows `stop` the entries that have a class in `wanted`, in order, until it returns true. Returns
  /// whether it did. `stop` must not change the ranking.
  template <class Stop>
  bool find(SizeMask wanted, Stop&& stop) const {
    for (const Chunk* chunk = &first_; chunk != nullptr; chunk = after(chunk)) {
      if ((chunk->mask & wanted) == 0) continue;
      for (const Entry& entry : chunk->entries) {
        if ((entry.mask & wanted) != 0 && stop(entry)) return true;
      }
    }
    return false;
  }

  /// The first entry that has a class in `wanted`. There must be one.
  [[nodiscard]] const Entry& first(SizeMask wanted) const {
    const Chunk* chunk = &first_;
    while ((chunk->mask & wanted) == 0) chunk = after(chunk);
    const Entry* entry = chunk->entries.data();
    while ((entry->mask & wanted) == 0) ++entry;
    return *entry;
  }

  /// The first entry from that rank on that has a class in `wanted`, or null.
  [[nodiscard]] const Entry* first_from(Rank from, SizeMask wanted) const {
    for (std::size_t at = chunk_for(from); at <= rest_.size(); ++at) {
      const Chunk& chunk = at == 0 ? first_ : rest_[at - 1];
      if ((chunk.mask & wanted) == 0) continue;
      for (const Entry& entry : chunk.entries) {
        if ((entry.mask & wanted) != 0 && !(entry.rank < from)) return &entry;
      }
    }
    return nullptr;
  }

  /// Appends the items that have a class in `wanted` and a rank of at most `value`.
  template <class Items>
  void collect(SizeMask wanted, std::uint64_t value, Items& items) const {
    find(wanted, [&](const Entry& entry) {
      if (entry.rank.value > value) return true;
      items.push_back(entry.item);
      return false;
    });
  }

 private:
  static constexpr std::size_t kChunkSize = 32;

  using Entries = boost::container::small_vector<Entry, kInline>;
  // NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector into its like never allocates.
  struct Chunk {
    SizeMask mask = 0;
    Entries entries;
  };

  template <class Parts>
  static SizeMask union_of(const Parts& parts) {
    SizeMask mask = 0;
    for (const auto& part : parts) mask |= part.mask;
    return mask;
  }

  static Entry* position_of(Entries& entries, const Item& item) {
    Entry* entry = entries.data();
    while (entry->item != &item) ++entry;
    return entry;
  }

  [[nodiscard]] const Chunk* after(const Chunk* chunk) const {
    const Chunk* next = chunk == &first_ ? rest_.data() : chunk + 1;
    return next == rest_.data() + rest_.size() ? nullptr : next;
  }

  Chunk& chunk_at(std::size_t at) { return at == 0 ? first_ : rest_[at - 1]; }

  [[nodiscard]] std::size_t chunk_for(Rank rank) const {
    if (rest_.empty()) return 0;
    const auto starts_later = [](const Rank& key, const Chunk& chunk) {
      return key < chunk.entries.front().rank;
    };
    return std::upper_bound(rest_.begin(), rest_.end(), rank, starts_later) - rest_.begin();
  }

  // The seat comes in registers: copying a record whose fields have just been stored stalls the processor.
  void move(Item& item, Seat& seat, std::uint64_t value, std::uint64_t tie, SizeMask mask) {
    const Rank rank{value, tie};
    if (seat.mask != 0 && mask != 0 && rest_.empty()) {
      slide(position_of(first_.entries, item), first_.entries, rank, mask, item);
      if ((seat.mask & ~mask) != 0) first_.mask = union_of(first_.entries);
      mask_ = first_.mask |= mask;
    } else {
      if (seat.mask != 0) erase(item, seat.rank);
      if (mask != 0) insert(rank, mask, item);
    }
    seat = {{value, tie}, mask};
  }

  // Moves the hole to where the rank belongs, and fills it.
  [[gnu::always_inline]] static void slide(Entry* hole, Entries& entries, Rank rank, SizeMask mask,
                                           Item& item) {
    const Entry* first = entries.data();
    const Entry* last = first + entries.size() - 1;
    for (; hole != first && rank < hole[-1].rank; --hole) *hole = hole[-1];
    for (; hole != last && hole[1].rank < rank; ++hole) *hole = hole[1];
    *hole = {{rank.value, rank.tie}, mask, &item};
  }

  [[gnu::always_inline]] void insert(Rank rank, SizeMask mask, Item& item) {
    const std::size_t at = chunk_for(rank);
    Chunk& chunk = chunk_at(at);
    slide(&chunk.entries.emplace_back(), chunk.entries, rank, mask, item);
    chunk.mask |= mask;
    mask_ |= mask;
    if (chunk.entries.size() == kChunkSize) split(at);
  }

  [[gnu::noinline]] void split(std::size_t at) {
    Chunk& lower = chunk_at(at);
    Chunk upper{0, {lower.entries.begin() + kChunkSize / 2, lower.entries.end()}};
    lower.entries.resize(kChunkSize / 2);
    lower.mask = union_of(lower.entries);
    upper.mask = union_of(upper.entries);
    rest_.insert(rest_.begin() + static_cast<std::ptrdiff_t>(at), std::move(upper));
  }

  void erase(const Item& item, const Rank& rank) {
    const std::size_t at = chunk_for(rank);
    Chunk& chunk = chunk_at(at);
    const Entry* last = &chunk.entries.back();
    for (Entry* hole = position_of(chunk.entries, item); hole != last; ++hole) *hole = hole[1];
    chunk.entries.pop_back();
    const SizeMask before = chunk.mask;
    chunk.mask = union_of(chunk.entries);
    if (chunk.mask == before) return;
    if (chunk.entries.empty() && !rest_.empty()) {
      if (at == 0) first_ = std::move(rest_.front());
      rest_.erase(rest_.begin() + static_cast<std::ptrdiff_t>(at == 0 ? 0 : at - 1));
    }
    mask_ = first_.mask | union_of(rest_);
  }

  SizeMask mask_ = 0;
  std::vector<Chunk> rest_;
  Chunk first_;
};

}  // namespace capsched::alloc
