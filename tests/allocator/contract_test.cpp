// What the allocator promises its host: proposals, back-off, adoption, moves and snapshots.
#include <gmock/gmock.h>

#include <random>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

TEST(HostContract, DecideKeepsToItsBoundAndSaysWhetherThereIsMore) {
  Host host(1, {{"a", 8}});
  host.submit("a", "ann", {.size = units(1), .count = 5});
  EXPECT_EQ(host.allocator.decide(7, 3).size(), 3);
  EXPECT_EQ(host.allocator.next_wake_up(), 7);
  EXPECT_EQ(host.allocator.decide(7, 3).size(), 2);
  EXPECT_EQ(host.allocator.next_wake_up(), std::nullopt);
}

TEST(HostContract, AResentCountIncludesUnsettledProposals) {
  Host host(1, {{"a", 8}});
  const AskSpec ask{.size = units(1), .count = 2};
  const AppId app = host.submit("a", "ann", ask);
  EXPECT_EQ(host.allocator.decide(0, 10).size(), 2);
  must(host.allocator.set_ask(app, {}, ask));
  EXPECT_TRUE(host.allocator.decide(0, 10).empty());
}

TEST(HostContract, TheCountFallsWithEachConfirmedProposal) {
  Host host(1, {{"a", 8}});
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 3});
  std::vector<std::pair<bool, std::int64_t>> seen;
  for (const Proposal& proposal : host.allocator.decide(0, 10)) {
    must(host.allocator.confirm(proposal.id));
    seen.emplace_back(proposal.ask_wants_more, host.allocator.count_of(app, {}));
  }
  EXPECT_THAT(seen, ::testing::ElementsAre(std::pair(true, 2), std::pair(true, 1), std::pair(false, 0)));
  EXPECT_EQ(host.allocator.count_of(app, {.request = 9}), 0);
  EXPECT_EQ(host.allocator.count_of(AppId{99}, {}), 0);
}

TEST(HostContract, AnyContainerMayBeExpectedToEnd) {
  Host host(1, {{"a", 8}});
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 20});
  host.allocator.expect_release(ContainerId{1});
  host.settle();
  const std::vector<RunningContainer> running = must(host.allocator.containers(app));
  ASSERT_EQ(running.size(), 8);
  const ContainerId next = running[1].id;
  // One that runs, the same once it has gone, none, and one that was never issued.
  std::size_t released = 0;
  for (const ContainerId expected : {next, next, ContainerId{}, ContainerId{~std::uint64_t{0}}}) {
    host.allocator.expect_release(expected);
    must(host.allocator.release(running[released++].id));
    host.settle();
    EXPECT_EQ(host.count(app), 8);
  }
  EXPECT_EQ(host.allocator.count_of(app, {}), 8);
}

TEST(HostContract, ARejectedAskBacksOffForLongerEachTime) {
  Host host(1, {{"a", 8}});
  const AskSpec ask{.size = units(1), .count = 1};
  const AppId app = host.submit("a", "ann", ask);
  Millis now = 0;
  for (const Millis retry : {10, 30, 70}) {
    must(host.allocator.reject(host.allocator.decide(now, 1).front().id));
    must(host.allocator.set_ask(app, {}, ask));
    EXPECT_TRUE(host.allocator.decide(retry - 1, 1).empty());
    EXPECT_EQ(host.allocator.next_wake_up(), retry);
    EXPECT_EQ(host.wait(app).cause, WaitCause::kBackingOff);
    now = retry;
  }
  host.settle(now);
  EXPECT_EQ(host.count(app), 1);
}

TEST(HostContract, AdoptionAndMovesMayPassALimit) {
  Host host(1, {{"a", 4}, {"b", 2, 2}});
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 1});
  host.adopt(app, 0, units(12));
  must(host.allocator.set_app(app, {host.queue("b"), "ann"}));
  host.settle();
  EXPECT_EQ(host.allocator.queue_usage(host.queue("a"), kNoLabel), units(0));
  EXPECT_EQ(host.allocator.queue_usage(host.queue("b"), kNoLabel), units(12));
  EXPECT_EQ(host.allocator.node_usage(NodeId{0}), units(12));
}

TEST(HostContract, ApplicationsFollowTheirQueuesPathIntoANewTable) {
  Host host(1, {{"a", 4, 4}});
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 10});
  host.settle();
  host.set_queues({{"new", 2}, {"a", 6, 6}});
  host.settle();
  EXPECT_EQ(host.count(app), 6);
  EXPECT_EQ(host.allocator.queue_usage(QueueId{2}, kNoLabel), units(6));
}

TEST(HostContract, AppendedQueuesLeaveRunningWorkAsItIs) {
  std::vector<TestQueue> queues{{"a", 4, 4}};
  Host host(4, queues);
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 10});
  for (int added = 0; added < 9; ++added) {
    host.settle();
    queues.push_back({.path = "q" + std::to_string(added), .min = 2, .max = 2, .priority = added});
    host.set_queues(queues);
    const AppId late = host.submit(queues.back().path, "bob", {.size = units(1), .count = 10});
    host.settle();
    EXPECT_EQ(host.count(late), 2);
  }
  EXPECT_EQ(host.count(app), 4);
  EXPECT_EQ(host.allocator.audit(), std::vector<std::string>());
}

TEST(HostContract, ARemovedApplicationLeavesNothingBehind) {
  Host host(1, {{"a", 8}});
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 3});
  const std::span<const Proposal> proposals = host.allocator.decide(0, 10);
  must(host.allocator.confirm(proposals[0].id));
  must(host.allocator.reject(proposals[1].id));
  EXPECT_EQ(must(host.allocator.remove_app(app)).size(), 1);
  EXPECT_FALSE(host.allocator.confirm(proposals[2].id));
  host.settle();
  EXPECT_EQ(host.allocator.next_wake_up(), std::nullopt);
  EXPECT_EQ(host.allocator.node_usage(NodeId{0}), units(0));
  EXPECT_TRUE(host.allocator.snapshot().apps.empty());
}

TEST(HostContract, ASnapshotKeepsIdsAndLeavesOutUnsettledProposals) {
  Host host(1, {{"a", 8}});
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 2});
  const std::span<const Proposal> proposals = host.allocator.decide(0, 10);
  const ContainerId confirmed = proposals[0].containers[0].id;
  const ContainerId unsettled = proposals[1].containers[0].id;
  must(host.allocator.confirm(proposals[0].id));
  host.allocator = must(Allocator::restore(host.allocator.snapshot()));
  EXPECT_EQ(host.count(app), 1);
  host.settle();
  EXPECT_EQ(host.count(app), 2);
  EXPECT_TRUE(host.allocator.release(confirmed));
  EXPECT_FALSE(host.allocator.release(unsettled));
}

TEST(HostContract, AHostThatRejectsAndRebuildsStillRunsEverythingOnce) {
  Host host(8, {{"a", 16}, {"b", 48}});
  const AppId a = host.submit("a", "ann", {.size = units(1), .count = 1000});
  const AppId b =
      host.submit("b", "bob", {.size = units(2), .count = 600, .gang = GangSpec{4, TopologyMode::kSoft}});
  std::mt19937 random(1);
  std::multimap<Millis, ContainerId> ends;
  std::map<AppId, std::size_t> started;
  int rejected = 0;
  for (Millis now = 0; now < 10'000; now += 10) {
    if (now == 1000) {
      ASSERT_FALSE(ends.empty());
      host.allocator = must(Allocator::restore(host.allocator.snapshot()));
    }
    for (; !ends.empty() && ends.begin()->first <= now; ends.erase(ends.begin()))
      must(host.allocator.release(ends.begin()->second));
    for (const Proposal& proposal : host.allocator.decide(now, 256)) {
      if (random() % 20 == 0) {
        must(host.allocator.reject(proposal.id));
        ++rejected;
        continue;
      }
      must(host.allocator.confirm(proposal.id));
      started[proposal.app] += proposal.containers.size();
      for (const ProposedContainer& container : proposal.containers)
        ends.emplace(now + 50 + random() % 100, container.id);
    }
    ASSERT_THAT(host.allocator.audit(), testing::IsEmpty());
  }
  EXPECT_GT(rejected, 40);
  EXPECT_EQ(started[a], 1000);
  EXPECT_EQ(started[b], 600);
  EXPECT_EQ(host.allocator.queue_usage(kRootQueue, kNoLabel), units(0));
}

}  // namespace
}  // namespace capsched::test
