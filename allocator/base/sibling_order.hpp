// A Ranking for items whose ranks change far more often than their order is read, as sibling queues' do.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "allocator/base/ranking.hpp"

namespace capsched::alloc {

/// An item's own note of its seat in a SiblingOrder. 0 until it has one.
using Ticket = std::uint8_t;
inline constexpr int kSeatBits = 4;

/// A few items keep their seats whatever their ranks, and a search looks at all of them. That takes no branch
/// which depends on a rank, where keeping them sorted takes several that no processor can predict. Items
/// never leave, and the lowest kSeatBits of their ranks' values are 0.
template <class Item>
class SiblingOrder {
 public:
  using Listing = typename Ranking<Item, 1>::Listing;

  // These are as in Ranking.

  [[nodiscard]] SizeMask mask() const { return mask_; }
  [[nodiscard]] bool empty() const { return mask_ == 0; }

  [[gnu::always_inline]] void place(const Item& item, Ticket& ticket, IndexEntry& entry,
                                    const IndexEntry& wanted) {
    if (ticket == 0 || many_ || wanted.rank.tie != entry.rank.tie) [[unlikely]]
      return place_anew(item, ticket, entry, wanted.rank.value, wanted.rank.tie, wanted.mask);
    Listing& listing = seats_[seat_of_[ticket - 1]];
    listing.rank.value = entry.rank.value = wanted.rank.value;
    if (wanted.mask == entry.mask) return;
    listing.mask = entry.mask = wanted.mask;
    unite_masks();
  }

  [[nodiscard]] const Listing& first(SizeMask wanted) const {
    return many_ ? many_->first(wanted) : seats_[first_seat(wanted, 0)];
  }

  bool find(SizeMask wanted, auto&& stop) const {
    if (many_) return many_->find(wanted, stop);
    for (unsigned shown = 0;;) {
      const std::size_t seat = first_seat(wanted, shown);
      if (seat == kSeats) return false;
      if (stop(seats_[seat])) return true;
      shown |= 1U << seat;
    }
  }

  [[nodiscard]] const Listing* at(Rank rank) const {
    if (many_) return many_->at(rank);
    const auto found = std::ranges::find_if(
        seats_, [&](const Listing& each) { return each.mask != 0 && each.rank == rank; });
    return found == seats_.end() ? nullptr : &*found;
  }

 private:
  static constexpr std::size_t kSeats = 1U << kSeatBits;

  /// kSeats if there is none. `skipped` has a bit for each seat.
  [[gnu::always_inline]] std::size_t first_seat(SizeMask wanted, unsigned skipped) const {
    std::uint64_t least = kLastRank;
    const std::size_t taken = seats_.size();
#pragma GCC unroll 16
    for (std::size_t seat = 0; seat < kSeats; ++seat) {
      if (seat == taken) break;
      const bool is_out = ((seats_[seat].mask & wanted) == 0) | ((skipped >> seat & 1U) != 0);
      least = std::min(least, seats_[seat].rank.value | seat | -std::uint64_t{is_out});
    }
    return least == kLastRank ? kSeats : least % kSeats;
  }

  void unite_masks() {
    SizeMask all = 0;
    for (const Listing& listing : seats_) all |= listing.mask;
    mask_ = all;
  }

  [[gnu::noinline]] void place_anew(const Item& item, Ticket& ticket, IndexEntry& entry, std::uint64_t value,
                                    std::uint64_t tie, SizeMask mask) {
    if (!many_ && ticket == 0 && seats_.size() == kSeats) give_up_seats();
    if (many_) {
      many_->place(item, entry, {{value, tie}, mask});
      mask_ = many_->mask();
      return;
    }
    if (ticket == 0) {
      seat_of_[seats_.size()] = static_cast<std::uint8_t>(seats_.size());
      seats_.emplace_back();
      ticket = static_cast<Ticket>(seats_.size());
    }
    entry = {{value, tie}, mask};
    seats_[seat_of_[ticket - 1]] = {entry.rank, mask, &item};
    sort_by_tie();
    unite_masks();
  }

  /// So that the first of equal values is the right one.
  void sort_by_tie() {
    const std::vector<Listing> before = seats_;
    std::vector<std::size_t> tickets(before.size());
    std::iota(tickets.begin(), tickets.end(), 0);
    std::ranges::sort(tickets, {}, [&](std::size_t ticket) { return before[seat_of_[ticket]].rank.tie; });
    for (std::size_t seat = 0; seat < tickets.size(); ++seat)
      seats_[seat] = before[std::exchange(seat_of_[tickets[seat]], static_cast<std::uint8_t>(seat))];
  }

  void give_up_seats() {
    many_ = std::make_unique<Ranking<Item, 1>>();
    for (const Listing& listing : std::exchange(seats_, {})) {
      IndexEntry unlisted;
      many_->place(*listing.item, unlisted, {listing.rank, listing.mask});
    }
  }

  SizeMask mask_ = 0;
  std::unique_ptr<Ranking<Item, 1>> many_;  ///< takes over from the seats once they are too few
  std::vector<Listing> seats_;
  std::array<std::uint8_t, kSeats> seat_of_{};  ///< by ticket
};

}  // namespace capsched::alloc
