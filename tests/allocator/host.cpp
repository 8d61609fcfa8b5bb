#include "tests/allocator/host.hpp"

#include <gmock/gmock.h>

namespace capsched::test {

unsigned first_seed(unsigned seeds) { return 1 + seeds * static_cast<unsigned>(GTEST_FLAG_GET(random_seed)); }

Host::Host(int nodes, const std::vector<TestQueue>& queues, Calculator calculator, Millis patience)
    : allocator(
          must(Allocator::create({.resource_types = 3, .calculator = calculator, .patience = patience}))) {
  for (int node = 0; node < nodes; ++node) set_node(node, node_spec(node));
  set_queues(queues);
}

void Host::set_queues(const std::vector<TestQueue>& queues) {
  constexpr Amount kPlenty = 1'000'000;
  std::vector<QueueSpec> specs{{.path = "root"}};
  std::vector<QueueLimits> limits{{allocator.label_total(kNoLabel), units(kPlenty, kPlenty)}};
  for (const TestQueue& given : queues) {
    const std::size_t dot = given.path.rfind('.');
    queue_ids_[given.path] = id_at<QueueId>(specs.size());
    specs.push_back({"root." + given.path,
                     dot == std::string::npos ? kRootQueue : queue(given.path.substr(0, dot)), given.order,
                     given.minimum_user_limit_percent, given.user_limit_factor, given.user_weights,
                     given.priority});
    limits.push_back({.min = units(given.min),
                      .max = units(given.max, kPlenty),
                      .capability = given.capability,
                      .unlent = units(given.unlent)});
  }
  must(allocator.set_queues(specs));
  for (const LabelId label : {kNoLabel, LabelId{1}}) must(allocator.set_limits(label, limits));
}

NodeSpec Host::node_spec(int node) {
  return {.name = "n" + std::to_string(node),
          .rack = "/pod/spine" + std::to_string(node / 4) + "/rack" + std::to_string(node / 2),
          .capacity = units(8, 2)};
}

std::vector<RunningContainer> Host::set_node(int node, const NodeSpec& spec) {
  return must(allocator.set_node(id_at<NodeId>(node), spec));
}

std::vector<RunningContainer> Host::set_state(int node, NodeState state) {
  NodeSpec spec = node_spec(node);
  spec.state = state;
  return set_node(node, spec);
}

AppId Host::submit(const std::string& queue_path, const std::string& user, const AskSpec& ask) {
  const AppId app{++apps_};
  must(allocator.set_app(app, {queue(queue_path), user}));
  must(allocator.set_ask(app, {}, ask));
  return app;
}

ContainerId Host::adopt(AppId app, int node, const Resources& size) {
  return must(allocator.adopt({app, {}, id_at<NodeId>(node), size}));
}

void Host::load(const Placement& used) {
  const AppId app = submit("a", "load", {.size = units(1)});
  for (const auto& [node, amount] : used) adopt(app, node, units(amount));
}

void Host::settle(Millis now) {
  do {
    for (const Proposal& proposal : allocator.decide(now, 16)) must(allocator.confirm(proposal.id));
  } while (allocator.next_wake_up() == now);
  EXPECT_THAT(allocator.audit(), testing::IsEmpty());
}

void Host::finish(AppId app, int containers) {
  const std::vector<RunningContainer> running = must(allocator.containers(app));
  for (int at = 0; at < containers; ++at) must(allocator.release(running.at(at).id));
}

int Host::count(AppId app) const { return static_cast<int>(must(allocator.containers(app)).size()); }

Placement Host::placement(AppId app) const {
  Placement nodes;
  for (const RunningContainer& container : must(allocator.containers(app)))
    ++nodes[static_cast<int>(container.spec.node)];
  return nodes;
}

Wait Host::wait(AppId app) const { return must(allocator.waiting(app)).at(0); }

}  // namespace capsched::test
