// The idle nodes of a non-exclusive label serve asks that have no label.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

constexpr LabelId kLender{1};

// n0 has no label; n1 and n2 have the lender's.
Host lending_host(const std::vector<TestQueue>& queues) {
  Host host(1, queues);
  for (const int node : {1, 2}) {
    NodeSpec spec = Host::node_spec(node);
    spec.label = kLender;
    host.set_node(node, spec);
  }
  must(host.allocator.set_exclusive(kLender, false));
  return host;
}

TEST(Borrowing, BeginsOnceTheOwnLabelIsFullAndCountsOnTheLender) {
  Host host = lending_host({{"a", 4}});
  const AppId app = host.submit("a", "u", {.size = units(1), .count = 10});
  host.settle();
  EXPECT_EQ(host.placement(app), (Placement{{0, 8}, {1, 1}, {2, 1}}));
  EXPECT_EQ(host.allocator.queue_usage(host.queue("a"), kLender), units(2));
}

TEST(Borrowing, ComesAfterTheAsksThatNameTheLabel) {
  Host host = lending_host({{"a", 4}, {"b", 4}});
  const AppId plain = host.submit("a", "u", {.size = units(1), .count = 100});
  const AppId labelled = host.submit("b", "u", {.size = units(1), .label = kLender, .count = 13});
  host.settle();
  EXPECT_EQ(host.count(labelled), 13);
  EXPECT_EQ(host.count(plain), 8 + 3);
}

TEST(Borrowing, IgnoresTheMaxAndTheUserLimitFactor) {
  Host host = lending_host({{"a", 2, 4, 1}});
  const AppId app = host.submit("a", "u", {.size = units(1), .count = 100});
  host.settle();
  EXPECT_EQ(host.placement(app), (Placement{{0, 3}, {1, 8}, {2, 8}}));
}

TEST(Borrowing, StopsAtACapability) {
  Host host = lending_host({{.path = "a", .min = 4, .capability = {{kVcores, 3}}}});
  const AppId app = host.submit("a", "u", {.size = units(1), .count = 100});
  host.settle();
  EXPECT_EQ(host.count(app), 3 + 3);
  EXPECT_EQ(host.wait(app).cause, WaitCause::kCapability);
  EXPECT_EQ(host.wait(app).label, kLender);
}

TEST(Borrowing, KeepsAUsersShareForAnotherActiveUser) {
  Host host = lending_host({{"a", 8, 1000, -1, 50}});
  host.submit("a", "stuck", {.size = units(9), .count = 1});
  const AppId app = host.submit("a", "u", {.size = units(1), .count = 100});
  host.settle();
  const Wait wait = host.wait(app);
  EXPECT_EQ(wait.cause, WaitCause::kBorrowingUserLimit);
  EXPECT_EQ(std::tuple(wait.label, wait.used, wait.limit), std::tuple(kLender, 5 * 1024, 4 * 1024));
}

TEST(Borrowing, IsNotForAmsOrGangs) {
  Host host = lending_host({{"a", 4}});
  host.load({{0, 8}});
  const AppId am = host.submit("a", "u", {.size = units(1)});
  must(host.allocator.set_ask(am, kMasterKey, {.size = units(1), .count = 1}));
  const AppId gang = host.submit("a", "u", {.size = units(1), .count = 2, .gang = GangSpec{2}});
  host.settle();
  EXPECT_EQ(host.count(am) + host.count(gang), 0);
}

TEST(Borrowing, EndsWithoutEvictionWhenTheLabelTurnsExclusive) {
  Host host = lending_host({{"a", 4}});
  const AppId app = host.submit("a", "u", {.size = units(8), .count = 2});
  host.settle();
  must(host.allocator.set_exclusive(kLender, true));
  must(host.allocator.set_ask(app, {}, {.size = units(8), .count = 1}));
  host.settle();
  EXPECT_EQ(host.count(app), 2);
}

TEST(Borrowing, NeedsALabelInRange) {
  Host host(1, {});
  EXPECT_EQ(host.allocator.set_exclusive(kNoLabel, false).error().message,
            "only a label can be non-exclusive");
  EXPECT_FALSE(host.allocator.set_exclusive(LabelId{10'000}, false));
}

}  // namespace
}  // namespace capsched::test
