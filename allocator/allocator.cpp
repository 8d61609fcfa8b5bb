#include "capsched/allocator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "allocator/apps.hpp"
#include "allocator/audit.hpp"
#include "allocator/borrowing.hpp"
#include "allocator/decisions.hpp"
#include "allocator/demand_index.hpp"
#include "allocator/holds.hpp"
#include "allocator/nodes.hpp"
#include "allocator/preemption.hpp"
#include "allocator/queues.hpp"
#include "allocator/reservations.hpp"
#include "allocator/rules.hpp"
#include "allocator/snapshot.hpp"
#include "allocator/validate.hpp"
#include "allocator/waiting.hpp"

namespace capsched {
namespace {

Diagnostic not_open(ProposalId proposal) {
  return alloc::invalid_call(fmt::format("proposal {} is unknown, settled or withdrawn", index_of(proposal)));
}

}  // namespace

struct Allocator::State {
  explicit State(const AllocatorSettings& settings) : books(settings) {}

  /// The books, for a change after which more may fit.
  alloc::Books& change() {
    may_have_more = true;
    if (!node_extremes.empty()) node_extremes.clear();
    return books;
  }

  alloc::Books books;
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
  alloc::Books& books = made->state_->books;
  if (!books.containers.restore(snapshot.containers, snapshot.containers_issued)) {
    return alloc::invalid_call("the snapshot has a container id that is repeated or was never issued");
  }
  for (const auto& [id, spec] : snapshot.containers) {
    if (auto valid = alloc::validate(books, spec); !valid) return valid.error();
    alloc::adopt(books, books.containers.find(id), spec);
  }
  for (const auto& app : snapshot.apps) {
    for (const auto& [key, spec] : app.asks) {
      if (auto done = made->set_ask(app.id, key, spec); !done) return done.error();
    }
  }
  return made;
}

Result<void> Allocator::set_queues(std::span<const QueueSpec> queues) {
  if (auto valid = alloc::validate(state_->books, queues); !valid) return valid;
  alloc::set_queues(state_->change(), queues);
  return {};
}

Result<void> Allocator::set_limits(LabelId label, std::span<const QueueLimits> limits) {
  if (auto valid = alloc::validate(state_->books, label, limits); !valid) return valid;
  alloc::set_limits(state_->change(), label, limits);
  return {};
}

Result<void> Allocator::set_exclusive(LabelId label, bool exclusive) {
  if (auto valid = alloc::validate(label, exclusive); !valid) return valid;
  alloc::set_exclusive(state_->change(), label, exclusive);
  return {};
}

Result<void> Allocator::set_locality_delay(const LocalityDelay& delay) {
  if (auto valid = alloc::validate(delay); !valid) return valid;
  alloc::Books& books = state_->change();
  books.locality_delay = delay;
  books.stale = true;
  return {};
}

Result<std::vector<RunningContainer>> Allocator::set_node(NodeId node, const NodeSpec& spec) {
  if (auto valid = alloc::validate(state_->books, node, spec); !valid) return valid.error();
  return alloc::set_node(state_->change(), node, spec);
}

Result<std::vector<RunningContainer>> Allocator::remove_node(NodeId node) {
  alloc::Node* found = state_->books.find(node);
  if (found == nullptr) return alloc::unknown(node);
  return alloc::remove_node(state_->change(), *found);
}

Result<void> Allocator::set_app(AppId app, const AppSpec& spec) {
  if (auto valid = alloc::validate(state_->books, spec); !valid) return valid;
  alloc::set_app(state_->change(), app, spec);
  return {};
}

Result<std::vector<RunningContainer>> Allocator::remove_app(AppId app) {
  alloc::App* found = state_->books.find(app);
  if (found == nullptr) return alloc::unknown(app);
  return alloc::remove_app(state_->change(), *found);
}

Result<void> Allocator::set_ask(AppId app, AskKey key, const AskSpec& spec) {
  alloc::App* found = state_->books.find(app);
  if (found == nullptr) return alloc::unknown(app);
  if (auto valid = alloc::validate(state_->books, spec); !valid) return valid;
  alloc::set_ask(state_->change(), *found, key, spec);
  return {};
}

Result<ContainerId> Allocator::adopt(const ContainerSpec& spec) {
  if (auto valid = alloc::validate(state_->books, spec); !valid) return valid.error();
  if (!alloc::table_has_room(state_->books, 1)) {
    return alloc::invalid_call(
        fmt::format("there are already {} containers", AllocatorSettings::kMaxContainers));
  }
  alloc::Books& books = state_->change();
  const alloc::Slot slot = books.containers.add();
  alloc::adopt(books, slot, spec);
  return books.containers[slot].id;
}

Result<void> Allocator::release(ContainerId container) {
  const alloc::Slot slot = state_->books.containers.find(container);
  if (slot == alloc::kNoSlot || state_->books.containers[slot].proposal != alloc::kNoSlot) {
    return alloc::invalid_call(fmt::format("container {} is not running", index_of(container)));
  }
  alloc::release(state_->change(), slot);
  return {};
}

std::span<const Proposal> Allocator::decide(Millis now, std::size_t most) {
  const bool has_news = state_->may_have_more || next_wake_up().value_or(kUnlimited) <= now;
  alloc::Books& books = state_->books;
  books.now = now;
  if (!has_news) return {};
  state_->change();
  state_->may_have_more = alloc::decide(books, most, state_->batch);
  return state_->batch.proposals;
}

Result<void> Allocator::confirm(ProposalId proposal) {
  const alloc::Slot slot = alloc::find_proposal(state_->books, proposal);
  if (slot == alloc::kNoSlot) return not_open(proposal);
  state_->may_have_more |= alloc::confirm(state_->books, slot);
  return {};
}

Result<void> Allocator::reject(ProposalId proposal) {
  const alloc::Slot slot = alloc::find_proposal(state_->books, proposal);
  if (slot == alloc::kNoSlot) return not_open(proposal);
  alloc::reject(state_->change(), slot);
  return {};
}

std::optional<Millis> Allocator::next_wake_up() const {
  const alloc::Books& books = state_->books;
  if (state_->may_have_more) return books.now;
  std::optional<Millis> next;
  const auto consider = [&](const auto& by_time) {
    if (!by_time.empty())
      next = std::min(alloc::number_of(by_time.front().rank.value), next.value_or(kUnlimited));
  };
  consider(books.backing_off);
  consider(books.delays);
  consider(books.holds);
  return next;
}

Result<PreemptionRound> Allocator::preempt(Millis now, const PreemptionSettings& settings) {
  if (auto valid = alloc::validate(state_->books, settings); !valid) return valid.error();
  alloc::Books& books = state_->change();
  books.now = now;
  alloc::end_reservations(books);
  const std::vector<alloc::Node*> lifted = alloc::lift_holds(books);
  PreemptionRound round = alloc::preempt(books, now, settings);
  alloc::restore_holds(books, lifted);
  return round;
}

Resources Allocator::label_total(LabelId label) const {
  const alloc::Partition* partition = state_->books.find(label);
  return partition != nullptr ? partition->total.resources()
                              : Resources::filled(state_->books.shares.types());
}

Resources Allocator::queue_usage(QueueId queue, LabelId label) const {
  const alloc::Partition* partition = state_->books.find(label);
  const std::size_t at = index_of(queue);
  const bool has_lane = partition != nullptr && at < partition->lanes.size() && partition->lanes[at];
  if (!has_lane) return Resources::filled(state_->books.shares.types());
  return partition->lanes[at]->used.resources() - alloc::reserved_in(*partition->lanes[at]).sum.resources();
}

Resources Allocator::node_usage(NodeId node) const {
  const alloc::Node* found = state_->books.find(node);
  return found != nullptr ? found->used.resources() : Resources::filled(state_->books.shares.types());
}

Result<std::vector<RunningContainer>> Allocator::containers(AppId app) const {
  const alloc::App* found = state_->books.find(app);
  if (found == nullptr) return alloc::unknown(app);
  return alloc::running_containers(state_->books, *found);
}

Result<std::vector<Wait>> Allocator::waiting(AppId app) const {
  const alloc::App* found = state_->books.find(app);
  if (found == nullptr) return alloc::unknown(app);
  alloc::refresh(state_->books);
  return alloc::explain(state_->books, *found, state_->node_extremes);
}

Result<bool> Allocator::admitted(AppId app) const {
  const alloc::App* found = state_->books.find(app);
  if (found == nullptr) return alloc::unknown(app);
  alloc::refresh(state_->books);
  return found->admitted || !found->has_gang;
}

std::uint64_t Allocator::admissions() const {
  alloc::refresh(state_->books);
  return state_->books.admissions;
}

AllocatorSnapshot Allocator::snapshot() const { return alloc::take_snapshot(state_->books); }

std::vector<std::string> Allocator::audit() const {
  alloc::refresh(state_->books);
  alloc::wake_unblocked(state_->books);
  return alloc::find_faults(state_->books);
}

}  // namespace capsched
