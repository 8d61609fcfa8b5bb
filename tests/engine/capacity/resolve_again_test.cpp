#include <gtest/gtest.h>

#include <random>
#include <set>
#include <tuple>

#include "tests/support/trees.hpp"

namespace capsched {
namespace {

auto figures_in(const Resolution& resolution) {
  std::vector<Resources> amounts;
  for (const Partition& partition : resolution.partitions)
    amounts.insert(amounts.end(), {partition.min, partition.max, partition.am_limit});
  std::multiset<std::tuple<FindingKind, QueueId, LabelId, std::size_t>> findings;
  for (const Finding& found : resolution.findings)
    findings.emplace(found.kind, found.queue, found.label, found.resource);
  return std::pair(amounts, findings);
}

void follow_random_totals(const std::string& a, const std::string& b, const std::string& legacy) {
  const StartUp started =
      test::start({{"legacy-queue-mode.enabled", legacy},
                   {"resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"},
                   {"root.queues", "a,b"},
                   {"root.a.capacity", a},
                   {"root.b.capacity", b},
                   {"root.accessible-node-labels.gpu.capacity", "100"},
                   {"root.a.accessible-node-labels.gpu.capacity", a},
                   {"root.b.accessible-node-labels.gpu.capacity", b}});
  ASSERT_FALSE(has_errors(started.diagnostics)) << started.diagnostics.front();
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  std::uniform_int_distribution<Amount> amount(0, 12);
  LabelTotals cluster{{"", {8192, 8}}, {"gpu", {8192, 8}}};
  Resolution resolution = resolve(started.tree, cluster);
  for (int step = 0; step < 200; ++step) {
    cluster[random() % 2].total = {1024 * amount(random), amount(random)};
    resolve_again(started.tree, cluster, resolution);
    ASSERT_EQ(figures_in(resolution), figures_in(resolve(started.tree, cluster))) << a << ", step " << step;
  }
}

TEST(ResolveAgain, GivesWhatAFreshResolutionWould) {
  for (const char* legacy : {"true", "false"}) {
    follow_random_totals("30", "70", legacy);
    follow_random_totals("1w", "2w", legacy);
    follow_random_totals("[memory=4096,vcores=1]", "[memory=2048,vcores=5]", legacy);
  }
}

}  // namespace
}  // namespace capsched
