#include "tests/allocator/stock/random_day.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/allocator/host.hpp"

namespace capsched::test {
namespace {

constexpr int kNodes = 7;
constexpr int kLeaves = 4;
constexpr int kFirstLeaf = 2;
constexpr LabelId kSpot{1};
constexpr Millis kLength = 2'000;
constexpr Millis kBetweenNews = 25;
constexpr Millis kBetweenRounds = 2 * kBetweenNews;

std::string node_name(int node) { return fmt::format("n{}", node); }
std::string rack_name(int node) { return fmt::format("/r{}", node % 3); }

}  // namespace

RandomDay::RandomDay(unsigned seed, bool eager)
    : random_(seed), eager_(eager), allocator_(must(Allocator::create(draw_settings()))), lends_(chance(30)) {
  draw_pace();
  draw_preemption();
  must(allocator_.set_exclusive(kSpot, !lends_));
  set_queues();
  for (int node = 0; node < kNodes; ++node) set_node(node, NodeState::kRunning);
  set_limits();
}

AllocatorSettings RandomDay::draw_settings() {
  return {.calculator = chance(50) ? Calculator::kDominant : Calculator::kMemoryOnly,
          .predicts_hadoop = true};
}

void RandomDay::draw_pace() {
  must(allocator_.set_locality_delay({.node = below(6), .rack_additional = below(4), .heartbeat = 10}));
  StockScheduling pace{.release = static_cast<StockRelease>(below(3)),
                       .off_switch_per_heartbeat = 1 + below(2),
                       .continue_looking = chance(80)};
  if (chance(30)) pace.asynchronous_interval = 5;
  must(allocator_.set_stock_scheduling(pace));
}

void RandomDay::draw_preemption() {
  preemption_ = {.wait_before_kill = kBetweenRounds, .share_per_round = 0.5F, .observe_only = chance(30)};
  if (chance(50)) preemption_.within_leaves = LeafPreemption{.priority_first = chance(50)};
  preemption_.stock = {.interval = kBetweenRounds,
                       .natural_termination = 0.5F,
                       .clears_reserved_nodes = chance(30),
                       .lazy = chance(20)};
  if (chance(30)) preemption_.stock.by_priority = PriorityPreemption{kBetweenRounds, chance(50)};
}

/// The root has a parent of two leaves, and two leaves of its own.
void RandomDay::set_queues() {
  std::vector<QueueSpec> queues{{"root"}, {"root.p"}};
  for (int leaf = 0; leaf < kLeaves; ++leaf) {
    queues.push_back({.path = fmt::format("root.{}q{}", leaf < 2 ? "p." : "", leaf),
                      .parent = id_at<QueueId>(leaf < 2 ? 1 : 0),
                      .order = static_cast<AppOrder>(below(3)),
                      .minimum_user_limit_percent = chance(50) ? 100.0F : 25.0F,
                      .user_limit_factor = chance(70) ? 10.0F : 1.0F,
                      .priority = below(2),
                      .maximum_allocation = {16'384, 16}});
  }
  must(allocator_.set_queues(queues));
}

void RandomDay::set_limits() {
  for (const LabelId label : {kNoLabel, kSpot}) {
    const Resources total = allocator_.label_total(label);
    const auto part = [&](int quarters) {
      return Resources{total[0] * quarters / 4, total[1] * quarters / 4};
    };
    std::vector<QueueLimits> limits{{total, total}, {part(2), part(3 + below(2))}};
    for (int leaf = 0; leaf < kLeaves; ++leaf) limits.push_back({part(1), part(2 + below(3))});
    must(allocator_.set_limits(label, limits));
  }
}

void RandomDay::set_node(int node, NodeState state) {
  must(allocator_.set_node(
      id_at<NodeId>(node),
      {node_name(node), rack_name(node), node < 2 ? kSpot : kNoLabel, {16'384, 8}, state, below(10)}));
}

void RandomDay::set_app(AppId app) {
  AppSpec spec{.queue = id_at<QueueId>(kFirstLeaf + below(kLeaves)),
               .user = fmt::format("u{}", below(3)),
               .runnable = chance(90),
               .priority = below(2)};
  if (chance(10)) spec.blacklist.insert(rack_name(below(kNodes)));
  must(allocator_.set_app(app, spec));
}

void RandomDay::set_ask(AppId app) {
  AskSpec ask{.size = {Amount{1024} << below(4), 1 + below(3)},
              .label = chance(15) ? kSpot : kNoLabel,
              .count = below(12)};
  if (ask.count > 0 && chance(20)) {
    const int node = below(kNodes);
    ask.prefer = Preferences{{{node_name(node), ask.count}}, {{rack_name(node), {ask.count}}}};
  }
  must(allocator_.set_ask(app, {below(2)}, ask));
}

void RandomDay::make_news() {
  const int kind = below(100);
  if (apps_.empty() || (kind < 30 && apps_.size() < 10)) {
    set_app(apps_.emplace_back(id_at<AppId>(apps_made_++)));
    return set_ask(apps_.back());
  }
  const auto app = apps_.begin() + below(static_cast<int>(apps_.size()));
  if (kind < 80) return set_ask(*app);
  if (kind < 85) return set_app(*app);
  if (kind < 92) {
    must(allocator_.remove_app(*app));
    apps_.erase(app);
    return;
  }
  constexpr std::array kStates{NodeState::kRunning, NodeState::kRunning, NodeState::kUnhealthy,
                               NodeState::kDecommissioning};
  const int node = below(kNodes);
  kind < 98 ? set_node(node, kStates.at(below(kStates.size()))) : set_queues();
  set_limits();
}

std::vector<std::string> RandomDay::play() {
  for (; now_ < kLength && !testing::Test::HasFailure(); ++now_) {
    const bool has_news = now_ % kBetweenNews == 0;
    const auto [first, last] = ends_.equal_range(now_);
    if (!eager_ && !has_news && first == last && allocator_.next_wake_up().value_or(kLength) > now_) continue;
    // Only decide() tells the model the time, and news can end a reservation whose offers go by the clock.
    EXPECT_TRUE(allocator_.decide(now_ - 1, 1).empty());
    // A container that was lost earlier is unknown by now.
    for (auto end = first; end != last; ++end) static_cast<void>(allocator_.release(end->second));
    if (has_news) make_news();
    if (now_ % kBetweenRounds == 0) {
      for (const Victim& victim : must(allocator_.preempt(now_, preemption_)).kills)
        note_kill(victim.container);
    }
    if (eager_) must(allocator_.set_exclusive(kSpot, !lends_));
    decide();
    if (has_news) check();
  }
  return decisions_;
}

void RandomDay::decide() {
  do {
    for (const Proposal& proposal : allocator_.decide(now_, eager_ ? 1 : 1'000)) {
      const auto [id, node] = proposal.containers.front();
      decisions_.push_back(fmt::format("{}: {} starts on {}", now_, index_of(proposal.app), index_of(node)));
      ends_.emplace(now_ + 20 + static_cast<Millis>(decisions_.size() * 137 % 500), id);
      must(allocator_.confirm(proposal.id));
    }
  } while (allocator_.next_wake_up().value_or(kLength) <= now_);
  for (const RunningContainer& container : allocator_.take_preempted()) note_kill(container);
}

void RandomDay::note_kill(const RunningContainer& container) {
  decisions_.push_back(fmt::format("{}: {} is preempted on {}", now_, index_of(container.spec.app),
                                   index_of(container.spec.node)));
}

void RandomDay::check() {
  EXPECT_THAT(allocator_.audit(), testing::IsEmpty()) << "at " << now_;
  for (int node = 0; node < kNodes; ++node)
    EXPECT_LE(allocator_.node_usage(id_at<NodeId>(node))[kMemory], 16'384);
  for (const AppId app : apps_) {
    for (const Wait& wait : must(allocator_.waiting(app))) causes_.insert(wait.cause);
  }
}

}  // namespace capsched::test
