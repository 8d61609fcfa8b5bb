#include "sim/statistics.hpp"

#include <gmock/gmock.h>

#include <random>

#include "sim/agenda.hpp"
#include "sim/durations.hpp"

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

TEST(Agenda, SkipsTheEndsOfLostContainers) {
  for (const std::size_t lost : {2, 90}) {
    Agenda agenda;
    for (Millis at = 100; at > 0; --at) agenda.add({at, id_at<ContainerId>(at)});
    std::vector<ContainerId> ids{id_at<ContainerId>(100)};
    while (ids.size() < lost) ids.push_back(id_at<ContainerId>(ids.size()));
    agenda.cancel(ids);
    EXPECT_EQ(agenda.next_time(), lost);
    std::size_t kept = 0;
    while (agenda.take_due(99)) ++kept;
    EXPECT_EQ(kept, 100 - lost);
    EXPECT_EQ(agenda.next_time(), std::nullopt);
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
