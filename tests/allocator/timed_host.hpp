// A test host with a clock, whose containers end by themselves.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/allocator/preemption_host.hpp"

namespace capsched::test {

inline constexpr Millis kOneSecond = 1000;

/// A gang of containers that each fill a node.
AskSpec whole_nodes(std::int64_t count, TopologyMode mode = TopologyMode::kNone);

/// The starvation threshold is 5 seconds.
class TimedHost : public PreemptingHost {
 public:
  TimedHost(int nodes, const std::vector<TestQueue>& queues);

  /// Adds an application that always wants more containers, each for that many seconds.
  AppId stream(const std::string& queue, int seconds, const std::string& user = "stream", Amount size = 1);
  /// Books a container that ends in that many seconds.
  void adopt_for(int seconds, const ContainerSpec& container);
  /// Fills a node with containers of one unit, which end evenly over that many seconds.
  void stagger(AppId app, int node, int seconds);

  /// Second by second, it ends what is due, runs a round if one is due, and settles.
  void pass(int seconds);
  /// The same until `done`, for at most that long. Returns whether it is done.
  bool pass_until(int seconds, const auto& done) {
    for (; seconds > 0 && !done(); --seconds) pass(1);
    return done();
  }
  bool starts_within(int seconds, AppId app);
  bool holds_within(int seconds);
  /// Of the oldest hold.
  [[nodiscard]] Placement held() const;
  /// The units that are free on all nodes.
  [[nodiscard]] Amount idle() const;

  bool preempts = false;
  std::vector<Victim> kills;

 private:
  std::map<AppId, Millis> lifetimes_;
  std::map<ContainerId, Millis> ends_;
};

}  // namespace capsched::test
