// The entry points: they validate each call, and hand it to the model that the settings select.
#include "capsched/allocator.hpp"

#include <utility>

#include "allocator/indexed_model.hpp"
#include "allocator/stock/stock_model.hpp"
#include "allocator/validate.hpp"

namespace capsched {
namespace {

Diagnostic not_open(ProposalId proposal) {
  return alloc::invalid_call("proposal {} is unknown, settled or withdrawn", index_of(proposal));
}

}  // namespace

struct Allocator::State {
  std::unique_ptr<alloc::Model> model;
  alloc::QueuePaths paths;
};

Allocator::Allocator(std::unique_ptr<State> state) : state_(std::move(state)) {}
Allocator::Allocator(Allocator&&) noexcept = default;
Allocator& Allocator::operator=(Allocator&&) noexcept = default;
Allocator::~Allocator() = default;

Result<Allocator> Allocator::create(const AllocatorSettings& settings) {
  if (auto valid = alloc::validate(settings); !valid) return valid.error();
  auto state = std::make_unique<State>();
  state->model =
      settings.predicts_hadoop ? stock::make_stock_model(settings) : alloc::make_indexed_model(settings);
  return Allocator(std::move(state));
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
  if (auto done = made->set_stock_scheduling(snapshot.stock_scheduling); !done) return done.error();
  for (const auto& [id, spec] : snapshot.nodes) {
    if (auto done = made->set_node(id, spec); !done) return done.error();
  }
  for (const auto& app : snapshot.apps) {
    if (auto done = made->set_app(app.id, app.spec); !done) return done.error();
  }
  alloc::Model& model = *made->state_->model;
  if (!model.restore_ids(snapshot))
    return alloc::invalid_call("the snapshot has a container id that is repeated or was never issued");
  for (const auto& [id, spec] : snapshot.containers) {
    if (auto valid = alloc::validate(model, spec); !valid) return valid.error();
    model.adopt(spec, id);
  }
  for (const auto& app : snapshot.apps) {
    for (const auto& [key, spec] : app.asks) {
      if (auto done = made->set_ask(app.id, key, spec); !done) return done.error();
    }
  }
  return made;
}

Result<void> Allocator::set_queues(std::span<const QueueSpec> queues) {
  if (auto valid = alloc::validate(*state_->model, queues); !valid) return valid;
  state_->model->set_queues(queues);
  state_->paths.clear();
  for (const QueueSpec& queue : queues) state_->paths.insert(queue.path);
  return {};
}

Result<void> Allocator::add_queues(std::span<const QueueSpec> added) {
  if (auto valid = alloc::validate(*state_->model, state_->paths, added); !valid) return valid;
  state_->model->add_queues(added);
  for (const QueueSpec& queue : added) state_->paths.insert(queue.path);
  return {};
}

Result<void> Allocator::set_limits(LabelId label, std::span<const QueueLimits> limits) {
  if (auto valid = alloc::validate(*state_->model, label, limits); !valid) return valid;
  state_->model->set_limits(label, limits);
  return {};
}

Result<void> Allocator::update_limits(LabelId label, std::span<const LimitsUpdate> updates) {
  if (auto valid = alloc::validate(*state_->model, label, updates); !valid) return valid;
  state_->model->update_limits(label, updates);
  return {};
}

Result<void> Allocator::set_exclusive(LabelId label, bool exclusive) {
  if (auto valid = alloc::validate(label, exclusive); !valid) return valid;
  state_->model->set_exclusive(label, exclusive);
  return {};
}

Result<void> Allocator::set_locality_delay(const LocalityDelay& delay) {
  if (auto valid = alloc::validate(delay); !valid) return valid;
  state_->model->set_locality_delay(delay);
  return {};
}

Result<void> Allocator::set_stock_scheduling(const StockScheduling& scheduling) {
  if (auto valid = alloc::validate(scheduling); !valid) return valid;
  state_->model->set_stock_scheduling(scheduling);
  return {};
}

Result<std::vector<RunningContainer>> Allocator::set_node(NodeId node, const NodeSpec& spec) {
  if (auto valid = alloc::validate(*state_->model, node, spec); !valid) return valid.error();
  return state_->model->set_node(node, spec);
}

Result<std::vector<RunningContainer>> Allocator::remove_node(NodeId node) {
  if (!state_->model->facts(node)) return alloc::unknown(node);
  return state_->model->remove_node(node);
}

Result<void> Allocator::set_stopping(NodeId node, const Resources& stopping) {
  if (!state_->model->facts(node)) return alloc::unknown(node);
  if (auto valid = alloc::validate_amounts(stopping, state_->model->calculator().types(), "what is stopping");
      !valid)
    return valid;
  state_->model->set_stopping(node, stopping);
  return {};
}

Result<void> Allocator::set_app(AppId app, const AppSpec& spec) {
  if (auto valid = alloc::validate(*state_->model, spec); !valid) return valid;
  state_->model->set_app(app, spec);
  return {};
}

Result<std::vector<RunningContainer>> Allocator::remove_app(AppId app) {
  if (!state_->model->has(app)) return alloc::unknown(app);
  return state_->model->remove_app(app);
}

Result<void> Allocator::set_ask(AppId app, AskKey key, const AskSpec& spec) {
  if (auto valid = alloc::validate(*state_->model, spec); !valid) return valid;
  if (!state_->model->set_ask(app, key, spec)) return alloc::unknown(app);
  return {};
}

Result<ContainerId> Allocator::adopt(const ContainerSpec& spec) {
  if (auto valid = alloc::validate(*state_->model, spec); !valid) return valid.error();
  if (!state_->model->has_room_for_a_container())
    return alloc::invalid_call("there are already {} containers", AllocatorSettings::kMaxContainers);
  return state_->model->adopt(spec, std::nullopt);
}

Result<void> Allocator::release(ContainerId container) {
  if (state_->model->release(container)) return {};
  return alloc::invalid_call("container {} is not running", index_of(container));
}

void Allocator::expect_release(ContainerId container) const { state_->model->expect_release(container); }

std::span<const Proposal> Allocator::decide(Millis now, std::size_t most) {
  return state_->model->decide(now, most);
}

Result<void> Allocator::confirm(ProposalId proposal) {
  if (state_->model->confirm(proposal)) return {};
  return not_open(proposal);
}

Result<void> Allocator::reject(ProposalId proposal) {
  if (state_->model->reject(proposal)) return {};
  return not_open(proposal);
}

Millis Allocator::wake_up_time() const { return state_->model->next_wake_up(); }

Result<PreemptionRound> Allocator::preempt(Millis now, const PreemptionSettings& settings) {
  if (auto valid = alloc::validate(*state_->model, settings); !valid) return valid.error();
  return state_->model->preempt(now, settings);
}

std::vector<RunningContainer> Allocator::take_preempted() { return state_->model->take_preempted(); }

Resources Allocator::label_total(LabelId label) const { return state_->model->label_total(label); }

Resources Allocator::queue_usage(QueueId queue, LabelId label) const {
  return state_->model->queue_usage(queue, label);
}

Resources Allocator::queue_reserved(QueueId queue, LabelId label) const {
  return state_->model->queue_reserved(queue, label);
}

LeafVisit Allocator::last_visit(QueueId leaf) const { return state_->model->last_visit(leaf); }

Resources Allocator::node_usage(NodeId node) const { return state_->model->node_usage(node); }

std::int64_t Allocator::count_of(AppId app, AskKey key) const {
  return state_->model->has(app) ? state_->model->count_of(app, key) : 0;
}

Result<std::vector<RunningContainer>> Allocator::containers(AppId app) const {
  if (!state_->model->has(app)) return alloc::unknown(app);
  return state_->model->containers(app);
}

Result<std::vector<Wait>> Allocator::waiting(AppId app) const {
  if (!state_->model->has(app)) return alloc::unknown(app);
  return state_->model->waiting(app);
}

Result<std::optional<Wait>> Allocator::first_wait(AppId app) const {
  if (!state_->model->has(app)) return alloc::unknown(app);
  return state_->model->first_wait(app);
}

std::vector<GangHold> Allocator::holds() const { return state_->model->holds(); }

Result<bool> Allocator::admitted(AppId app) const {
  if (!state_->model->has(app)) return alloc::unknown(app);
  return state_->model->admitted(app);
}

std::uint64_t Allocator::admissions() const { return state_->model->admissions(); }

AllocatorSnapshot Allocator::snapshot() const { return state_->model->snapshot(); }

std::vector<std::string> Allocator::audit() const { return state_->model->audit(); }

}  // namespace capsched
