#include "tests/allocator/random_world.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "tests/allocator/host.hpp"
#include "tests/allocator/twin_admission.hpp"
#include "tests/allocator/twin_claims.hpp"
#include "tests/allocator/twin_holds.hpp"
#include "tests/allocator/twin_reservations.hpp"

namespace capsched::test {

RandomWorld::RandomWorld(unsigned seed, const WorldShape& shape)
    : random_(seed),
      shape_(shape),
      world_({.settings = {.resource_types = seed % 4 == 0 ? 6U : 3U,
                           .calculator = seed % 3 == 0 ? Calculator::kMemoryOnly : Calculator::kDominant,
                           .minimum_allocation = {3, 1},
                           .patience = shape.patience,
                           .masters_borrow = shape.borrowing && seed % 2 == 1}}),
      allocator_(must(Allocator::create(world_.settings))) {
  for (int at = 0; at < shape.queues; ++at) {
    const auto parent = id_at<QueueId>(below(at / 2 + 1));
    world_.queues.push_back({"q" + std::to_string(at), parent});
    std::erase(leaves_, parent);
    leaves_.push_back(id_at<QueueId>(at));
  }
  change_queue_settings();
  world_.nodes.resize(shape.nodes);
  for (int node = 0; node < shape.nodes; ++node) change_node(id_at<NodeId>(node), true);
  world_.labels.resize(shape.labels);
  for (int label = 0; label < shape.labels; ++label) change_limits(id_at<LabelId>(label));
  change_cluster_settings();
  for (int app = 0; app < shape.apps; ++app) change_app();
  for (int ask = 0; ask < shape.first_asks; ++ask) change_ask();
}

void RandomWorld::step() {
  const int event = below(100);
  if (event < 40) {
    release();
  } else if (event < 68) {
    change_ask();
  } else if (event < 78) {
    change_app();
  } else if (event < 82) {
    remove_app();
  } else if (event < 86) {
    adopt();
  } else if (event < 95) {
    // Drawn one after the other, since compilers evaluate arguments in different orders.
    const auto node = id_at<NodeId>(below(shape_.nodes));
    change_node(node, chance(25));
  } else if (event < 98) {
    change_limits(id_at<LabelId>(below(shape_.labels)));
    change_cluster_settings();
  } else if (chance(40)) {
    add_queue();
  } else {
    change_queue_settings();
  }
  if (shape_.job_percent > 0 && chance(shape_.job_percent)) submit_job();
  if (shape_.stopping && chance(50)) change_stopping();
  // The twin does not know how looks at claims and holds are spaced, so it lets the next ones come due.
  if (shape_.stopping) now_ += 200;
  now_ += std::max(below(8) * shape_.tick, world_.holds.empty() ? 0 : shape_.patience / 5 + 1);
  if (shape_.preemption && chance(40)) preempt();
  forget_spent_asks();
  if (chance(80)) decide();
  // An audit does put-off work, so some events go without, to meet the next with that work undone.
  if (chance(90)) compare_state();
}

void RandomWorld::rebuild() {
  allocator_ = must(Allocator::restore(allocator_.snapshot()));
  back_offs_.clear();
  memory_ = {.feats = memory_.feats};
  world_.stopping.clear();
  world_.came_late.clear();
  world_.newest_gone = {};
  compare_state();
}

Resources RandomWorld::random_size() {
  return {3 + below(shape_.size_steps) * 24 / shape_.size_steps, 1 + below(4), chance(20) ? 1 : 0};
}

std::vector<MinimumPart> RandomWorld::random_minimum() {
  std::vector<MinimumPart> parts;
  for (int left = below(4); left > 0; --left) {
    const bool gang = !parts.empty();
    parts.push_back({random_size(), id_at<LabelId>(below(shape_.labels)), gang ? below(5) : 1, gang});
    if (gang && chance(shape_.gang_percent + shape_.am_percent)) parts.back().topology = random_gang();
  }
  return parts;
}

GangSpec RandomWorld::random_gang() {
  GangSpec gang{below(7),
                one_of<TopologyMode>({TopologyMode::kNone, TopologyMode::kSoft, TopologyMode::kHard}),
                1 + below(3)};
  if (shape_.subgroup_percent > 0 && chance(shape_.subgroup_percent)) {
    gang.subgroup_size = 1 + below(4);
    gang.subgroup_tier = 1 + below(2);
  }
  return gang;
}

Preferences RandomWorld::random_preferences() {
  Preferences prefer{.relax = chance(70)};
  while (chance(70)) {
    const NodeSpec& node = world_.nodes[below(world_.nodes.size())].spec;
    if (chance(70)) prefer.nodes[node.name] = below(4);
    if (chance(90)) prefer.racks[node.rack] = {below(6), chance(80)};
  }
  return prefer;
}

void RandomWorld::change_cluster_settings() {
  for (int at = 1; shape_.borrowing && at < shape_.labels; ++at) {
    const auto label = id_at<LabelId>(at);
    world_.non_exclusive.erase(label);
    if (chance(80)) world_.non_exclusive.insert(label);
    must(allocator_.set_exclusive(label, !world_.non_exclusive.contains(label)));
  }
  if (!shape_.preferences) return;
  world_.locality_delay = {one_of<int>({-1, 2, 5, 40}), one_of<int>({-1, -1, 0, 3}), chance(70), 60};
  must(allocator_.set_locality_delay(world_.locality_delay));
}

void RandomWorld::change_queue_settings() {
  for (QueueSpec& queue : world_.queues) {
    queue.order = chance(50) ? AppOrder::kFifo : AppOrder::kFair;
    queue.minimum_user_limit_percent = shape_.limits_bind ? one_of<float>({10, 34, 50, 100}) : 100;
    queue.user_limit_factor = shape_.limits_bind ? one_of<float>({-1, 0.5, 1, 2, 10}) : -1;
    if (!shape_.priorities_and_weights) continue;
    if (chance(30)) queue.order = AppOrder::kFairBySize;
    if (&queue != &world_.queues.front()) queue.priority = below(3) - 1;
    queue.user_weights = {{"user0", one_of<float>({0, 0.5, 1, 3})}, {"user1", one_of<float>({0.25, 1, 1.5})}};
  }
  // A table that had not changed would leave the reservations alone.
  ++world_.queues.front().priority;
  must(allocator_.set_queues(world_.queues));
  while (!memory_.reservations.empty()) memory_.end_reservation(memory_.reservations.begin()->first);
}

void RandomWorld::change_limits(LabelId label, std::size_t first_new) {
  const Resources total = twin_total(world_, label);
  const auto part = [&](Amount percent) {
    return Resources{total[kMemory] * percent / 100,
                     total[kVcores] * (percent + below(2) * percent / 4) / 100, total[kGpus] * percent / 100};
  };
  std::vector<QueueLimits> limits;
  for (std::size_t queue = 0; queue < world_.queues.size(); ++queue) {
    const bool bound = shape_.limits_bind && queue > 0;
    limits.push_back(
        {part(one_of<Amount>({0, 10, 25, 25, 50})), part(bound && chance(40) ? 30 + below(50) : 150)});
    if (queue == 0 && chance(50)) limits.back().max = total;
    if (bound && chance(5)) limits.back().max.set(kMemory, total[kMemory] / 8);
    if (chance(20)) limits.back().absolute_capacity = one_of<float>({0, 0.25});
    limits.back().accessible = !bound || chance(95);
    if (shape_.lending_limits && chance(35)) limits.back().unlent = part(one_of<Amount>({5, 10, 25}));
    while (shape_.caps_and_admission && chance(25)) {
      const std::size_t type = below(3);
      limits.back().capability.push_back({type, total[type] * below(5) / 5});
    }
  }
  std::vector<QueueLimits>& known = world_.labels[index_of(label)].limits;
  world_.labels[index_of(label)].id = label;
  if (known.empty() || chance(30)) return must(allocator_.set_limits(label, known = limits));
  std::vector<LimitsUpdate> updates;
  for (std::size_t queue = 0; queue < limits.size(); ++queue) {
    if (queue >= first_new || chance(40))
      updates.push_back({id_at<QueueId>(queue), known[queue] = limits[queue]});
  }
  must(allocator_.update_limits(label, updates));
}

// Below a parent, or below a leaf that has no application.
void RandomWorld::add_queue() {
  const std::size_t at = world_.queues.size();
  const auto parent = id_at<QueueId>(below(at));
  if (std::ranges::any_of(world_.apps, [&](const auto& app) { return app.spec.queue == parent; })) return;
  world_.queues.push_back({.path = "q" + std::to_string(at),
                           .parent = parent,
                           .user_limit_factor = -1,
                           .priority = shape_.priorities_and_weights ? below(5) - 2 : 0});
  std::erase(leaves_, parent);
  leaves_.push_back(id_at<QueueId>(at));
  must(allocator_.add_queues(std::span(world_.queues).last(1)));
  for (World::Label& label : world_.labels) {
    label.limits.push_back({.accessible = false});
    if (chance(90)) change_limits(label.id, at);
  }
}

void RandomWorld::change_node(NodeId id, bool anew) {
  world_.nodes[index_of(id)].id = id;
  NodeSpec& node = world_.nodes[index_of(id)].spec;
  const NodeSpec before = node;
  std::vector<RunningContainer> lost;
  const bool removed = anew && !node.name.empty() && chance(30);
  if (removed) lost = must(allocator_.remove_node(id));
  if (anew) {
    node = {.name = std::to_string(below(10)) + "n" + std::to_string(index_of(id)), .rack = ""};
    for (int depth = one_of<int>({0, 1, 2, 2, 3, 3, 3}); depth > 0; --depth)
      node.rack += "/d" + std::to_string(below(2));
    node.label = id_at<LabelId>(below(shape_.labels));
    node.capacity = {one_of<Amount>({36, 48, 48}), one_of<Amount>({6, 8}), one_of<Amount>({0, 2})};
  } else {
    node.state =
        chance(60)
            ? NodeState::kRunning
            : one_of<NodeState>({NodeState::kSilent, NodeState::kDecommissioning, NodeState::kUnhealthy});
  }
  for (const RunningContainer& container : must(allocator_.set_node(id, node))) lost.push_back(container);
  const bool loses = removed || node.state == NodeState::kUnhealthy;
  EXPECT_EQ(lost.size(),
            std::erase_if(world_.containers, [&](const auto& c) { return loses && c.spec.node == id; }));
  if (removed) memory_.claimed.erase(id);
  if (removed) world_.stopping.erase(id);
  if (removed || node.rack != before.rack) ++memory_.topologies;
  if (!lost.empty()) memory_.container_ended(id, before.label);
  if (removed || std::tie(node.label, node.state, node.capacity) !=
                     std::tie(before.label, before.state, before.capacity)) {
    memory_.end_reservation(id);
  }
}

void RandomWorld::change_app() {
  AppSpec spec{one_of(leaves_), "user" + std::to_string(below(3)), chance(90)};
  const bool added = std::ssize(world_.apps) < shape_.apps;
  World::App& app = added ? world_.apps.emplace_back(World::App{AppId{++apps_made_}})
                          : world_.apps[below(world_.apps.size())];
  app.spec.runnable = spec.runnable;
  if (added || chance(50)) {
    for (const auto& ask : app.asks) {
      if (spec.queue != app.spec.queue || spec.user != app.spec.user)
        memory_.end_reservations(name_of(app.id, ask.key));
    }
    spec.admitted = app.spec.admitted;
    app.spec = spec;
  }
  if (shape_.priorities_and_weights) app.spec.priority = below(3) - 1;
  if (shape_.caps_and_admission) app.spec.minimum = random_minimum();
  app.spec.blacklist.clear();
  while (shape_.blacklists && chance(60)) {
    const NodeSpec& node = world_.nodes[below(world_.nodes.size())].spec;
    app.spec.blacklist.insert(chance(50) ? node.name : node.rack);
  }
  spec = app.spec;
  spec.admitted = false;
  must(allocator_.set_app(app.id, spec));
}

void RandomWorld::remove_app() {
  if (world_.apps.size() < 2) return;
  const auto app = world_.apps.begin() + below(world_.apps.size());
  const std::size_t left = world_.containers.size() - must(allocator_.remove_app(app->id)).size();
  end_containers([&](const auto& container) { return container.spec.app == app->id; });
  EXPECT_EQ(world_.containers.size(), left);
  for (const auto& ask : app->asks) memory_.follow_count(name_of(app->id, ask.key), 0);
  follow_departure(world_, *app);
  world_.apps.erase(app);
}

void RandomWorld::submit_job() {
  if (std::ssize(world_.apps) >= shape_.apps) remove_app();
  const MinimumPart am{random_size()};
  const MinimumPart gang{random_size(), id_at<LabelId>(below(shape_.labels)), 1 + below(6), true,
                         random_gang()};
  const AppId app{++apps_made_};
  world_.apps.push_back(
      {app, {.queue = one_of(leaves_), .user = "user" + std::to_string(below(3)), .minimum = {am, gang}}});
  must(allocator_.set_app(app, world_.apps.back().spec));
  AskSpec& ask = ask_of(app, kMasterKey) = {.size = am.size, .count = 1};
  if (shape_.preferences && chance(50)) ask.prefer = random_preferences();
  must(allocator_.set_ask(app, kMasterKey, ask));
}

void RandomWorld::change_ask() {
  AskSpec spec{random_size(), id_at<LabelId>(below(shape_.labels)), one_of<std::int64_t>({0, 1, 3, 6, 1000})};
  if (chance(shape_.gang_percent)) spec.gang = random_gang();
  const AppId app = world_.apps[below(world_.apps.size())].id;
  const int am_percent = std::max(shape_.am_percent, shape_.borrowing || shape_.patience > 0 ? 10 : 0);
  const bool am = am_percent > 0 && chance(am_percent);
  const AskKey key = am ? kMasterKey : AskKey{below(3) - 1, below(1 + shape_.first_asks / 10)};
  if (shape_.borrowing && chance(50)) spec.label = kNoLabel;
  if (shape_.preferences && !spec.gang && chance(70)) spec.prefer = random_preferences();
  AskSpec& ask = ask_of(app, key);
  if (ask.count > 0 && (shape_.patience > 0 || shape_.preferences) && chance(40)) {
    spec.size = ask.size;
    spec.label = ask.label;
  }
  if (ask.size != spec.size || ask.label != spec.label) memory_.follow_count(name_of(app, key), 0);
  if (spec.gang) memory_.end_reservations(name_of(app, key));
  if (!spec.prefer) memory_.asks[name_of(app, key)].end_wait();
  memory_.follow_count(name_of(app, key), spec.count);
  ask = spec;
  must(allocator_.set_ask(app, key, spec));
}

void RandomWorld::adopt() {
  const World::Node& node = world_.nodes[below(world_.nodes.size())];
  const ContainerSpec spec{world_.apps[below(world_.apps.size())].id, {below(3) - 1}, node.id, random_size()};
  const Result<ContainerId> id = allocator_.adopt(spec);
  EXPECT_EQ(static_cast<bool>(id), node.spec.state != NodeState::kUnhealthy);
  if (id) world_.containers.push_back({*id, spec});
}

void RandomWorld::release() {
  for (int count = 1 + below(4); count > 0 && !world_.containers.empty(); --count) {
    const RunningContainer ending = world_.containers[below(world_.containers.size())];
    const ContainerId id = ending.id;
    memory_.last_lifetimes[name_of(ending.spec.app, ending.spec.ask)] =
        now_ - memory_.started.try_emplace(id, now_).first->second;
    must(allocator_.release(id));
    end_containers([&](const auto& container) { return container.id == id; });
  }
}

void RandomWorld::change_stopping() {
  const auto node = id_at<NodeId>(below(shape_.nodes));
  must(allocator_.set_stopping(node, world_.stopping[node] = chance(50) ? random_size() : Resources{}));
  if (memory_.reservations.contains(node)) memory_.reservations[node].to_check = true;
  memory_.claims_ready |= memory_.claimed.contains(node);
}

void RandomWorld::preempt() {
  PreemptionSettings settings{.wait_before_kill = one_of<Millis>({0, 15}) * shape_.tick,
                              .share_per_round = one_of<float>({0.1F, 100}),
                              .turnover_horizon = one_of<Millis>({0, 0, 90}) * shape_.tick};
  if (chance(70)) settings.within_leaves = LeafPreemption{.priority_first = chance(50)};
  twin_admit(world_);
  const PreemptionRound round = must(allocator_.preempt(now_, settings));
  for (const Victim& victim : round.kills)
    end_containers([&](const auto& container) { return container.id == victim.container.id; });
  follow_round(world_, memory_, round);
}

void RandomWorld::end_containers(const std::function<bool(const RunningContainer&)>& ends) {
  for (const RunningContainer& container : world_.containers) {
    const NodeId node = container.spec.node;
    if (ends(container)) memory_.container_ended(node, world_.nodes[index_of(node)].spec.label);
  }
  std::erase_if(world_.containers, ends);
}

void RandomWorld::decide() {
  twin_admit(world_);
  follow_lost_holds(world_, allocator_.holds());
  const std::size_t most = 1 + below(8);
  memory_.resting = resting();
  memory_.begin_decision(now_, most, allocator_.next_wake_up().value_or(kUnlimited) <= now_);
  proposed_claims_.clear();
  const std::span<const Proposal> proposals = allocator_.decide(now_, most);
  for (const Proposal& proposal : proposals) ASSERT_NO_FATAL_FAILURE(expect_proposal(proposal));
  const bool is_last = allocator_.next_wake_up() != now_;
  if (is_last || !is_cut_short()) {
    const std::optional<Decision> missed = twin_decide(world_, memory_);
    ASSERT_FALSE(missed) << "the allocator has missed "
                         << testing::PrintToString(missed ? name_of(missed->app, missed->ask) : AskName{});
  }
  if (is_last) expect_waits();
  twin_end_decision(world_, memory_);
  follow_planned_holds(world_, memory_, allocator_.holds());
  for (const Proposal& proposal : proposals) {
    memory_.forming.erase(name_of(proposal.app, proposal.ask));
    if (chance(5)) {
      reject(proposal);
    } else {
      must(allocator_.confirm(proposal.id));
      back_offs_[name_of(proposal.app, proposal.ask)].rejections = 0;
    }
  }
}

// The batch is full, or the rest of a gang awaits the host's answer.
bool RandomWorld::is_cut_short() const {
  return memory_.room_in_batch == 0 || std::ranges::any_of(memory_.forming, [&](const AskName& name) {
           const std::optional<Contender> gang = find_ask(world_, name);
           return gang && gang->ask->spec.count > 0;
         });
}

void RandomWorld::expect_waits() {
  for (const auto& app : world_.apps) {
    const std::optional<Wait> first = must(allocator_.first_wait(app.id));
    const std::vector<Wait> waits = must(allocator_.waiting(app.id));
    EXPECT_TRUE(first ? first->ask == waits.at(0).ask && first->cause == waits.at(0).cause : waits.empty());
    for (const Wait& wait : waits) {
      EXPECT_NE(wait.cause, WaitCause::kNextDecision) << testing::PrintToString(name_of(app.id, wait.ask));
      causes_.insert(wait.cause);
    }
  }
}

void RandomWorld::expect_proposal(const Proposal& proposal) {
  std::vector<NodeId> nodes;
  nodes.reserve(proposal.containers.size());
  for (const auto& [id, node] : proposal.containers) nodes.push_back(node);
  const std::optional<Contender> who = find_ask(world_, name_of(proposal.app, proposal.ask));
  if (!who) FAIL() << "nobody has asked for this";
  const std::optional<Decision> in_turn = twin_decide(world_, memory_);
  const Decision wanted = in_turn ? *in_turn : twin_allow(world_, memory_, *who, nodes.front());
  for (const auto& [id, node] : proposal.containers) {
    memory_.started[id] = now_;
    world_.containers.push_back({id, {proposal.app, proposal.ask, node, who->ask->spec.size}});
  }
  lower_counts(proposal, std::ssize(nodes));
  ++proposals_;
  borrowed_ += proposal.borrowed ? 1 : 0;
  ASSERT_EQ(name_of(proposal.app, proposal.ask), name_of(wanted.app, wanted.ask));
  ASSERT_EQ(nodes, wanted.nodes);
  ASSERT_EQ(std::tie(proposal.locality, proposal.borrowed), std::tie(wanted.locality, wanted.borrowed));
  ASSERT_EQ(proposal.passes_user_share, wanted.passes_user_share);
  if (wanted.claim) proposed_claims_[proposal.id] = *wanted.claim;
  (wanted.claim ? with_claims_.first : with_claims_.second) +=
      wanted.claim || !memory_.claimed.empty() ? 1 : 0;
  if (wanted.overtaken)
    twin_review(world_, memory_, *wanted.overtaken, world_.nodes[index_of(nodes.front())].spec.label);
}

void RandomWorld::lower_counts(const Proposal& proposal, std::int64_t by) {
  AskSpec& ask = ask_of(proposal.app, proposal.ask);
  ask.count -= by;
  memory_.follow_count(name_of(proposal.app, proposal.ask), ask.count);
  if (!ask.prefer) return;
  const NodeSpec& node = world_.nodes[index_of(proposal.containers.front().node)].spec;
  if (proposal.locality == Locality::kNode) ask.prefer->nodes[node.name] -= by;
  if (proposal.locality != Locality::kAnywhere) ask.prefer->racks[node.rack].count -= by;
}

void RandomWorld::reject(const Proposal& proposal) {
  must(allocator_.reject(proposal.id));
  for (const ProposedContainer& container : proposal.containers)
    end_containers([&](const RunningContainer& running) { return running.id == container.id; });
  lower_counts(proposal, -std::ssize(proposal.containers));
  if (auto claim = proposed_claims_.extract(proposal.id)) reopen_claim(world_, memory_, claim.mapped());
  BackOff& back_off = back_offs_[name_of(proposal.app, proposal.ask)];
  if (back_off.until <= now_) back_off.until = now_ + (10 << back_off.rejections++);
}

std::set<AskName> RandomWorld::resting() const {
  std::set<AskName> names;
  for (const auto& [name, back_off] : back_offs_) {
    if (back_off.until > now_) names.insert(name);
  }
  return names;
}

AskSpec& RandomWorld::ask_of(AppId app, AskKey key) {
  auto& asks =
      std::find_if(world_.apps.begin(), world_.apps.end(), [&](const auto& a) { return a.id == app; })->asks;
  const auto found = std::find_if(asks.begin(), asks.end(), [&](const auto& ask) { return ask.key == key; });
  return found != asks.end() ? found->spec : asks.emplace_back(World::Ask{key}).spec;
}

// An ask with no count and no container is gone, and its back-off with it.
void RandomWorld::forget_spent_asks() {
  std::set<AskName> holding;
  for (const auto& [id, container] : world_.containers) holding.insert(name_of(container.app, container.ask));
  for (const auto& app : world_.apps) {
    for (const auto& ask : app.asks) {
      const AskName name = name_of(app.id, ask.key);
      if (ask.spec.count == 0 && !holding.contains(name)) back_offs_.erase(name);
    }
  }
}

void RandomWorld::compare_state() {
  ASSERT_THAT(allocator_.audit(), testing::IsEmpty());
  twin_admit(world_);
  if (!world_.came_late.empty()) memory_.feats.insert(Feat::kAdmittedLate);
  for (const auto& app : world_.apps) EXPECT_EQ(must(allocator_.admitted(app.id)), twin_admitted(app.spec));
  for (const auto& label : world_.labels) {
    EXPECT_EQ(allocator_.label_total(label.id), twin_total(world_, label.id));
    const auto queue = id_at<QueueId>(below(shape_.queues));
    EXPECT_EQ(allocator_.queue_usage(queue, label.id), twin_usage(world_, queue, label.id));
  }
}

}  // namespace capsched::test
