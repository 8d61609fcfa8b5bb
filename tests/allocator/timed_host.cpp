#include "tests/allocator/timed_host.hpp"

namespace capsched::test {

AskSpec whole_nodes(std::int64_t count, TopologyMode mode) {
  return {.size = units(8), .count = count, .gang = GangSpec{count, mode, 1}};
}

TimedHost::TimedHost(int nodes, const std::vector<TestQueue>& queues)
    : PreemptingHost(nodes, queues, Calculator::kDominant, 5 * kOneSecond) {}

AppId TimedHost::stream(const std::string& queue, int seconds, const std::string& user, Amount size) {
  const AppId app = submit(queue, user, {.size = units(size), .count = 1'000'000});
  lifetimes_[app] = seconds * kOneSecond;
  return app;
}

void TimedHost::adopt_for(int seconds, const ContainerSpec& container) {
  ends_[must(allocator.adopt(container))] = now + seconds * kOneSecond;
}

void TimedHost::stagger(AppId app, int node, int seconds) {
  for (int at = 1; at <= 8; ++at) adopt_for(seconds * at / 8, {app, {}, id_at<NodeId>(node), units(1)});
}

void TimedHost::pass(int seconds) {
  for (; seconds > 0; --seconds) {
    now += kOneSecond;
    for (const RunningContainer& container : allocator.snapshot().containers) {
      const auto lifetime = lifetimes_.find(container.spec.app);
      if (lifetime != lifetimes_.end()) ends_.try_emplace(container.id, now - kOneSecond + lifetime->second);
      const auto end = ends_.find(container.id);
      if (end != ends_.end() && end->second <= now) must(allocator.release(container.id));
    }
    if (preempts && now % kInterval == 0) {
      const PreemptionRound result = must(allocator.preempt(now, settings));
      kills.insert(kills.end(), result.kills.begin(), result.kills.end());
    }
    settle(now);
  }
}

bool TimedHost::starts_within(int seconds, AppId app) {
  return pass_until(seconds, [&] { return count(app) > 0; });
}

bool TimedHost::holds_within(int seconds) {
  return pass_until(seconds, [&] { return !allocator.holds().empty(); });
}

Placement TimedHost::held() const {
  Placement nodes;
  const std::vector<GangHold> holds = allocator.holds();
  if (holds.empty()) return nodes;
  for (const NodeId node : holds.front().nodes) ++nodes[static_cast<int>(node)];
  return nodes;
}

Amount TimedHost::idle() const {
  return (allocator.label_total(kNoLabel) - allocator.queue_usage(kRootQueue, kNoLabel))[kVcores];
}

}  // namespace capsched::test
