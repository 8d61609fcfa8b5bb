#include "simulator/statistics.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "plan/durations.hpp"
#include "simulator/host/event_queue.hpp"
#include "tests/support/trees.hpp"

namespace capsched::sim {

TEST(WaitHistogram, QuantilesAreRightToOnePartIn32) {
  std::mt19937_64 random(1);
  std::vector<Millis> waits;
  WaitHistogram all;
  WaitHistogram odd;
  for (int i = 0; i < 10'000; ++i) {
    waits.push_back(static_cast<Millis>(random() >> (3 + random() % 60)));
    (i % 2 == 0 ? all : odd).add(waits.back());
  }
  all.merge(odd);
  std::ranges::sort(waits);
  for (const int percent : {1, 5, 25, 50, 75, 95, 100}) {
    const Millis exact = waits[percent * 100 - 1];
    EXPECT_LE(std::abs(all.quantile(percent / 100.0) - exact), exact / 32) << percent;
  }
  EXPECT_EQ(all.longest(), waits.back());
  EXPECT_EQ(WaitHistogram().quantile(0.5), 0);
}

TEST(UsageMeter, SeesAPeakThatLastsNoTime) {
  const QueueTree tree = test::start({{"root.queues", "a"}, {"root.a.capacity", "100"}}).tree;
  const QueueId leaf = tree.find("root.a").value();
  const Amounts size({1024, 1}, 2);
  UsageMeter meter(tree, 1);
  for (const auto& [containers, at] : {std::pair(2, 0), {-1, 50}, {4, 50}, {-3, 50}, {2, 50}}) {
    for (int one = 0; one < std::abs(containers); ++one)
      containers > 0 ? meter.start(leaf, kNoLabel, size, at) : meter.end(leaf, kNoLabel, size, at);
  }
  const Usage usage = meter.summaries(100).front().front();
  EXPECT_EQ(usage.peak, (Resources{5120, 5}));
  EXPECT_EQ(usage.average, (Resources{3072, 3}));
  EXPECT_EQ(usage.current, (Resources{4096, 4}));
}

TEST(EventQueue, AgreesWithASortedSet) {
  std::mt19937_64 random(2);
  EventQueue events;
  std::map<ContainerId, Millis> times;
  std::multiset<Millis> sorted;
  const auto forget = [&](ContainerId id) { sorted.erase(sorted.find(times.extract(id).mapped())); };
  Millis now = 0;
  for (std::size_t step = 1; step <= 20'000; ++step) {
    const TimedEvent added{now + static_cast<Millis>(random() >> (24 + random() % 40)),
                           id_at<ContainerId>(step)};
    events.add(added);
    sorted.insert(times[added.container] = added.at);
    if (step % 8 == 0) now += static_cast<Millis>(random() >> (40 + random() % 24));
    while (step % 4 == 0 && events.next_time() <= now) {
      const TimedEvent due = events.take();
      ASSERT_EQ(times.at(due.container), *sorted.begin());
      ASSERT_EQ(due.at, *sorted.begin());
      forget(due.container);
    }
    ASSERT_EQ(events.next_time(), sorted.empty() ? kForever : *sorted.begin());
  }
}

TEST(Durations, ToAndFromWords) {
  EXPECT_EQ(*parse_duration("100s"), 100'000);
  EXPECT_EQ(*parse_duration("1.5m"), 90'000);
  EXPECT_EQ(*parse_duration("250 ms"), 250);
  EXPECT_EQ(*parse_duration("0"), 0);
  for (const char* wrong : {"100", "-1s", "soon", "", "1e30d", "infs", "nans", "3 weeks"}) {
    EXPECT_FALSE(parse_duration(wrong)) << wrong;
  }
  EXPECT_EQ(describe_duration(250), "250 ms");
  EXPECT_EQ(describe_duration(90'000), "90 s");
  EXPECT_EQ(describe_duration(9'000'000), "2.5 h");
}

}  // namespace capsched::sim
