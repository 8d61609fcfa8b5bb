#include "tests/allocator/preemption_judge.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "tests/allocator/twin_claims.hpp"

namespace capsched::test {
namespace {

const World::App& app_in(const World& world, AppId id) {
  return *std::find_if(world.apps.begin(), world.apps.end(), [&](const auto& app) { return app.id == id; });
}

AskSpec ask_in(const World& world, AppId app, AskKey key) {
  for (const World::Ask& ask : app_in(world, app).asks) {
    if (ask.key == key) return ask.spec;
  }
  return {};
}

bool runs_in(const World& world, AppId app, QueueId queue) {
  QueueId above = app_in(world, app).spec.queue;
  while (above > queue) above = world.queues[index_of(above)].parent;
  return above == queue;
}

const QueueLimits& limits_in(const World& world, QueueId queue) {
  return world.labels[0].limits[index_of(queue)];
}

template <class Test>
bool in_some_resource(const World& world, Test test) {
  return test(kMemory) || (world.settings.calculator == Calculator::kDominant && test(kVcores));
}

template <class Test>
Resources held_by(const World& world, Test test) {
  Resources sum;
  for (const auto& [id, container] : world.containers) {
    if (test(container)) sum += container.size;
  }
  return sum;
}

void start_in(World& world, const HeldPlacement& placement) {
  const Resources size = ask_in(world, placement.app, placement.ask).size;
  for (const NodeId node : placement.nodes)
    world.containers.push_back({{}, {placement.app, placement.ask, node, size}});
}

void end_in(World& world, ContainerId id) {
  std::erase_if(world.containers, [&](const RunningContainer& container) { return container.id == id; });
}

void expect_one_domain(const World& world, const HeldPlacement& placement) {
  const std::optional<GangSpec> gang = ask_in(world, placement.app, placement.ask).gang;
  if (!gang || gang->mode != TopologyMode::kHard) return;
  std::set<std::string> domains;
  for (const auto& [id, container] : world.containers) {
    if (container.app != placement.app || container.ask != placement.ask) continue;
    std::string path = world.nodes[index_of(container.node)].spec.rack;
    for (int tier = 1; tier < gang->tier; ++tier) path.erase(path.rfind('/'));
    domains.insert(path);
  }
  EXPECT_EQ(domains.size(), 1) << "a hard gang is over its ceiling";
}

void start_within_limits(World& world, const HeldPlacement& placement) {
  const AskSpec ask = ask_in(world, placement.app, placement.ask);
  const auto running = std::count_if(world.containers.begin(), world.containers.end(), [&](const auto& c) {
    return c.spec.app == placement.app && c.spec.ask == placement.ask;
  });
  const std::int64_t missing = ask.gang.value_or(GangSpec{}).min - running;
  EXPECT_EQ(std::ssize(placement.nodes), std::max<std::int64_t>(1, std::min(missing, ask.count)));
  start_in(world, placement);
  for (const NodeId id : placement.nodes) {
    const NodeSpec& node = world.nodes[index_of(id)].spec;
    EXPECT_EQ(node.state, NodeState::kRunning);
    EXPECT_TRUE(fits_in(twin_usage(world, id), node.capacity, world.settings.calculator))
        << "a node is over its size";
  }
  for (QueueId queue = app_in(world, placement.app).spec.queue; queue != kRootQueue;
       queue = world.queues[index_of(queue)].parent) {
    const Resources used = twin_usage(world, queue, kNoLabel);
    EXPECT_TRUE(fits_in(used, limits_in(world, queue).max, world.settings.calculator))
        << "a queue is over its max";
    for (const auto& [type, most] : limits_in(world, queue).capability) EXPECT_LE(used[type], most);
  }
  expect_one_domain(world, placement);
}

/// A round as one victim sees it. Its other claims move usage too, so each sum is taken at its extreme.
struct RoundBounds {
  const World& before;
  const PreemptionSettings& settings;
  World fullest;   ///< with every claim started
  World emptiest;  ///< without the containers that are killed or have a notice
  bool complete;   ///< whether all the victims of the claims so far are known
};

void expect_ground_between_queues(const RoundBounds& round, const Victim& victim) {
  const World& world = round.before;
  const QueueId giver = app_in(world, victim.container.spec.app).spec.queue;
  const Resources had = twin_usage(round.fullest, giver, kNoLabel);
  EXPECT_TRUE(in_some_resource(world, [&](std::size_t type) {
    return static_cast<double>(had[type]) >
           static_cast<double>(limits_in(world, giver).min[type]) * (1.0 + round.settings.dead_zone);
  })) << "a leaf within its dead zone gives";
  if (!round.complete) return;
  const QueueId taker = app_in(world, victim.for_app).spec.queue;
  EXPECT_TRUE(fits_in(
      twin_usage(round.emptiest, taker, kNoLabel) + ask_in(world, victim.for_app, victim.for_ask).size,
      limits_in(world, taker).min, world.settings.calculator))
      << "a leaf takes more than its guarantee";
}

void expect_ground_within_leaf(const RoundBounds& round, const Victim& victim) {
  ASSERT_TRUE(round.settings.within_leaves);
  const LeafPreemption& settings = *round.settings.within_leaves;
  const World& world = round.before;
  const AppSpec& giver = app_in(world, victim.container.spec.app).spec;
  const AppSpec& taker = app_in(world, victim.for_app).spec;
  EXPECT_THAT(settings.exempt_leaves, testing::Not(testing::Contains(giver.queue)));
  EXPECT_NE(victim.container.spec.ask, kMasterKey);
  const bool fair = world.queues[index_of(giver.queue)].order == AppOrder::kFair;
  const bool same_user = giver.user == taker.user;
  if (giver.priority != taker.priority && (settings.priority_first || (same_user && !fair))) {
    EXPECT_LT(giver.priority, taker.priority);
    return;
  }
  EXPECT_TRUE(fair || !same_user) << "equals in a fifo leaf take from each other";
  if (!round.complete) return;
  const auto share_of = [&](const World& state, AppId id) {
    const AppSpec& owner = app_in(world, id).spec;
    return held_by(state, [&](const ContainerSpec& container) {
      const AppSpec& other = app_in(world, container.app).spec;
      return same_user ? container.app == id : other.queue == owner.queue && other.user == owner.user;
    });
  };
  const Resources left = share_of(round.fullest, victim.container.spec.app) - victim.container.spec.size;
  const Resources got =
      share_of(round.emptiest, victim.for_app) + ask_in(world, victim.for_app, victim.for_ask).size;
  EXPECT_TRUE(in_some_resource(world, [&](std::size_t type) { return left[type] >= got[type]; }))
      << "the victim is left with less than the claimant";
}

void expect_ground(const RoundBounds& round, const Victim& victim) {
  const World& world = round.before;
  const QueueId giver = app_in(world, victim.container.spec.app).spec.queue;
  EXPECT_NE(world.nodes[index_of(victim.container.spec.node)].spec.state, NodeState::kDecommissioning);
  EXPECT_THAT(round.settings.protected_leaves, testing::Not(testing::Contains(giver)));
  if (runs_in(world, victim.for_app, giver)) return expect_ground_within_leaf(round, victim);
  expect_ground_between_queues(round, victim);
}

void expect_guarantees_kept(const World& fullest, const std::vector<Victim>& kills) {
  for (std::size_t at = 1; at < fullest.queues.size(); ++at) {
    const auto queue = id_at<QueueId>(at);
    Resources lost;
    for (const Victim& victim : kills) {
      if (runs_in(fullest, victim.container.spec.app, queue) && !runs_in(fullest, victim.for_app, queue))
        lost += victim.container.spec.size;
    }
    const Resources left = twin_usage(fullest, queue, kNoLabel) - lost;
    EXPECT_TRUE(lost.is_zero() || in_some_resource(fullest,
                                                   [&](std::size_t type) {
                                                     return left[type] >= limits_in(fullest, queue).min[type];
                                                   }))
        << fullest.queues[at].path << " is taken below its guarantee";
  }
}

void expect_none_left_broken(World world, const std::vector<Victim>& kills) {
  for (const Victim& victim : kills) end_in(world, victim.container.id);
  for (const Victim& victim : kills) {
    const ContainerSpec& killed = victim.container.spec;
    const bool am = killed.ask == kMasterKey;
    const auto left = std::count_if(world.containers.begin(), world.containers.end(), [&](const auto& c) {
      return c.spec.app == killed.app && (am || c.spec.ask == killed.ask);
    });
    const std::int64_t least = ask_in(world, killed.app, killed.ask).gang.value_or(GangSpec{}).min;
    EXPECT_TRUE(left == 0 || (!am && left >= least)) << "a gang is below its minimum, or has lost its AM";
  }
}

void expect_pace(const World& world, const PreemptionSettings& settings, const std::vector<Victim>& notices) {
  const Resources total = twin_total(world, kNoLabel);
  Resources given;
  for (const Victim& victim : notices) {
    EXPECT_FALSE(in_some_resource(world, [&](std::size_t type) {
      return static_cast<double>(given[type]) >= static_cast<double>(total[type]) * settings.share_per_round;
    })) << "a round gives too many notices";
    given += victim.container.spec.size;
  }
}

}  // namespace

void PreemptionJudge::follow_notices(Millis now, const PreemptionSettings& settings,
                                     const PreemptionRound& round) {
  for (const Victim& victim : round.kills) {
    const auto notice = notices_.extract(victim.container.id);
    EXPECT_TRUE(notice && now >= notice.mapped() + settings.wait_before_kill) << "killed without due notice";
    owed_.insert(name_of(victim.for_app, victim.for_ask));
  }
  for (const ContainerId id : round.reprieved) EXPECT_EQ(notices_.erase(id), 1);
  for (const Victim& victim : round.notices) {
    EXPECT_TRUE(notices_.emplace(victim.container.id, now).second);
    EXPECT_TRUE(std::any_of(round.held.begin(), round.held.end(), [&](const HeldPlacement& placement) {
      return placement.app == victim.for_app && placement.ask == victim.for_ask;
    })) << "a notice serves no placement";
  }
}

void PreemptionJudge::judge_round(const World& before, Millis now, const PreemptionSettings& settings,
                                  const PreemptionRound& round) {
  follow_notices(now, settings, round);
  World after = before;
  for (const Victim& victim : round.kills) end_in(after, victim.container.id);
  follow_round(after, twin_, round);
  if (round.held.empty() && round.kills.empty()) return;
  // A share of 10 is more than a round can use, so then every victim has its notice.
  const bool unpaced = settings.share_per_round >= 10 &&
                       (!settings.within_leaves || settings.within_leaves->share_per_round >= 10);
  RoundBounds bounds{before, settings, before, before, true};
  for (const HeldPlacement& placement : round.held) start_in(bounds.fullest, placement);
  for (const Victim& victim : round.kills) end_in(bounds.emptiest, victim.container.id);
  for (const Victim& victim : round.kills) expect_ground(bounds, victim);
  for (const auto& [id, given] : notices_) end_in(bounds.emptiest, id);
  bounds.complete = unpaced;
  for (const Victim& victim : round.notices) expect_ground(bounds, victim);
  if (unpaced) {
    for (const HeldPlacement& placement : round.held) start_within_limits(bounds.emptiest, placement);
  }
  expect_pace(before, settings, round.notices);
  expect_guarantees_kept(bounds.fullest, round.kills);
  expect_none_left_broken(before, round.kills);
}

void PreemptionJudge::judge_decision(const World& before, Millis now, bool has_news,
                                     const Proposal* proposal) {
  twin_.begin_decision(now, 1, has_news);
  const std::optional<Decision> wanted = twin_decide(before, twin_);
  ASSERT_EQ(proposal != nullptr, wanted.has_value())
      << (wanted ? testing::PrintToString(std::tuple(name_of(wanted->app, wanted->ask), wanted->nodes,
                                                     wanted->claim.has_value()))
                 : "");
  if (!wanted) return;
  HeldPlacement made{proposal->app, proposal->ask};
  for (const ProposedContainer& container : proposal->containers) made.nodes.push_back(container.node);
  const AskName ask = name_of(made.app, made.ask);
  ASSERT_EQ(ask, name_of(wanted->app, wanted->ask));
  ASSERT_EQ(made.nodes, wanted->nodes);
  if (wanted->claim) owed_.erase(ask);
  World world = before;
  start_within_limits(world, made);
  for (World::App& app : world.apps) {
    for (auto& [key, spec] : app.asks) spec.count -= name_of(app.id, key) == ask ? std::ssize(made.nodes) : 0;
  }
  twin_end_decision(world, twin_);
  twin_.forming.clear();
}

void PreemptionJudge::forget(NodeId node) {
  twin_.claimed.erase(node);
  ++twin_.topologies;
}

void PreemptionJudge::expect_kills_used() { EXPECT_THAT(owed_, testing::IsEmpty()) << "killed in vain"; }

}  // namespace capsched::test
