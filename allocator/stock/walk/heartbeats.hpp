// Plays the nodes' offers in the order of time.
#pragma once

#include <optional>
#include <vector>

#include "allocator/stock/walk/trails.hpp"

namespace capsched::stock {

class Heartbeats {
 public:
  explicit Heartbeats(State& state) : state_(state), trails_(state) {}

  /// Plays the offers up to `now`, or until `proposals` has `most`. A host that is late gets all from the
  /// time that next_time() named.
  void play(Millis now, std::size_t most, std::vector<Slot>& proposals);
  /// Of the next offer that could do something; the time of the last play() if anything has changed since.
  [[nodiscard]] std::optional<Millis> next_time() const {
    return version_ == state_.version() ? next_time_ : state_.now();
  }
  [[nodiscard]] const Trails& trails() const { return trails_; }
  [[nodiscard]] std::vector<RunningContainer> take_killed() { return std::exchange(killed_, {}); }

 private:
  /// A heartbeat that may assign more.
  struct UnderWay {
    NodeId node{};
    std::int32_t assigned = 0;
    std::int32_t off_switch = 0;
  };

  [[nodiscard]] std::optional<Turn> next_turn();
  void offer(Node& node, UnderWay so_far, std::vector<Slot>& proposals);
  bool may_play_restart();
  void offer_reserved(Node& node, std::vector<Slot>& proposals);

  State& state_;
  Trails trails_;
  std::optional<Turn> unplayed_;  ///< the first that has not been played or passed
  std::uint64_t generation_ = 0;  ///< the Ring's, for that
  std::optional<Millis> passed_;  ///< the last time whose offers are all over, the idle ones too
  std::optional<UnderWay> under_way_;
  std::optional<Millis> next_time_;
  std::uint64_t version_ = 0;  ///< the State's, when that was worked out
  struct {
    std::uint64_t version = 0;
    std::int64_t count = 0;
  } restarts_;  ///< since the State's last change
  std::vector<RunningContainer> killed_;
};

}  // namespace capsched::stock
