// A seeded day on a small cluster, played on the stock model.
#pragma once

#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "capsched/allocator.hpp"

namespace capsched::test {

class RandomDay {
 public:
  /// An `eager` host asks for one decision at a time, in every millisecond, and first makes the model forget
  /// its last walks. Any other asks only when next_wake_up() or its own news says so.
  RandomDay(unsigned seed, bool eager);

  /// Returns a line for each container that starts or is preempted. Each fault is a failure of the test.
  std::vector<std::string> play();
  [[nodiscard]] const std::set<WaitCause>& causes() const { return causes_; }
  [[nodiscard]] const Allocator& allocator() const { return allocator_; }

 private:
  int below(int bound) { return static_cast<int>(random_() % bound); }
  bool chance(int percent) { return below(100) < percent; }

  AllocatorSettings draw_settings();
  void draw_pace();
  void draw_preemption();
  void set_queues();
  void set_limits();
  void set_node(int node, NodeState state);
  void set_app(AppId app);
  void set_ask(AppId app);
  void make_news();

  void decide();
  void note_kill(const RunningContainer& container);
  void check();

  std::mt19937 random_;
  bool eager_;
  Allocator allocator_;
  PreemptionSettings preemption_;
  bool lends_ = false;
  std::vector<AppId> apps_;
  std::multimap<Millis, ContainerId> ends_;
  std::uint64_t apps_made_ = 0;
  Millis now_ = 0;
  std::vector<std::string> decisions_;
  std::set<WaitCause> causes_;
};

}  // namespace capsched::test
