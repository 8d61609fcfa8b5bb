// A resource manager in miniature. It loads the configuration folder that it is given, prints what
// `capsched check` would, and submits 200 applications whose AMs would take 1,600 GiB.
#include <capsched/load.hpp>
#include <capsched/scheduler.hpp>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

using namespace capsched;

constexpr Amount kGiB = 1024;

// A failed call has changed nothing, so a real host would log it and carry on.
template <class T>
T must(Result<T> result) {
  if (result) return std::move(*result);
  const Diagnostic& error = result.error();
  std::cerr << error.code << ": " << error.message << ' ' << error.where.file << '\n';
  std::exit(EXIT_FAILURE);
}

// Returns the applications whose AMs start.
std::vector<AppId> launch_containers(Scheduler& scheduler, Millis now) {
  std::vector<AppId> started;
  for (const Allocation& allocation : scheduler.allocate(now)) {
    // Launch allocation.container on allocation.node here, and release() it when it ends.
    if (allocation.key == kMasterKey) started.push_back(allocation.app);
  }
  return started;
}

int main(int argc, char** argv) try {
  ClusterSpec cluster;
  for (int node = 0; node < 10; ++node)
    cluster.nodes.push_back({.name = "node" + std::to_string(node), .capacity = {256 * kGiB, 64}});

  const CapacityPlan plan = must(load_folder(argc > 1 ? argv[1] : "conf"));
  for (const Diagnostic& found : must(plan.check(cluster)))
    std::cout << found.code << ": " << found.message << '\n';
  Scheduler scheduler = must(Scheduler::create(plan, cluster));

  AppId last{};
  for (int app = 0; app < 200; ++app)
    last = must(scheduler.submit({.user = "alice", .queue = "batch", .am = Resources{8 * kGiB, 1}}));
  const std::vector<AppId> started = launch_containers(scheduler, 0);
  const QueueStatus batch = must(scheduler.queue("batch"));
  std::cout << started.size() << " AMs start: " << batch.am_used[kMemory] / kGiB << " GiB of a limit of "
            << batch.am_limit[kMemory] / kGiB << " GiB\n";
  for (const Reason& reason : must(scheduler.waiting(last)))
    std::cout << "The last application waits: " << reason.sentence() << '\n';
  if (started.empty()) return EXIT_FAILURE;

  const Resources size = must(scheduler.request(started[0], {.size = {1500, 1}, .count = 4}));
  std::cout << scheduler.allocate(1000).size() << " containers of " << size[kMemory] << " MB start\n";

  must(scheduler.finish(started[0]));
  std::cout << "One application finishes, and " << launch_containers(scheduler, 2000).size()
            << " AM starts\n";
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
