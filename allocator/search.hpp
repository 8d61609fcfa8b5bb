// Finds the ask whose turn it is.
#pragma once

#include <cstdint>
#include <functional>

#include "allocator/books.hpp"
#include "allocator/shunning.hpp"
#include "core/prefetch.hpp"

namespace capsched::alloc {

struct Turn {
  enum class Kind : std::uint8_t {
    kChosen,    ///< the node is the best that fits, whatever the ask prefers
    kReported,  ///< the ask takes this very node
    kReserves,  ///< the ask does not fit on it, and reserves it
  };

  Ask* ask = nullptr;  ///< null if nothing fits
  Node* node = nullptr;
  Kind kind = Kind::kChosen;
};

/// Takes the place of choose_node() in a search.
struct NodeOffer {
  SizeMask also = 0;  ///< classes to look at though they may fit on no node
  std::function<Node*(Ask&)> node_for;
};

/// The classes that a search looks at.
inline SizeMask sought(const Partition& partition, const NodeOffer* offer) {
  return open_classes(partition) | (offer == nullptr ? 0 : offer->also);
}

/// The order of two asks on one label.
bool comes_before(const Ask* a, const Ask* b);

/// The ask's turn, if one container of it fits a node and its queues. The user limit is left to the caller.
Turn turn_of(const Books& books, Ask& ask, const NodeOffer* offer);

/// Shows `test` the asks of a leaf's `users` that have a class in `wanted`, and returns the first turn in the
/// leaf's order that it gives. A user stands at the rank of its first application, which may not be the one
/// that passes. So later users are tried until one stands behind the best application found.
template <class Users, class Test, class Skip>
Turn first_in_leaf(const Users& users, SizeMask wanted, const Test& test, const Skip& skips) {
  Turn best;
  const auto too_late = [&](const Rank& rank) {
    return best.ask != nullptr && best.ask->lane->seat.rank < rank;
  };
  const auto passes = [&](const auto& ask) {
    prefetch_until(ask.item, &ask.item->parking);
    const Turn turn = test(*ask.item);
    if (turn.ask != nullptr) best = turn;
    return turn.ask != nullptr;
  };
  users.find(wanted, [&](const auto& user) {
    if (too_late(user.rank)) return true;
    prefetch(*user.item);
    if (skips(*user.item)) return false;
    user.item->apps.find(wanted, [&](const auto& app) {
      if (too_late(app.rank)) return true;
      prefetch_until(app.item, &app.item->borrowing);
      prefetch_until(app.item->app, &app.item->app->lanes);
      return app.item->asks.find(wanted, passes);
    });
    return false;
  });
  return best;
}

template <class Users, class Test>
Turn first_in_leaf(const Users& users, SizeMask wanted, const Test& test) {
  return first_in_leaf(users, wanted, test, [](const UserLane&) { return false; });
}

/// The first seated ask on the label that has a turn.
Turn turn_on_label(const Books& books, const Partition& partition, const NodeOffer* offer = nullptr);

/// The same over all labels. They fill evenly, as under Hadoop's heartbeats: the least used goes first.
Turn next_turn(const Books& books);

}  // namespace capsched::alloc
