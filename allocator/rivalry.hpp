// Who goes first in stock Hadoop when an application has a blacklist; see AllocatorSettings.
//
// Hadoop offers each node in turn to the first ask that may use it, so later asks get the blacklisted nodes'
// heartbeats. Nodes fill evenly, so the emptiest stands for the next to report.
#pragma once

#include "allocator/books.hpp"

namespace capsched::alloc {

/// Narrows a search to the asks that would take an emptier node than the ask whose turn it is.
class Rivalry {
 public:
  /// Takes that turn as the one to beat. Returns whether any can.
  bool open_against(const Ask& ask, const Node& node) {
    to_beat_ = node.among_emptiest.rank;
    return !ask.app->blacklist.empty() && takes_emptiest(ask) &&
           &node != node.partition->emptiest.front().item;
  }
  /// Also true once it has given up, so that the search ends.
  bool admits(const Ask& ask, const Node& node) {
    return --tries_left_ < 0 || (takes_emptiest(ask) && node.among_emptiest.rank < to_beat_);
  }
  [[nodiscard]] bool gave_up() const { return tries_left_ < 0; }

 private:
  /// Bounds a decision's cost where all applications shun the emptiest node.
  static constexpr int kTries = 32;

  static bool takes_emptiest(const Ask& ask) { return !ask.gang && !ask.packs && !ask.preferred; }

  Rank to_beat_;
  int tries_left_ = kTries;
};

}  // namespace capsched::alloc
