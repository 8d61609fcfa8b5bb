#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/plugin/manager.hpp"

namespace capsched::yarn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::vector<std::string> kSixInARack{"capsched.gang.min=6", "capsched.gang.mode=hard",
                                           "capsched.gang.tier=rack", "capsched.gang.timeout=5"};

TEST(PluginGang, HoldsIncrementsAndStartsThemTogetherInOneRack) {
  Manager manager;
  manager.say(running_app({request(4)}, kSixInARack));
  EXPECT_THAT(manager.decide(), IsEmpty());
  EXPECT_THAT(manager.why(), HasSubstr("asked for 4 of its 6"));
  manager.say(running_app({request(4), request(2, {1, 9})}, kSixInARack));
  ASSERT_EQ(manager.decide(false).size(), 1U);
  manager.now = 1'000;
  const std::vector<Slot> slots = manager.decide().at(0).slots;
  ASSERT_EQ(slots.size(), 6U);
  EXPECT_EQ(std::ranges::count(slots, 1U, &Slot::ask), 2);
  for (const Slot& slot : slots) EXPECT_EQ(index_of(slot.node) / 2, index_of(slots[0].node) / 2);
}

TEST(PluginGang, PastItsTimeOutItIsPlacedSingly) {
  Manager manager;
  manager.say(running_app({request(4)}, kSixInARack));
  EXPECT_THAT(manager.decide(), IsEmpty());
  ASSERT_EQ(manager.cluster.next_wake_up(), 5'000);
  manager.now = 5'000;
  EXPECT_EQ(manager.decide().size(), 4U);
  EXPECT_EQ(manager.report.gang_timeouts, 1);
  EXPECT_THAT(manager.report.warnings, ElementsAre(HasSubstr("asks for 4 of its 6")));
}

TEST(PluginGang, AWholeGangThatDoesNotFitNeverTimesOut) {
  Manager manager;
  manager.say(running_app({request(6, {1, 0}, 2048)}, kSixInARack));
  manager.now = 100'000;
  EXPECT_THAT(manager.decide(), IsEmpty());
  EXPECT_THAT(manager.why(), HasSubstr("6 containers at once in one Rack"));
}

TEST(PluginGang, AfterARestartItIsNotHeldAgainAndStaysInItsRack) {
  Manager manager;
  manager.say(running_app({request(1)}, kSixInARack));
  manager.cluster.adopt(Manager::kApp, {{1, 100}, NodeId{0}, {0, 0}, true, {1024, 1}});
  manager.cluster.adopt(Manager::kApp, {{1, 101}, NodeId{3}, {1, 5}, false, {1024, 1}});
  EXPECT_GE(manager.decide().at(0).slots.at(0).node, NodeId{2});
}

TEST(PluginGang, OnlyContainersThatFailAreReplacedTogether) {
  for (const bool retired : {false, true}) {
    Manager manager;
    manager.say(running_app({request(6)}, kSixInARack));
    ASSERT_EQ(manager.decide().size(), 1U);
    for (const std::int64_t number : {1, 2}) manager.cluster.release(Manager::kApp, {1, number}, retired);
    manager.say(running_app({request(2)}, kSixInARack));
    EXPECT_EQ(manager.decide().size(), retired ? 2U : 1U);
  }
}

TEST(PluginGang, OtherRequestsAreNotHeld) {
  Manager manager;
  manager.say(running_app({request(1, {1, 0}), request(1, {2, 0}), request(1, {2, 1}, 2048)},
                          {"capsched.gang.min=3", "capsched.gang.priority=2"}));
  EXPECT_EQ(manager.decide().size(), 2U);
  EXPECT_THAT(manager.report.warnings, ElementsAre(HasSubstr("outside its gang")));
}

TEST(PluginGang, WithASizeItsAmWaitsForAdmission) {
  Manager manager;
  for (const int min : {8, 7}) {
    LiveApp app = running_app({request(1, {0, 0})},
                              {"capsched.gang.min=" + std::to_string(min), "capsched.gang.size=memory:1025"});
    app.awaits_am = true;
    app.am_size = {1024, 1};
    manager.say(app, id_at<AppId>(static_cast<std::size_t>(min)));
  }
  const std::vector<Placement> placements = manager.decide();
  ASSERT_EQ(placements.size(), 1U);
  EXPECT_EQ(placements[0].app, AppId{7});
  EXPECT_THAT(manager.why(), HasSubstr("it is not admitted"));
}

TEST(PluginGang, TheEnvironmentWinsAndResourceNamesMayHaveSlashes) {
  const CapacityPlan plan(two_leaves({{"yarn.resource-types", "yarn.io/gpu"},
                                      {"yarn.scheduler.capacity.resource-calculator",
                                       "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"}}));
  const GangTerms terms =
      must(read_gang({{"capsched.gang.min=2", "capsched.gang.size=yarn.io/gpu:2/memory-mb:1500"},
                      {{"CAPSCHED_GANG_MIN", "4"}}},
                     plan))
          .value_or(GangTerms());
  EXPECT_EQ(terms.spec.min, 4);
  EXPECT_EQ(terms.size, (Resources{2048, 1, 2}));
}

TEST(PluginGang, ABadTermIsNamed) {
  const CapacityPlan plan(two_leaves());
  for (const std::string term : {"min=0", "min=2x", "min=3", "min", "mni=2", "size=4096", "size=disk:1",
                                 "size=", "size=memory:99999999999999999999", "mode=firm", "mode=hard",
                                 "tier=1", "tier=pod", "timeout=-1", "priority="}) {
    const auto gang = read_gang({{"capsched.gang.min=2", "capsched.gang." + term}}, plan);
    ASSERT_FALSE(gang) << term;
    EXPECT_THAT(gang.error().message, HasSubstr("capsched.gang." + term));
  }
  EXPECT_THAT(read_gang({{"capsched.gang.mode=soft"}}, plan).error().message,
              HasSubstr("needs capsched.gang.min"));
}

}  // namespace
}  // namespace capsched::yarn
