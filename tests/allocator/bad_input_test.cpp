// Bad calls are refused and change nothing; extreme ones work.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

constexpr Amount kHuge = AllocatorSettings::kMaxAmount;

class BadCalls : public testing::Test {
 protected:
  template <class T>
  void expect_refused(const Result<T>& result, const std::string& cause) {
    ASSERT_FALSE(result) << cause;
    EXPECT_EQ(result.error().code, "INVALID_CALL");
    EXPECT_THAT(result.error().message, testing::HasSubstr(cause));
  }

  void TearDown() override {
    host.settle();
    EXPECT_EQ(host.placement(app), (Placement{{0, 2}, {1, 1}}));
    EXPECT_EQ(allocator.label_total(kNoLabel), units(16, 4));
  }

  Host host{2, {{"a", 16}}};
  Allocator& allocator = host.allocator;
  AppId app = host.submit("a", "ann", {.size = units(1), .count = 3});
};

TEST_F(BadCalls, Settings) {
  expect_refused(Allocator::create({.resource_types = 65}), "65 resource types");
  expect_refused(Allocator::create({.minimum_allocation = {-1, 1}}), "the minimum allocation has -1");
}

TEST_F(BadCalls, CapsWeightsMinimumsAndSubgroups) {
  using Limits = std::vector<QueueLimits>;
  expect_refused(allocator.set_limits(kNoLabel, Limits{{}, {.capability = {{3, 1}}}}),
                 "root.a caps resource 3");
  expect_refused(allocator.set_limits(kNoLabel, Limits{{}, {.capability = {{kVcores, -1}}}}), "at -1");
  expect_refused(
      allocator.set_queues(std::vector<QueueSpec>{{.path = "root", .user_weights = {{"ann", -1}}}}),
      "user ann has a weight of -1");
  expect_refused(allocator.set_app(app, {.queue = host.queue("a"), .minimum = {{units(1), kNoLabel, -1}}}),
                 "a count of -1");
  expect_refused(allocator.set_ask(app, {}, {.size = units(1), .gang = GangSpec{.subgroup_size = 2}}),
                 "a subgroup needs a tier");
  expect_refused(allocator.admitted(AppId{99}), "no application 99");
}

TEST_F(BadCalls, Queues) {
  using Table = std::vector<QueueSpec>;
  expect_refused(allocator.set_queues({}), "no root");
  expect_refused(allocator.set_queues(Table{{"root"}, {"root.a"}, {"root.a"}}), "root.a is listed twice");
  expect_refused(allocator.set_queues(Table{{"root"}, {"root.a", QueueId{1}}}), "after its parent");
  expect_refused(allocator.set_queues(Table{{"root"}, {"root.b"}}), "root.a has applications");
  expect_refused(allocator.set_queues(Table{{"root"}, {"root.a"}, {"root.a.b", QueueId{1}}}),
                 "must stay a leaf");
  expect_refused(allocator.set_limits(kNoLabel, std::vector<QueueLimits>(3)), "limits for 3 queues");
}

TEST_F(BadCalls, Nodes) {
  expect_refused(allocator.set_node(NodeId{4'000'000'000}, {}), "past the limit");
  expect_refused(allocator.set_node(NodeId{0}, {.name = "x", .capacity = {1, -1}}), "node x has -1");
  expect_refused(allocator.set_node(NodeId{0}, {.capacity = {1, 1, 1, 1}}), "only 3 types");
  expect_refused(allocator.set_node(NodeId{2}, {.capacity = {kHuge, 1}}), "the cluster has more than");
  expect_refused(allocator.remove_node(NodeId{2}), "no node 2");
}

TEST_F(BadCalls, ApplicationsAndAsks) {
  expect_refused(allocator.set_app(app, {kRootQueue}), "root is not a leaf");
  expect_refused(allocator.set_app(app, {QueueId{9}}), "no queue 9");
  expect_refused(allocator.remove_app(AppId{9}), "no application 9");
  expect_refused(allocator.waiting(AppId{9}), "no application 9");
  expect_refused(allocator.set_ask(app, {}, {.size = units(1), .count = -1}), "count is -1");
  expect_refused(allocator.set_ask(app, {}, {.size = units(0), .count = 1}), "needs nothing");
  expect_refused(allocator.set_ask(app, {}, {.size = {kUnlimited, 1}}), "the range is");
  expect_refused(allocator.set_ask(app, {}, {.size = units(1), .gang = GangSpec{1, TopologyMode::kHard}}),
                 "needs a tier");
}

TEST_F(BadCalls, ContainersAndProposals) {
  const Proposal proposal = allocator.decide(0, 1).front();
  expect_refused(allocator.release(proposal.containers[0].id), "not running");
  must(allocator.confirm(proposal.id));
  expect_refused(allocator.confirm(proposal.id), "settled");
  expect_refused(allocator.reject(ProposalId{}), "unknown");
  expect_refused(allocator.adopt({app, {}, NodeId{0}, {kHuge, 1}}), "would use more than");
  const ContainerId ended = host.adopt(app, 1, units(1));
  must(allocator.release(ended));
  host.settle();
  expect_refused(allocator.release(ended), "not running");
}

TEST_F(BadCalls, Snapshots) {
  host.settle();
  AllocatorSnapshot snapshot = allocator.snapshot();
  snapshot.nodes.pop_back();
  expect_refused(Allocator::restore(snapshot), "no node 1");
  snapshot.containers.push_back(snapshot.containers.front());
  expect_refused(Allocator::restore(snapshot), "repeated");
}

// One node and one queue with no limits.
Allocator open_cluster(const AllocatorSettings& settings, const Resources& capacity, const AskSpec& ask) {
  Allocator allocator = must(Allocator::create(settings));
  must(allocator.set_queues(std::vector<QueueSpec>{{.path = "root", .user_limit_factor = 1e30F}}));
  must(allocator.set_limits(
      kNoLabel,
      std::vector<QueueLimits>{{capacity, Resources::filled(settings.resource_types, kUnlimited)}}));
  must(allocator.set_node(NodeId{0}, {.capacity = capacity}));
  must(allocator.set_app(AppId{1}, {kRootQueue, "ann"}));
  must(allocator.set_ask(AppId{1}, {}, ask));
  return allocator;
}

TEST(Extremes, TheLastOfSixtyFourHugeResourcesBinds) {
  Resources size = Resources::filled(64, kHuge / 8);
  size.set(63, kHuge / 4);
  Allocator allocator = open_cluster({64, Calculator::kDominant}, Resources::filled(64, kHuge),
                                     {.size = size, .count = kUnlimited});
  EXPECT_EQ(allocator.decide(0, 100).size(), 4);
  EXPECT_EQ(must(allocator.waiting(AppId{1})).at(0).resource, 63);
  EXPECT_THAT(allocator.audit(), testing::IsEmpty());
}

TEST(Extremes, AResourceThatIsNotCountedCannotOverflow) {
  Allocator allocator = open_cluster({}, {65536, 1}, {.size = {1024, kHuge / 2}, .count = 64});
  EXPECT_EQ(allocator.decide(0, 100).size(), 2);
  EXPECT_EQ(allocator.node_usage(NodeId{0})[kVcores], kHuge);
}

TEST(Extremes, AGangLargerThanTheContainerTableWaits) {
  Allocator allocator = open_cluster(
      {}, {kHuge, 1}, {.size = {1024, 1}, .count = 1'000'000'000, .gang = GangSpec{1'000'000'000}});
  EXPECT_TRUE(allocator.decide(0, 100).empty());
  EXPECT_EQ(must(allocator.waiting(AppId{1})).at(0).cause, WaitCause::kContainerLimit);
}

}  // namespace
}  // namespace capsched::test
