#include "capsched/allocator.hpp"

#include <algorithm>
#include <utility>

#include "allocator/coordinator.hpp"
#include "allocator/validate.hpp"

namespace capsched {
namespace {

Diagnostic not_open(ProposalId proposal) {
  return alloc::invalid_call("proposal {} is unknown, settled or withdrawn", index_of(proposal));
}

}  // namespace

struct Allocator::State {
  explicit State(const AllocatorSettings& settings) : coordinator(settings) {}

  [[nodiscard]] const alloc::SchedulerState& view() const { return coordinator.state(); }
  /// The coordinator, for a change after which more may fit.
  alloc::Coordinator& change() {
    may_have_more = true;
    if (!node_extremes.empty()) node_extremes.clear();
    return coordinator;
  }

  alloc::Coordinator coordinator;
  alloc::Batch batch;
  alloc::NodeExtremesCache node_extremes;
  bool may_have_more = false;
};

Allocator::Allocator(std::unique_ptr<State> state) : state_(std::move(state)) {}
Allocator::Allocator(Allocator&&) noexcept = default;
Allocator& Allocator::operator=(Allocator&&) noexcept = default;
Allocator::~Allocator() = default;

Result<Allocator> Allocator::create(const AllocatorSettings& settings) {
  if (auto valid = alloc::validate(settings); !valid) return valid.error();
  return Allocator(std::make_unique<State>(settings));
}

Result<Allocator> Allocator::restore(const AllocatorSnapshot& snapshot) {
  Result<Allocator> made = create(snapshot.settings);
  if (!made) return made;
  if (!snapshot.queues.empty()) {
    if (auto done = made->set_queues(snapshot.queues); !done) return done.error();
  }
  for (const auto& [id, limits] : snapshot.labels) {
    if (auto done = made->set_limits(id, limits); !done) return done.error();
  }
  for (const LabelId label : snapshot.non_exclusive) {
    if (auto done = made->set_exclusive(label, false); !done) return done.error();
  }
  if (auto done = made->set_locality_delay(snapshot.locality_delay); !done) return done.error();
  for (const auto& [id, spec] : snapshot.nodes) {
    if (auto done = made->set_node(id, spec); !done) return done.error();
  }
  for (const auto& app : snapshot.apps) {
    if (auto done = made->set_app(app.id, app.spec); !done) return done.error();
  }
  alloc::Coordinator& coordinator = made->state_->coordinator;
  if (!coordinator.restore_ids(snapshot)) {
    return alloc::invalid_call("the snapshot has a container id that is repeated or was never issued");
  }
  for (const auto& [id, spec] : snapshot.containers) {
    if (auto valid = alloc::validate(coordinator.state(), spec); !valid) return valid.error();
    coordinator.adopt(spec, id);
  }
  for (const auto& app : snapshot.apps) {
    for (const auto& [key, spec] : app.asks) {
      if (auto done = made->set_ask(app.id, key, spec); !done) return done.error();
    }
  }
  return made;
}

Result<void> Allocator::set_queues(std::span<const QueueSpec> queues) {
  if (auto valid = alloc::validate(state_->view(), queues); !valid) return valid;
  state_->change().set_queues(queues);
  return {};
}

Result<void> Allocator::set_limits(LabelId label, std::span<const QueueLimits> limits) {
  if (auto valid = alloc::validate(state_->view(), label, limits); !valid) return valid;
  state_->change().set_limits(label, limits);
  return {};
}

Result<void> Allocator::add_queues(std::span<const QueueSpec> added) {
  std::vector<QueueSpec> all;
  for (const alloc::Queue& queue : state_->view().queues()) all.push_back(queue.spec);
  all.insert(all.end(), added.begin(), added.end());
  return set_queues(all);
}

Result<void> Allocator::update_limits(LabelId label, std::span<const LimitsUpdate> updates) {
  std::vector<QueueLimits> all(state_->view().queues().size(), {.accessible = false});
  for (const auto& [id, limits] : snapshot().labels) {
    if (id == label) std::ranges::copy(limits, all.begin());
  }
  for (const auto& [queue, limits] : updates) {
    if (index_of(queue) >= all.size()) return alloc::invalid_call("there is no queue {}", index_of(queue));
    all[index_of(queue)] = limits;
  }
  return set_limits(label, all);
}

Result<void> Allocator::set_stock_scheduling(const StockScheduling& /*scheduling*/) { return {}; }

std::vector<RunningContainer> Allocator::take_preempted() { return {}; }

Resources Allocator::queue_reserved(QueueId /*queue*/, LabelId /*label*/) const {
  return Resources::filled(state_->view().types());
}

Result<void> Allocator::set_exclusive(LabelId label, bool exclusive) {
  if (auto valid = alloc::validate(label, exclusive); !valid) return valid;
  state_->change().set_exclusive(label, exclusive);
  return {};
}

Result<void> Allocator::set_locality_delay(const LocalityDelay& delay) {
  if (auto valid = alloc::validate(delay); !valid) return valid;
  state_->change().set_locality_delay(delay);
  return {};
}

Result<std::vector<RunningContainer>> Allocator::set_node(NodeId node, const NodeSpec& spec) {
  if (auto valid = alloc::validate(state_->view(), node, spec); !valid) return valid.error();
  return state_->change().set_node(node, spec);
}

Result<std::vector<RunningContainer>> Allocator::remove_node(NodeId node) {
  const alloc::Node* found = state_->view().find(node);
  if (found == nullptr) return alloc::unknown(node);
  return state_->change().remove_node(*found);
}

Result<void> Allocator::set_app(AppId app, const AppSpec& spec) {
  if (auto valid = alloc::validate(state_->view(), spec); !valid) return valid;
  state_->change().set_app(app, spec);
  return {};
}

Result<std::vector<RunningContainer>> Allocator::remove_app(AppId app) {
  const alloc::App* found = state_->view().find(app);
  if (found == nullptr) return alloc::unknown(app);
  return state_->change().remove_app(*found);
}

Result<void> Allocator::set_ask(AppId app, AskKey key, const AskSpec& spec) {
  const alloc::App* found = state_->view().find(app);
  if (found == nullptr) return alloc::unknown(app);
  if (auto valid = alloc::validate(state_->view(), spec); !valid) return valid;
  state_->change().set_ask(*found, key, spec);
  return {};
}

Result<ContainerId> Allocator::adopt(const ContainerSpec& spec) {
  if (auto valid = alloc::validate(state_->view(), spec); !valid) return valid.error();
  if (!state_->view().containers().has_room(1)) {
    return alloc::invalid_call("there are already {} containers", AllocatorSettings::kMaxContainers);
  }
  return state_->change().adopt(spec);
}

Result<void> Allocator::release(ContainerId container) {
  const alloc::Slot slot = state_->view().containers().find(container);
  if (slot == alloc::kNoSlot || state_->view().containers()[slot].proposal != alloc::kNoSlot) {
    return alloc::invalid_call("container {} is not running", index_of(container));
  }
  state_->change().release(slot);
  return {};
}

std::span<const Proposal> Allocator::decide(Millis now, std::size_t most) {
  const bool has_news = state_->may_have_more || next_wake_up().value_or(kUnlimited) <= now;
  state_->coordinator.set_now(now);
  if (!has_news) return {};
  state_->may_have_more = state_->change().decide(most, state_->batch);
  return state_->batch.proposals;
}

Result<void> Allocator::confirm(ProposalId proposal) {
  const alloc::Slot slot = state_->view().containers().find(proposal);
  if (slot == alloc::kNoSlot) return not_open(proposal);
  state_->may_have_more |= state_->coordinator.confirm(slot);
  return {};
}

Result<void> Allocator::reject(ProposalId proposal) {
  const alloc::Slot slot = state_->view().containers().find(proposal);
  if (slot == alloc::kNoSlot) return not_open(proposal);
  state_->change().reject(slot);
  return {};
}

std::optional<Millis> Allocator::next_wake_up() const {
  if (state_->may_have_more) return state_->view().now();
  return state_->coordinator.next_timer();
}

Result<PreemptionRound> Allocator::preempt(Millis now, const PreemptionSettings& settings) {
  if (auto valid = alloc::validate(state_->view(), settings); !valid) return valid.error();
  state_->coordinator.set_now(now);
  return state_->change().preempt(settings);
}

Resources Allocator::label_total(LabelId label) const {
  const alloc::Partition* partition = state_->view().find(label);
  return partition != nullptr ? partition->total().resources() : Resources::filled(state_->view().types());
}

Resources Allocator::queue_usage(QueueId queue, LabelId label) const {
  const alloc::Partition* partition = state_->view().find(label);
  const std::size_t at = index_of(queue);
  const bool known = partition != nullptr && at < partition->queues.size() && partition->queues[at];
  return known ? state_->coordinator.usage_of(*partition->queues[at])
               : Resources::filled(state_->view().types());
}

Resources Allocator::node_usage(NodeId node) const {
  const alloc::Node* found = state_->view().find(node);
  return found != nullptr ? found->used().resources() : Resources::filled(state_->view().types());
}

Result<std::vector<RunningContainer>> Allocator::containers(AppId app) const {
  const alloc::App* found = state_->view().find(app);
  if (found == nullptr) return alloc::unknown(app);
  return state_->view().running_containers(*found);
}

Result<std::vector<Wait>> Allocator::waiting(AppId app) const {
  const alloc::App* found = state_->view().find(app);
  if (found == nullptr) return alloc::unknown(app);
  state_->coordinator.refresh();
  return state_->coordinator.explain(*found, state_->node_extremes);
}

Result<bool> Allocator::admitted(AppId app) const {
  const alloc::App* found = state_->view().find(app);
  if (found == nullptr) return alloc::unknown(app);
  state_->coordinator.refresh();
  return state_->coordinator.admission().is_admitted(*found);
}

std::uint64_t Allocator::admissions() const {
  state_->coordinator.refresh();
  return state_->coordinator.admission().admissions();
}

AllocatorSnapshot Allocator::snapshot() const { return state_->coordinator.snapshot(); }

std::vector<std::string> Allocator::audit() const { return state_->coordinator.audit(); }

}  // namespace capsched
