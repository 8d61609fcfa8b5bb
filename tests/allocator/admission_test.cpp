// Capability is a hard cap, and a gang is admitted only if its minimum can be promised.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

using testing::FieldsAre;

auto arithmetic(const Wait& wait) {
  return std::tuple(wait.cause, wait.queue, wait.resource, wait.needed, wait.used, wait.limit);
}

TEST(Capability, CapsASubtreeUnderEitherCalculator) {
  for (const Calculator calculator : {Calculator::kMemoryOnly, Calculator::kDominant}) {
    Host host(8, {{.path = "p", .min = 64, .capability = {{kVcores, 12}}}, {"p.a", 16}, {"p.b", 48}},
              calculator);
    const AppId a = host.submit("p.a", "ann", {.size = units(1), .count = 100});
    const AppId b = host.submit("p.b", "bob", {.size = units(1), .count = 100});
    host.settle();
    EXPECT_EQ(host.count(a), 3);
    EXPECT_EQ(host.count(b), 9);
    EXPECT_THAT(arithmetic(host.wait(a)),
                FieldsAre(WaitCause::kCapability, host.queue("p"), kVcores, 1, 12, 12));
  }
}

TEST(Capability, OfZeroDisablesUntilRaisedAndBlocksNobody) {
  Host host(8, {{"a", 32}, {"b", 32}}, Calculator::kMemoryOnly);
  const AppId app = host.submit("a", "ann", {.size = units(1), .count = 100});
  const AppId other = host.submit("b", "bob", {.size = units(1), .count = 60});
  host.set_queues({{.path = "a", .min = 32, .capability = {{kVcores, 0}}}, {"b", 32}});
  host.settle();
  EXPECT_EQ(host.count(app), 0);
  EXPECT_EQ(host.count(other), 60);
  host.set_queues({{.path = "a", .min = 32, .capability = {{kVcores, 3}}}, {"b", 32}});
  host.settle();
  EXPECT_EQ(host.count(app), 3);
}

TEST(Capability, WhenLoweredEvictsNothingAndSparesOtherResources) {
  Host host(8, {{"a", 64}});
  const AppId training = host.submit("a", "ann", {.size = units(1, 1), .count = 4});
  host.settle();
  host.set_queues({{.path = "a", .min = 64, .capability = {{kGpus, 0}}}});
  const AppId plain = host.submit("a", "ann", {.size = units(1), .count = 5});
  host.settle();
  EXPECT_EQ(host.count(training), 4);
  EXPECT_EQ(host.count(plain), 5);
}

class Admission : public testing::Test {
 protected:
  // Only its AM is asked for yet.
  AppId submit(std::int64_t count) {
    const AppId app = host.submit("a", "ann", {.size = units(1), .count = 1});
    set_minimum(app, count);
    return app;
  }
  void set_minimum(AppId app, std::int64_t count) {
    must(host.allocator.set_app(
        app,
        {.queue = host.queue("a"), .user = "ann", .minimum = {{units(1)}, {size, kNoLabel, count, true}}}));
  }
  bool admitted(AppId app) { return must(host.allocator.admitted(app)); }

  Resources size = units(1, 1);  // of a gang's containers
  Host host{8, {{.path = "a", .min = 64, .capability = {{kGpus, 8}}}}};
};

TEST_F(Admission, ReservesAtOnceAndARefusalBlocksNobody) {
  const AppId first = submit(6);
  const AppId refused = submit(3);
  const AppId later = submit(2);
  host.settle();
  EXPECT_TRUE(admitted(first));
  EXPECT_FALSE(admitted(refused));
  EXPECT_EQ(host.count(refused), 0);
  EXPECT_EQ(host.count(later), 1);
  EXPECT_THAT(arithmetic(host.wait(refused)),
              FieldsAre(WaitCause::kAdmissionCapability, host.queue("a"), kGpus, 3, 8, 8));
  set_minimum(first, 3);
  host.settle();
  EXPECT_EQ(host.count(refused), 1);
}

TEST_F(Admission, IgnoresWhatIsElastic) {
  const AppId first = submit(2);
  must(host.allocator.set_ask(first, {1}, {.size = units(1, 1), .count = 6, .gang = GangSpec{2}}));
  host.settle();
  EXPECT_EQ(host.count(first), 7);
  EXPECT_FALSE(admitted(submit(7)));
  EXPECT_TRUE(admitted(submit(6)));
}

TEST_F(Admission, CountsTheAmsOfOtherApplications) {
  host.set_queues({{"a", 4, 4}});
  const AppId plain{100};
  must(host.allocator.set_app(plain, {.queue = host.queue("a"), .user = "bob", .minimum = {{units(2)}}}));
  const AppId app = submit(2);
  EXPECT_TRUE(admitted(plain));
  EXPECT_THAT(arithmetic(host.wait(app)),
              FieldsAre(WaitCause::kAdmissionMaximum, host.queue("a"), kMemory, 3072, 2048, 4096));
  must(host.allocator.remove_app(plain));
  EXPECT_TRUE(admitted(app));
}

TEST_F(Admission, RefusesWhatItsUserCouldNeverHold) {
  host.set_queues({{.path = "a", .min = 4, .user_limit_factor = 1}});
  size = units(1);
  const AppId refused = submit(5);
  EXPECT_THAT(arithmetic(host.wait(refused)),
              FieldsAre(WaitCause::kAdmissionUserLimit, host.queue("a"), kMemory, 6144, 0, 4096));
  const AppId crossing = submit(4);
  must(host.allocator.set_ask(crossing, {1}, {.size = size, .count = 4, .gang = GangSpec{4}}));
  host.settle();
  EXPECT_EQ(host.count(crossing), 5);
}

TEST_F(Admission, OutlastsALowerCapAndARestore) {
  const AppId app = submit(8);
  ASSERT_TRUE(admitted(app));
  host.set_queues({{.path = "a", .min = 64, .capability = {{kGpus, 1}}}});
  host.allocator = must(Allocator::restore(host.allocator.snapshot()));
  EXPECT_TRUE(admitted(app));
  EXPECT_FALSE(admitted(submit(1)));
}

TEST_F(Admission, RefusesAnEndlessMinimum) {
  const AppId app = submit(kUnlimited);
  host.settle();
  EXPECT_EQ(host.wait(app).cause, WaitCause::kAdmissionMaximum);
}

TEST_F(Admission, NamesTheLargestMinimumsInItsWay) {
  const AppId small = submit(2);
  const AppId large = submit(5);
  EXPECT_THAT(host.wait(submit(3)).apps, testing::ElementsAre(large, small));
}

TEST_F(Admission, LetsAnOvertakenGangInBesideThoseBeforeIt) {
  const AppId first = submit(3);
  const AppId overtaken = submit(6);
  const AppId passing = submit(1);
  const AppId later = submit(4);
  host.settle();
  must(host.allocator.remove_app(passing));
  ASSERT_TRUE(admitted(later));
  ASSERT_FALSE(admitted(overtaken));
  set_minimum(first, 2);
  EXPECT_TRUE(admitted(overtaken));
  EXPECT_TRUE(admitted(submit(2))) << "it is promised only its AM";
}

/// Two racks of two nodes, and applications with an AM and a gang that must lie in one rack.
class RackGangs : public testing::Test {
 protected:
  AppId submit(std::int64_t count, Amount size = 8, const AskSpec& am = {.size = units(1), .count = 1}) {
    const AppId app = host.submit("a", "ann", {.size = units(size)});
    const GangSpec in_one_rack{count, TopologyMode::kHard, 1};
    must(host.allocator.set_app(app,
                                {.queue = host.queue("a"),
                                 .user = "ann",
                                 .minimum = {{am.size}, {units(size), kNoLabel, count, true, in_one_rack}}}));
    must(host.allocator.set_ask(app, kMasterKey, am));
    gangs[app] = {.size = units(size), .count = count, .gang = in_one_rack};
    return app;
  }
  bool gang_starts(AppId app) {
    must(host.allocator.set_ask(app, {}, gangs.at(app)));
    host.settle();
    return host.count(app) == 1 + gangs.at(app).count;
  }
  bool admitted(AppId app) { return must(host.allocator.admitted(app)); }

  Host host{4, {{"a", 32}}};
  std::map<AppId, AskSpec> gangs;
};

TEST_F(RackGangs, ThatFitNoRackAreRefusedAndPromisedNothing) {
  host.set_queues({{"a", 32, 32}});
  const Wait wait = host.wait(submit(3));
  EXPECT_THAT(arithmetic(wait), FieldsAre(WaitCause::kAdmissionNoDomain, host.queue("a"), kMemory, 3, 0, 2));
  EXPECT_THAT(wait.domain, testing::StartsWith("/pod/spine0/rack"));
  EXPECT_TRUE(gang_starts(submit(2)));
}

TEST_F(RackGangs, MustFitBesideTheirOwnAm) {
  for (const int node : {2, 3}) host.set_state(node, NodeState::kUnhealthy);
  const AppId app = submit(2);
  EXPECT_THAT(arithmetic(host.wait(app)),
              FieldsAre(WaitCause::kAdmissionNoDomain, host.queue("a"), kMemory, 2, 1, 1));
  host.set_state(2, NodeState::kRunning);
  EXPECT_TRUE(gang_starts(app));
}

TEST_F(RackGangs, LoseTheirPromiseWithTheirLastRack) {
  host.set_queues({{"a", 20, 20}});
  ASSERT_TRUE(admitted(submit(2)));
  const AppId next = submit(1);
  ASSERT_FALSE(admitted(next));
  for (const int node : {1, 3}) host.set_state(node, NodeState::kUnhealthy);
  EXPECT_TRUE(admitted(next));
}

TEST_F(RackGangs, DoNotDeadlockOnEachOthersAms) {
  host.load({{1, 1}});
  const AppId first = submit(2);
  const AppId second = submit(2);
  const AppId third = submit(2);
  host.settle();
  must(host.allocator.remove_app(AppId{1}));
  for (const AppId app : {first, second, third}) {
    EXPECT_TRUE(gang_starts(app));
    must(host.allocator.remove_app(app));
  }
}

TEST_F(RackGangs, KeepALaterAmWaitingUntilTheyHaveStarted) {
  const AppId first = submit(2, 6, {.size = units(8), .count = 1});
  host.settle();
  host.load({{1, 8}});
  const AppId second = submit(2, 1, {.size = units(3), .count = 1});
  host.settle();
  EXPECT_EQ(host.wait(second).cause, WaitCause::kAmInTheWay);
  EXPECT_THAT(host.wait(second).apps, testing::ElementsAre(first));
  must(host.allocator.set_ask(first, {1}, {.size = units(1), .count = 1}));
  // The AM has its turn, and is refused, before that container's.
  AppSpec lower = host.allocator.snapshot().apps.front().spec;
  lower.priority = -1;
  must(host.allocator.set_app(first, lower));
  host.settle();
  EXPECT_EQ(host.count(second), 1);
}

TEST_F(RackGangs, KeepToWhatTheirAmsInsistOn) {
  const NodeSpec node = Host::node_spec(3);
  const Preferences only{.nodes = {{node.name, 1}}, .racks = {{node.rack, {1, false}}}, .relax = false};
  const AppId app = submit(2, 8, {.size = units(1), .count = 1, .prefer = only});
  host.settle();
  EXPECT_EQ(host.placement(app), (Placement{{3, 1}}));
}

}  // namespace
}  // namespace capsched::test
