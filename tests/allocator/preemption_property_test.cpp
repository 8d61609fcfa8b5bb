// Random applications come and go while nodes fail and queues are reloaded, and every round is judged.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>

#include "tests/allocator/preemption_host.hpp"
#include "tests/allocator/preemption_judge.hpp"

namespace capsched::test {
namespace {

constexpr std::array kPreemptedLeaves{"p.a", "p.b", "c", "d", "e"};

struct PreemptionCounts {
  std::size_t between = 0;
  std::size_t within = 0;
  std::size_t ams = 0;
  std::size_t decisions_while_held = 0;
};

class PreemptionWorld {
 public:
  PreemptionWorld(unsigned seed, PreemptionCounts& counts)
      : random_(seed),
        counts_(counts),
        lopsided_(pick(3) == 0),
        keeps_room_(seed % 4 == 0),
        host_(8, random_queues(), pick(2) == 0 ? Calculator::kDominant : Calculator::kMemoryOnly) {
    host_.settings.wait_before_kill = Millis{3000} * pick(3);
    change_settings();
  }

  void play() {
    for (int step = 0; step < 50 && !testing::Test::HasFailure(); ++step) {
      change_something();
      ask_for_all();
      if (pick(4) > 0) judged_decisions();
      judged_round();
      if (pick(3) == 0) finish_a_single();
    }
    int rounds = 0;
    while (!testing::Test::HasFailure() && judged_round()) ASSERT_LT(++rounds, 300) << "it does not converge";
    for (int more = 0; more < 3 && !testing::Test::HasFailure(); ++more)
      EXPECT_FALSE(judged_round()) << "it starts again";
  }

 private:
  int pick(std::size_t below) { return static_cast<int>(random_() % below); }
  const char* some_leaf() { return kPreemptedLeaves.at(pick(kPreemptedLeaves.size())); }
  AppId some_app() { return std::next(host_.wanted.begin(), pick(host_.wanted.size()))->first; }

  std::vector<TestQueue> random_queues() {
    const Amount parent = 16 + 8 * pick(3);
    const Amount first = Amount{4} * pick(4);
    std::vector<TestQueue> queues{{"p", parent},      {"p.a", first}, {"p.b", parent - first},
                                  {"c", 48 - parent}, {"d", 12},      {"e", 0}};
    for (TestQueue& queue : queues) {
      if (pick(4) == 0) queue.max = queue.min + 8;
      if (pick(6) == 0) queue.capability = {{kVcores, 4 + pick(24)}};
      if (pick(3) == 0) queue.user_limit_factor = static_cast<float>(1 + pick(2));
      if (pick(2) == 0) queue.minimum_user_limit_percent = 25;
      if (pick(3) == 0) queue.order = AppOrder::kFair;
      if (keeps_room_ && pick(3) == 0) queue.unlent = queue.min / 2;
    }
    return queues;
  }

  void change_settings() {
    PreemptionSettings& settings = host_.settings;
    const bool paced = pick(2) == 0;
    settings.share_per_round = paced ? 0.1F : 100;
    settings.dead_zone = pick(2) == 0 ? 0.1F : 0;
    settings.protected_leaves.assign(pick(4) == 0 ? 1 : 0, host_.queue(some_leaf()));
    settings.within_leaves.reset();
    if (pick(4) == 0) return;
    settings.within_leaves = {.share_per_round = paced ? 0.2F : 100, .priority_first = pick(2) == 0};
    settings.within_leaves->exempt_leaves.assign(pick(4) == 0 ? 1 : 0, host_.queue(some_leaf()));
  }

  void submit() {
    AskSpec ask{.size = units(1 << pick(4)), .count = 1 + pick(24)};
    if (lopsided_) ask.size.set(kVcores, 1 + pick(4));
    if (pick(3) == 0) {
      ask.count = 1 + pick(6);
      ask.gang = GangSpec{1 + pick(ask.count), static_cast<TopologyMode>(pick(3)), 1 + pick(2)};
    }
    const std::string leaf = some_leaf();
    const std::string user = "user" + std::to_string(pick(3));
    const AppId app = host_.run(leaf, ask, user, pick(3));
    if (pick(2) == 0) with_am_.insert(app);
  }

  void change_node() {
    constexpr std::array kStates{NodeState::kRunning, NodeState::kRunning,         NodeState::kRunning,
                                 NodeState::kSilent,  NodeState::kDecommissioning, NodeState::kLost};
    const int node = pick(8);
    if (pick(4) == 0) {
      must(host_.allocator.remove_node(id_at<NodeId>(node)));
      judge_.forget(id_at<NodeId>(node));
    }
    host_.set_state(node, kStates.at(pick(kStates.size())));
  }

  void change_something() {
    const int kind = host_.wanted.empty() ? 0 : pick(16);
    if (kind < 6) return submit();
    if (kind < 8) return change_node();
    if (kind == 8) return host_.set_queues(random_queues());
    if (kind == 9) return change_settings();
    const AppId app = some_app();
    if (kind < 12) {
      must(host_.allocator.remove_app(app));
      host_.wanted.erase(app);
    } else if (kind < 14 && host_.count(app) > 0) {
      host_.finish(app, 1);
    }
  }

  /// The room is offered while claims still hold theirs.
  void finish_a_single() {
    if (host_.wanted.empty()) return;
    const AppId app = some_app();
    const std::vector<RunningContainer> running = must(host_.allocator.containers(app));
    if (running.empty() || host_.wanted[app].gang) return;
    must(host_.allocator.release(running.back().id));
    judged_decisions();
  }

  /// An application with an AM asks for the rest only while that runs.
  void ask_for_all() {
    for (const auto& [app, ask] : host_.wanted) {
      host_.ask_again(app);
      if (!with_am_.contains(app)) continue;
      const std::vector<RunningContainer> running = must(host_.allocator.containers(app));
      if (!running.empty() && running[0].spec.ask == kMasterKey) continue;
      must(host_.allocator.set_ask(app, kMasterKey, {.size = units(1), .count = 1}));
      must(host_.allocator.set_ask(app, {}, {.size = ask.size, .gang = ask.gang}));
    }
  }

  /// Returns whether there were any.
  bool judged_decisions() {
    for (bool any = false;; any = true) {
      const World before = host_.allocator.snapshot();
      const bool has_news = host_.allocator.next_wake_up().has_value();
      const std::span<const Proposal> proposals = host_.allocator.decide(host_.now, 1);
      judge_.judge_decision(before, host_.now, has_news, proposals.empty() ? nullptr : proposals.data());
      if (proposals.empty()) return any;
      must(host_.allocator.confirm(proposals[0].id));
      counts_.decisions_while_held += holding_ ? 1 : 0;
    }
  }

  void count_kills(const World& world, const std::vector<Victim>& kills) {
    std::map<AppId, QueueId> leaves;
    for (const World::App& app : world.apps) leaves[app.id] = app.spec.queue;
    for (const Victim& victim : kills) {
      ++(leaves[victim.for_app] == leaves[victim.container.spec.app] ? counts_.within : counts_.between);
      counts_.ams += victim.container.spec.ask == kMasterKey ? 1 : 0;
    }
  }

  /// Returns whether anything happened or is under way.
  bool judged_round() {
    ask_for_all();
    const World before = host_.allocator.snapshot();
    const PreemptionRound round = host_.round();
    judge_.judge_round(before, host_.now, host_.settings, round);
    count_kills(before, round.kills);
    holding_ = round.kills.empty() && !round.held.empty();
    const bool started = judged_decisions();
    judge_.expect_kills_used();
    EXPECT_THAT(host_.allocator.audit(), testing::IsEmpty());
    return round.next || !round.kills.empty() || started;
  }

  std::mt19937 random_;
  PreemptionCounts& counts_;
  bool lopsided_;    ///< whether containers differ in their ratio of memory to vcores
  bool keeps_room_;  ///< whether queues have lending limits
  PreemptingHost host_;
  PreemptionJudge judge_;
  std::set<AppId> with_am_;
  bool holding_ = false;
};

TEST(PreemptionProperties, HoldThroughNodeChurnAndReloads) {
  PreemptionCounts counts;
  constexpr unsigned kSeeds = 60;
  for (unsigned seed = first_seed(kSeeds); seed < first_seed(kSeeds) + kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    PreemptionWorld(seed, counts).play();
  }
  EXPECT_GT(counts.between, 500);
  EXPECT_GT(counts.within, 150);
  EXPECT_GT(counts.ams, 0);
  EXPECT_GT(counts.decisions_while_held, 40);
}

}  // namespace
}  // namespace capsched::test
