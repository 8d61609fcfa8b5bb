// Plays the AMs. Only at its heartbeats does an AM fetch containers, hear of lost ones, ask and finish.
//
// A heartbeat is played only for the asks that it can change, each of which keeps the time of its next such
// heartbeat. A container that runs one task needs none: its start and end are known when it is allocated.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "simulator/host/app_containers.hpp"

namespace capsched::sim {

class ApplicationMasters {
 public:
  /// Without `restarts`, an application fails when it loses its AM.
  ApplicationMasters(const RunParts& parts, bool restarts)
      : parts_(parts), containers_(parts), restarts_(restarts) {}

  /// The scheduler has accepted the application, or a new attempt of it.
  void begin_attempt(AppRun& app, Millis now);
  void adopt(AskRun& ask, ContainerId container, NodeId node, Millis now);
  void grant(const Allocation& allocation, Millis now);
  /// Its node has told of it.
  void release_exited(const Container& container, Millis now);
  /// Removes the applications whose AMs have exited. Otherwise play_due() does.
  void remove_exited(Millis now);
  /// The scheduler has taken these away. Returns their number, with that of the containers that go with an
  /// AM.
  std::int64_t lose(std::span<const RunningContainer> containers, bool preempted, Millis now);
  void kill(AppRun& app, Millis now);

  /// Of the next heartbeat that matters.
  [[nodiscard]] Millis next_time() const { return wakes_.empty() ? kForever : wakes_.top().first; }
  /// Ends the nodes' part of an instant, removes the applications whose AMs have exited, and plays the
  /// heartbeats of `now`. Returns whether there was any of that to do.
  bool play_due(Millis now) {
    first_unplayed_ = now + 1;
    if (exited_.empty() && next_time() != now) return false;
    play_heartbeats(now);
    return true;
  }

  /// Grows when a request is made, holds more containers than ever before, or has a container exit.
  [[nodiscard]] std::int64_t progress() const { return progress_; }

 private:
  using Wake = std::pair<Millis, std::uint32_t>;  ///< a time, and a position in the table

  [[nodiscard]] Millis next_heartbeat(const AskRun& ask, Millis earliest) const {
    return Heartbeats{kAmHeartbeatInterval, ask.heartbeat_phase}.from(std::max(earliest, first_unplayed_));
  }
  void wake(AskRun& ask, Millis earliest);
  void drop_void_wakes();

  void play_heartbeats(Millis now);
  void heartbeat(AppRun& app, Millis now);
  void catch_up(AskRun& ask, Millis now);
  void complete(AskRun& ask, Millis last_end);
  void plan_wake(AskRun& ask, Millis now);
  void finish_if_due(AppRun& app, Millis now);

  void hear_of(std::span<const Container> lost, bool preempted, Millis now);
  std::int64_t end_attempt(AppRun& app, bool preempted, Millis now);
  void forget_asks(AppRun& app, Millis now);
  void settle(AppRun& app, AppState state, Millis now);

  RunParts parts_;
  AppContainers containers_;
  bool restarts_;
  Millis first_unplayed_ = 0;  ///< AMs have had their heartbeats before this time
  /// The earliest on top, and then in the order of submission. An entry is void unless its ask has that time,
  /// and the top one never is.
  std::priority_queue<Wake, std::vector<Wake>, std::greater<>> wakes_;
  std::vector<AskRun*> looked_at_;  ///< in the heartbeat that is being played
  std::vector<AppRun*> exited_;  ///< finished, and their AMs' containers have been released in this instant
  std::int64_t progress_ = 0;
};

}  // namespace capsched::sim
