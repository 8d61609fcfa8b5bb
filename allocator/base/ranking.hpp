// An ordered set that finds its first item with any of some size classes. Every index is one of these.
#pragma once

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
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

inline constexpr std::uint64_t kLastRank = ~std::uint64_t{0};

/// These keep the order of their argument, which for a double must not be negative.
inline std::uint64_t ordinal(double number) { return std::bit_cast<std::uint64_t>(number); }
inline std::uint64_t ordinal(std::int64_t number) {
  return static_cast<std::uint64_t>(number) ^ (1ULL << 63);
}

/// The way back.
inline std::int64_t number_of(std::uint64_t value) { return static_cast<std::int64_t>(value ^ (1ULL << 63)); }

/// An item's own note of where it stands in one Ranking. With an empty mask it is not there, and costs
/// nothing.
struct IndexEntry {
  Rank rank;
  SizeMask mask = 0;
  bool operator==(const IndexEntry& other) const {
    return mask == other.mask && (mask == 0 || rank == other.rank);
  }
};

/// Sorted chunks, each with the union of its masks, so that a search passes over a chunk in one step.
/// Most rankings are one short chunk, and up to kInline listings lie in the ranking itself, which saves a
/// cache miss at each level of a search. No chunk is empty unless the ranking is.
template <class Item, std::size_t kInline = 4>
class Ranking {  // NOLINT(bugprone-exception-escape): moving a small_vector into its like never allocates.
 public:
  struct Listing {
    Rank rank;
    SizeMask mask;
    const Item* item;
  };

  Ranking() = default;
  Ranking(const Ranking&) = delete;
  Ranking& operator=(const Ranking&) = delete;
  Ranking(Ranking&&) noexcept = default;  // NOLINT(bugprone-exception-escape): see above.
  Ranking& operator=(Ranking&&) noexcept = default;
  ~Ranking() = default;

  /// The union of all masks.
  [[nodiscard]] SizeMask mask() const { return mask_; }
  [[nodiscard]] bool empty() const { return mask_ == 0; }
  [[nodiscard]] const Listing& front() const { return first_.front(); }
  /// The first item if its rank is at most `value`, else null.
  [[nodiscard]] const Item* first_up_to(std::uint64_t value) const {
    return !empty() && front().rank.value <= value ? front().item : nullptr;
  }

  /// Moves, adds or removes the item, and records that in its `entry`. Returns whether anything changed.
  [[gnu::always_inline]] bool place(const Item& item, IndexEntry& entry, const IndexEntry& wanted) {
    if (entry == wanted) return false;
    move(item, entry, wanted.rank.value, wanted.rank.tie, wanted.mask);
    return true;
  }

  /// Shows `stop` the listings that have a class in `wanted`, in order, until it returns true. Returns
  /// whether it did. `stop` must not change the ranking.
  bool find(SizeMask wanted, auto&& stop) const {
    if ((mask_ & wanted) == 0) return false;
    for (std::size_t at = 0; at <= rest_.size(); ++at) {
      if ((mask_of(at) & wanted) == 0) continue;
      for (const Listing& listing : chunk(at)) {
        if ((listing.mask & wanted) != 0 && stop(listing)) return true;
      }
    }
    return false;
  }

  /// The first listing that has a class in `wanted`. There must be one.
  [[nodiscard]] const Listing& first(SizeMask wanted) const {
    std::size_t at = 0;
    while ((mask_of(at) & wanted) == 0) ++at;
    const Listing* listing = chunk(at).data();
    while ((listing->mask & wanted) == 0) ++listing;
    return *listing;
  }

  /// The listing of exactly that rank, or null.
  [[nodiscard]] const Listing* at(Rank rank) const {
    for (const Listing& listing : chunk(chunk_for(rank))) {
      if (listing.rank == rank) return &listing;
    }
    return nullptr;
  }

  /// The items that have a class in `wanted` and a rank of at most `value`: a copy, so that the caller may
  /// change the ranking as it goes.
  [[nodiscard]] auto collect(SizeMask wanted = kAnySize, std::uint64_t value = kLastRank) const {
    boost::container::small_vector<const Item*, 16> items;
    find(wanted, [&](const Listing& listing) {
      if (listing.rank.value > value) return true;
      items.push_back(listing.item);
      return false;
    });
    return items;
  }

 private:
  // A search may pass over all chunks, so where they are many they grow larger.
  static constexpr std::size_t kChunkSize = 32;
  static constexpr std::size_t kManyChunks = 64;
  static constexpr std::size_t kLargeChunkSize = 128;

  using Listings = boost::container::small_vector<Listing, kInline>;
  /// A chunk after the first. It is small, so that a search through them all touches little memory.
  struct Later {
    Rank from;  // none of its listings comes before this, and all of the chunk before it do
    SizeMask mask = 0;
    std::unique_ptr<Listings> listings;
  };

  // Of parts that have nothing beyond `most`, which the first few mostly add up to.
  static SizeMask union_of(const auto& parts, SizeMask most, SizeMask mask = 0) {
    for (auto part = parts.begin(); mask != most && part != parts.end(); ++part) mask |= part->mask;
    return mask;
  }

  static Listing* position_of(Listings& listings, const Item& item) {
    Listing* listing = listings.data();
    while (listing->item != &item) ++listing;
    return listing;
  }

  static Listing* first_from(Listings& listings, const Rank& rank) {
    return std::partition_point(listings.data(), listings.data() + listings.size(),
                                [&](const Listing& listing) { return listing.rank < rank; });
  }

  const Listings& chunk(std::size_t at) const { return at == 0 ? first_ : *rest_[at - 1].listings; }
  Listings& chunk(std::size_t at) { return at == 0 ? first_ : *rest_[at - 1].listings; }
  SizeMask mask_of(std::size_t at) const { return at == 0 ? first_mask_ : rest_[at - 1].mask; }
  SizeMask& mask_of(std::size_t at) { return at == 0 ? first_mask_ : rest_[at - 1].mask; }

  // A binary search without branches on the rank, which no processor can predict.
  std::size_t chunk_for(Rank rank) const {
    if (rest_.empty() || rank < rest_.front().from) return 0;
    std::size_t at = 0;
    for (std::size_t left = rest_.size(); left > 1; left -= left / 2)
      at += static_cast<std::size_t>(!(rank < rest_[at + left / 2].from)) * (left / 2);
    return at + 1;
  }

  // The entry comes in registers: copying a record whose fields have just been stored stalls the processor.
  [[gnu::noinline, gnu::flatten]] void move(const Item& item, IndexEntry& entry, std::uint64_t value,
                                            std::uint64_t tie, SizeMask mask) {
    const bool is_new = entry.mask == 0;
    if (!rest_.empty() || (is_new && first_.size() >= std::min(first_.capacity(), kChunkSize - 1)))
      return relist(item, entry, value, tie, mask);
    const SizeMask lost = entry.mask & ~mask;
    entry = {{value, tie}, mask};
    Listing* hole = is_new ? &first_.emplace_back() : position_of(first_, item);
    if (mask != 0) {
      slide(hole, first_, {value, tie}, mask, item);
    } else {
      close(hole, first_);
    }
    first_mask_ |= mask;
    if (lost != 0) first_mask_ = union_of(first_, first_mask_);
    mask_ = first_mask_;
  }

  // Apart, so that a move within one chunk saves no registers.
  [[gnu::noinline]] void relist(const Item& item, IndexEntry& entry, std::uint64_t value, std::uint64_t tie,
                                SizeMask mask) {
    if (entry.mask != 0) erase(item, entry.rank);
    if (mask != 0) insert({value, tie}, mask, item);
    entry = {{value, tie}, mask};
  }

  // Moves the hole to where the rank belongs, and fills it.
  [[gnu::always_inline]] static void slide(Listing* hole, Listings& listings, Rank rank, SizeMask mask,
                                           const Item& item) {
    const Listing* first = listings.data();
    const Listing* last = first + listings.size() - 1;
    for (; hole != first && rank < hole[-1].rank; --hole) *hole = hole[-1];
    for (; hole != last && hole[1].rank < rank; ++hole) *hole = hole[1];
    *hole = {{rank.value, rank.tie}, mask, &item};
  }

  [[gnu::always_inline]] static void close(Listing* hole, Listings& listings) {
    Listing* const end = listings.data() + listings.size();
    if (hole + 1 != end) std::copy(hole + 1, end, hole);
    listings.pop_back();
  }

  [[gnu::always_inline]] void insert(Rank rank, SizeMask mask, const Item& item) {
    const std::size_t at = chunk_for(rank);
    Listings& listings = chunk(at);
    if (listings.size() < kChunkSize) {
      slide(&listings.emplace_back(), listings, rank, mask, item);
    } else {
      insert_in_large(listings, {rank, mask, &item});
    }
    mask_of(at) |= mask;
    mask_ |= mask;
    if (listings.size() >= kChunkSize && (rest_.size() < kManyChunks || listings.size() >= kLargeChunkSize))
      split(at);
  }

  [[gnu::noinline]] static void insert_in_large(Listings& listings, const Listing& listing) {
    listings.insert(listings.begin() + (first_from(listings, listing.rank) - listings.data()), listing);
  }

  [[gnu::noinline]] void split(std::size_t at) {
    Listings& lower = chunk(at);
    auto upper = std::make_unique<Listings>();
    upper->reserve(kChunkSize);
    upper->assign(lower.begin() + std::ssize(lower) / 2, lower.end());
    lower.resize(lower.size() / 2);
    mask_of(at) = union_of(lower, kAnySize);
    Later later{upper->front().rank, union_of(*upper, kAnySize)};
    later.listings = std::move(upper);
    rest_.insert(rest_.begin() + static_cast<std::ptrdiff_t>(at), std::move(later));
  }

  [[gnu::always_inline]] void erase(const Item& item, const Rank& rank) {
    const std::size_t at = chunk_for(rank);
    Listings& listings = chunk(at);
    Listing* hole = listings.size() < kChunkSize ? position_of(listings, item) : first_from(listings, rank);
    close(hole, listings);
    const SizeMask before = mask_of(at);
    if ((mask_of(at) = union_of(listings, before)) == before) return;
    if (listings.empty() && !rest_.empty()) drop(at);
    mask_ = union_of(rest_, mask_, first_mask_);
  }

  [[gnu::noinline]] void drop(std::size_t at) {
    if (at == 0) {
      first_ = std::move(*rest_.front().listings);
      first_mask_ = rest_.front().mask;
    }
    rest_.erase(rest_.begin() + static_cast<std::ptrdiff_t>(at == 0 ? 0 : at - 1));
  }

  SizeMask mask_ = 0;
  SizeMask first_mask_ = 0;
  std::vector<Later> rest_;
  Listings first_;
};

}  // namespace capsched::alloc
