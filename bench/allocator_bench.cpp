// What a release and the allocations that it makes room for cost on a full cluster, through the public API.
#include <benchmark/benchmark.h>

#include <array>
#include <deque>
#include <stdexcept>
#include <string>

#include "capsched/allocator.hpp"

namespace capsched {
namespace {

constexpr Amount kNodeMemory = 131'072;
constexpr Amount kNodeVcores = 32;
constexpr Amount kRackSize = 40;
constexpr Amount kFanOut = 10;
constexpr Amount kNodesPerLeaf = 10;
constexpr int kAppsPerLeaf = 10;
constexpr int kUsersPerLeaf = 5;
constexpr std::int64_t kEndlessDemand = std::int64_t{1} << 40;
constexpr std::size_t kBatch = 256;

template <class T>
Result<T> checked(Result<T> result) {
  if (!result) throw std::logic_error(result.error().message);
  return result;
}

Resources room_of(Amount nodes) { return {nodes * kNodeMemory, nodes * kNodeVcores}; }

/// The queue is guaranteed `nodes` nodes, and may grow to the whole cluster.
QueueId add_queue(AllocatorSnapshot& scene, QueueId parent, Amount nodes) {
  const std::size_t index = scene.queues.size();
  scene.queues.push_back({.path = "q" + std::to_string(index), .parent = parent, .user_limit_factor = -1});
  scene.labels[0].limits.push_back({.min = room_of(nodes), .max = room_of(std::ssize(scene.nodes))});
  return id_at<QueueId>(index);
}

void add_apps(AllocatorSnapshot& scene, QueueId leaf) {
  const std::array<Resources, 4> sizes{{{2048, 1}, {4096, 1}, {8192, 2}, {16384, 4}}};
  for (int app = 0; app < kAppsPerLeaf; ++app) {
    const std::size_t index = scene.apps.size();
    scene.apps.push_back(
        {.id = id_at<AppId>(index),
         .spec = {.queue = leaf, .user = "user" + std::to_string(app % kUsersPerLeaf)},
         .asks = {{.spec = {.size = sizes[index % sizes.size()], .count = kEndlessDemand}}}});
  }
}

/// Equal leaves, two levels below the root, whose applications never have enough.
AllocatorSnapshot busy_cluster(Amount nodes) {
  AllocatorSnapshot scene{.settings = {.calculator = Calculator::kDominant}, .labels = {{.id = kNoLabel}}};
  for (Amount i = 0; i < nodes; ++i) {
    const std::string rack = "/rack" + std::to_string(i / kRackSize);
    scene.nodes.push_back(
        {id_at<NodeId>(i), {.name = std::to_string(i), .rack = rack, .capacity = room_of(1)}});
  }
  add_queue(scene, kRootQueue, nodes);
  for (Amount team = 0; team < nodes / (kFanOut * kNodesPerLeaf); ++team) {
    const QueueId parent = add_queue(scene, kRootQueue, kFanOut * kNodesPerLeaf);
    for (Amount leaf = 0; leaf < kFanOut; ++leaf) add_apps(scene, add_queue(scene, parent, kNodesPerLeaf));
  }
  return scene;
}

/// Confirms proposals until nothing more fits, and returns how many containers started.
std::size_t fill(Allocator& allocator, std::deque<ContainerId>& running) {
  const std::size_t before = running.size();
  std::span<const Proposal> proposals;
  do {
    proposals = allocator.decide(0, kBatch);
    for (const Proposal& proposal : proposals) {
      running.push_back(proposal.containers.front().id);
      static_cast<void>(checked(allocator.confirm(proposal.id)));
    }
  } while (proposals.size() == kBatch);
  return running.size() - before;
}

void release_and_allocate(benchmark::State& state) {
  auto allocator = checked(Allocator::restore(busy_cluster(state.range(0))));
  std::deque<ContainerId> running;
  if (fill(*allocator, running) == 0) throw std::logic_error("nothing was placed");
  std::size_t allocations = 0;
  for ([[maybe_unused]] auto iteration : state) {
    static_cast<void>(checked(allocator->release(running.front())));
    running.pop_front();
    allocations += fill(*allocator, running);
  }
  state.counters["allocations"] = {static_cast<double>(allocations), benchmark::Counter::kIsRate};
  if (const auto faults = allocator->audit(); !faults.empty()) throw std::logic_error(faults.front());
}

BENCHMARK(release_and_allocate)->ArgName("nodes")->Arg(100)->Arg(1'000)->Arg(10'000);

}  // namespace
}  // namespace capsched
