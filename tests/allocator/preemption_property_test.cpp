#include <gmock/gmock.h>

#include <array>
#include <random>

#include "tests/allocator/preemption_host.hpp"

namespace capsched::test {
namespace {

/// Random applications come, shrink and go on nodes that fail and return, with every round checked.
class PreemptionWorld {
 public:
  explicit PreemptionWorld(unsigned seed)
      : random_(seed),
        queues_{{"p", 24, pick(2) == 0 ? 32 : 1000},
                {"p.a", 8},
                {"p.b", 16},
                {"c", 24},
                {"d", 12, 1000, 2, 50},
                {"e", 0}},
        host_(8, queues_, pick(2) == 0 ? Calculator::kDominant : Calculator::kMemoryOnly) {
    host_.settings.wait_before_kill = Millis{3000} * pick(3);
    host_.settings.share_per_round = pick(2) == 0 ? 0.1F : 1;
    host_.settings.dead_zone = pick(2) == 0 ? 0.1F : 0;
  }

  /// Returns how many containers were killed.
  std::size_t play() {
    for (int step = 0; step < 60; ++step) {
      change_something();
      if (pick(4) > 0) host_.settle(host_.now);
      checked_round();
    }
    int rounds = 0;
    while (checked_round() && rounds < 300) ++rounds;
    EXPECT_LT(rounds, 300) << "it does not converge";
    for (int more = 0; more < 5; ++more) EXPECT_FALSE(checked_round()) << "it starts again";
    return kills_;
  }

 private:
  int pick(int below) { return static_cast<int>(random_() % below); }

  void submit() {
    constexpr std::array kLeaves{"p.a", "p.b", "c", "d", "e"};
    AskSpec ask{.size = units(1 << pick(4))};
    ask.count = 1 + pick(24);
    if (pick(3) == 0) {
      ask.count = 1 + pick(6);
      ask.gang =
          GangSpec{1 + pick(static_cast<int>(ask.count)), static_cast<TopologyMode>(pick(3)), 1 + pick(2)};
    }
    host_.run(kLeaves.at(pick(kLeaves.size())), ask);
  }

  void change_node() {
    constexpr std::array kStates{NodeState::kRunning, NodeState::kRunning, NodeState::kSilent,
                                 NodeState::kDecommissioning, NodeState::kLost};
    const int node = pick(8);
    states_.at(node) = kStates.at(pick(kStates.size()));
    for (const RunningContainer& lost : host_.set_state(node, states_.at(node)))
      host_.ask_again(lost.spec.app);
  }

  void change_something() {
    const int kind = host_.wanted.empty() ? 0 : pick(8);
    if (kind < 3) return submit();
    if (kind == 3) return change_node();
    const AppId app = std::next(host_.wanted.begin(), pick(static_cast<int>(host_.wanted.size())))->first;
    if (kind == 4) {
      must(host_.allocator.remove_app(app));
      host_.wanted.erase(app);
    } else if (kind == 5 && host_.count(app) > 0) {
      host_.finish(app, 1);
      host_.ask_again(app);
    }
  }

  [[nodiscard]] std::vector<Amount> usage() const {
    std::vector<Amount> used;
    for (const TestQueue& queue : queues_)
      used.push_back(host_.allocator.queue_usage(host_.queue(queue.path), kNoLabel)[kVcores]);
    return used;
  }

  void check_victim(const Victim& victim) {
    const ContainerSpec& spec = victim.container.spec;
    ASSERT_TRUE(notices_.contains(victim.container.id));
    EXPECT_GE(host_.now, notices_[victim.container.id] + host_.settings.wait_before_kill);
    EXPECT_NE(states_.at(index_of(spec.node)), NodeState::kDecommissioning);
    const std::optional<GangSpec>& gang = host_.wanted.at(spec.app).gang;
    const int left = host_.count(spec.app);
    EXPECT_TRUE(!gang || left == 0 || left >= gang->min) << "a gang is left below its minimum";
  }

  /// Returns whether anything happened or is under way.
  bool checked_round() {
    const std::vector<Amount> before = usage();
    const PreemptionRound round = host_.round();
    const std::vector<Amount> after = usage();
    std::map<AppId, int> served;
    for (const Victim& victim : round.kills) {
      check_victim(victim);
      served[victim.for_app] = host_.count(victim.for_app);
    }
    for (const ContainerId id : round.reprieved) EXPECT_EQ(notices_.erase(id), 1);
    for (const Victim& victim : round.notices)
      EXPECT_TRUE(notices_.emplace(victim.container.id, host_.now).second);
    // The parent dips while room passes between its children, so only leaves are held to their guarantee.
    for (std::size_t at = 1; at < queues_.size(); ++at)
      EXPECT_GE(after[at], std::min(before[at], queues_[at].min)) << queues_[at].path;
    host_.settle(host_.now);
    for (const auto& [app, had] : served) EXPECT_GT(host_.count(app), had) << "killed in vain";
    for (int node = 0; node < 8; ++node)
      EXPECT_LE(host_.allocator.node_usage(id_at<NodeId>(node))[kVcores], 8);
    EXPECT_LE(usage()[0], queues_[0].max);
    kills_ += round.kills.size();
    return round.next || !round.kills.empty() || usage() != before;
  }

  std::mt19937 random_;
  std::vector<TestQueue> queues_;
  PreemptingHost host_;
  std::array<NodeState, 8> states_{};
  std::map<ContainerId, Millis> notices_;
  std::size_t kills_ = 0;
};

TEST(PreemptionProperties, HoldOnRandomWorkloadsWithNodeChurn) {
  std::size_t kills = 0;
  for (unsigned seed = 0; seed < 300 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    kills += PreemptionWorld(seed).play();
  }
  EXPECT_GT(kills, 1000);
}

}  // namespace
}  // namespace capsched::test
