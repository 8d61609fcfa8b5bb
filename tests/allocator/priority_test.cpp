// Priorities of queues and applications, and weights of users.
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

TEST(Priorities, GiveAQueueItsGuaranteeFirstAndThenAllThatIsSpare) {
  for (const auto& [nodes, of_high] : {std::pair(1, 8), std::pair(3, 16), std::pair(8, 48)}) {
    Host host(nodes, {{"low", 16}, {.path = "high", .min = 16, .priority = 1}});
    host.submit("low", "ann", {.size = units(1), .count = 100});
    const AppId high = host.submit("high", "bob", {.size = units(1), .count = 100});
    host.settle();
    EXPECT_EQ(host.count(high), of_high);
  }
}

TEST(Priorities, OrderApplicationsInAFifoLeafOnly) {
  for (const auto& [order, of_urgent] : {std::pair(AppOrder::kFifo, 8), std::pair(AppOrder::kFair, 4)}) {
    Host host(1, {{.path = "a", .min = 8, .order = order}});
    host.submit("a", "ann", {.size = units(1), .count = 100});
    const AppId urgent = host.submit("a", "ann", {.size = units(1), .count = 100});
    must(host.allocator.set_app(urgent, {.queue = host.queue("a"), .user = "ann", .priority = 5}));
    host.settle();
    EXPECT_EQ(host.count(urgent), of_urgent);
  }
}

TEST(SizeBasedWeights, FavourTheApplicationThatWantsMore) {
  Host host(8, {{.path = "a", .min = 64, .order = AppOrder::kFairBySize}});
  const AppId modest = host.submit("a", "ann", {.size = units(1), .count = 64});
  const AppId vast = host.submit("a", "ann", {.size = units(1), .count = 1 << 22});
  host.settle();
  EXPECT_EQ(host.count(modest), 22) << "they want 2^16 and 2^32 MB, so they share 16 to 32";
  EXPECT_EQ(host.count(vast), 42);
}

TEST(UserWeights, MultiplyTheLimit) {
  Host host(8, {{.path = "a", .min = 8, .user_limit_factor = 1, .user_weights = {{"ann", 2.5}, {"bob", 0}}}});
  const AppId ann = host.submit("a", "ann", {.size = units(1), .count = 100});
  const AppId bob = host.submit("a", "bob", {.size = units(1), .count = 100});
  const AppId cat = host.submit("a", "cat", {.size = units(1), .count = 100});
  host.settle();
  EXPECT_EQ(host.count(ann), 21);
  EXPECT_EQ(host.count(bob), 1);
  EXPECT_EQ(host.count(cat), 9);
  EXPECT_EQ(host.wait(ann).limit, 20 * 1024);
}

}  // namespace
}  // namespace capsched::test
