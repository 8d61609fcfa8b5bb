// A small host for scenario tests. A unit is 1024 MB and 1 vcore.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "capsched/allocator.hpp"

namespace capsched::test {

inline constexpr std::size_t kGpus = 2;

inline Resources units(Amount count, Amount gpus = 0) { return {1024 * count, count, gpus}; }

/// The value of a call that has to succeed.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::logic_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Of a test that plays that many seeds. `--gtest_random_seed=N` moves on to the Nth further set.
unsigned first_seed(unsigned seeds);

struct TestQueue {
  std::string path;  ///< below the root, parents first
  Amount min = 0;    ///< in units, on each label
  Amount max = 1'000'000;
  float user_limit_factor = -1;
  float minimum_user_limit_percent = 100;
  AppOrder order = AppOrder::kFifo;
  std::map<std::string, float> user_weights;
  std::int32_t priority = 0;
  std::vector<ResourceCap> capability;
  Amount unlent = 0;  ///< in units
};

/// Containers by the number of their node.
using Placement = std::map<int, int>;

/// Starts with `nodes` nodes of 8 units and 2 GPUs, named n0, n1 and so on: two to a rack, two racks to a
/// spine, all in one pod.
class Host {
 public:
  Host(int nodes, const std::vector<TestQueue>& queues, Calculator calculator = Calculator::kDominant,
       Millis patience = 0);

  void set_queues(const std::vector<TestQueue>& queues);
  [[nodiscard]] QueueId queue(const std::string& path) const { return queue_ids_.at(path); }
  static NodeSpec node_spec(int node);
  std::vector<RunningContainer> set_node(int node, const NodeSpec& spec);
  std::vector<RunningContainer> set_state(int node, NodeState state);

  /// Adds an application with one ask.
  AppId submit(const std::string& queue, const std::string& user, const AskSpec& ask);
  ContainerId adopt(AppId app, int node, const Resources& size);
  /// Takes up that many units on each of those nodes, for an application of its own in queue "a".
  void load(const Placement& used);
  /// Confirms all that is proposed, and audits the state.
  void settle(Millis now = 0);
  void finish(AppId app, int containers);

  [[nodiscard]] int count(AppId app) const;
  [[nodiscard]] Placement placement(AppId app) const;
  /// Why the application's first ask waits.
  [[nodiscard]] Wait wait(AppId app) const;

  Allocator allocator;

 private:
  std::map<std::string, QueueId> queue_ids_;
  std::uint64_t apps_ = 0;
};

}  // namespace capsched::test
