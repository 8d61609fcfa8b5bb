#include "allocator/stock/stock_model.hpp"

#include <algorithm>

#include "allocator/stock/preemption/policy.hpp"
#include "allocator/stock/recount.hpp"
#include "allocator/stock/snapshot.hpp"
#include "allocator/stock/waiting.hpp"
#include "allocator/stock/walk/heartbeats.hpp"

namespace capsched::stock {
namespace {

/// Leaves room for the sums of times and intervals.
Millis within_range(Millis time) { return std::clamp(time, -kUnlimited / 2, kUnlimited / 2); }

class StockModel final : public alloc::Model {
 public:
  explicit StockModel(const AllocatorSettings& settings) : state_(settings) {}

  [[nodiscard]] const ResourceCalculator& calculator() const override { return state_.calculator(); }
  [[nodiscard]] std::size_t queue_count() const override { return state_.queues().size(); }
  [[nodiscard]] alloc::QueueFacts facts(QueueId id) const override {
    const Queue& queue = state_.queues()[index_of(id)];
    return {queue.spec, queue.is_leaf(), !queue.users.empty()};
  }
  [[nodiscard]] std::optional<alloc::NodeFacts> facts(NodeId id) const override {
    const Node* node = state_.find(id);
    if (node == nullptr) return std::nullopt;
    return alloc::NodeFacts{node->spec.name, node->spec.label, node->spec.state, node->capacity};
  }
  [[nodiscard]] bool has(AppId app) const override { return state_.apps().contains(app); }
  [[nodiscard]] const Amounts& all_capacity() const override { return state_.all_capacity(); }
  [[nodiscard]] bool has_room_for_a_container() const override { return state_.containers().has_room(1); }

  void set_queues(std::span<const QueueSpec> queues) override { state_.set_queues(queues); }
  void add_queues(std::span<const QueueSpec> added) override { state_.add_queues(added); }
  void set_limits(LabelId label, std::span<const QueueLimits> limits) override {
    Partition& partition = state_.partition(label);
    for (std::size_t at = 0; at < limits.size(); ++at)
      state_.set_limits(partition, id_at<QueueId>(at), limits[at]);
  }
  void update_limits(LabelId label, std::span<const LimitsUpdate> updates) override {
    Partition& partition = state_.partition(label);
    for (const auto& [queue, limits] : updates) state_.set_limits(partition, queue, limits);
  }
  void set_exclusive(LabelId label, bool exclusive) override {
    state_.set_exclusive(state_.partition(label), exclusive);
  }
  void set_locality_delay(const LocalityDelay& delay) override {
    state_.set_pace(state_.scheduling(), delay);
  }
  void set_stock_scheduling(const StockScheduling& scheduling) override {
    state_.set_pace(scheduling, state_.locality_delay());
  }
  std::vector<RunningContainer> set_node(NodeId node, const NodeSpec& spec) override {
    return state_.set_node(node, spec);
  }
  std::vector<RunningContainer> remove_node(NodeId node) override {
    return state_.remove_node(*state_.find(node));
  }
  void set_stopping(NodeId node, const Resources& stopping) override {
    state_.set_stopping(*state_.find(node), calculator().amounts(stopping));
  }
  void set_app(AppId app, const AppSpec& spec) override { state_.set_app(app, spec); }
  std::vector<RunningContainer> remove_app(AppId app) override {
    return state_.remove_app(*state_.find(app));
  }
  bool set_ask(AppId app, AskKey key, const AskSpec& spec) override {
    App* found = state_.find(app);
    if (found != nullptr) state_.set_ask(state_.ask(*found, key), spec);
    return found != nullptr;
  }
  bool restore_ids(const AllocatorSnapshot& from) override { return state_.restore_ids(from); }
  ContainerId adopt(const ContainerSpec& spec, std::optional<ContainerId> restored) override {
    Ask& ask = state_.ask(*state_.find(spec.app), spec.ask);
    return state_
        .containers()[state_.adopt(ask, *state_.find(spec.node), calculator().amounts(spec.size), restored)]
        .id;
  }
  bool release(ContainerId container) override {
    const Slot slot = state_.containers().find(container);
    if (slot == kNoSlot || state_.containers()[slot].proposal != kNoSlot) return false;
    state_.release(slot);
    return true;
  }

  void expect_release(ContainerId container) override { state_.containers().prefetch(container); }

  std::span<const Proposal> decide(Millis now, std::size_t most) override {
    slots_.clear();
    heartbeats_.play(within_range(now), most, slots_);
    proposals_.clear();
    proposed_.resize(slots_.size());
    for (const Slot slot : slots_) {
      const Container& container = state_.containers()[slot];
      ProposedContainer& proposed = proposed_[proposals_.size()] = {container.id, container.node->id};
      proposals_.push_back({ProposalId{index_of(container.id)},
                            container.ask->app->id,
                            container.ask->key,
                            {&proposed, 1},
                            container.locality,
                            container.ask->partition != container.node->partition,
                            false,
                            container.ask->pending > 0});
    }
    return proposals_;
  }
  bool confirm(ProposalId proposal) override {
    const Slot slot = state_.containers().find(proposal);
    if (slot != kNoSlot) state_.confirm(slot);
    return slot != kNoSlot;
  }
  bool reject(ProposalId proposal) override {
    const Slot slot = state_.containers().find(proposal);
    if (slot != kNoSlot) state_.release(slot);
    return slot != kNoSlot;
  }
  [[nodiscard]] Millis next_wake_up() const override { return heartbeats_.next_time().value_or(kUnlimited); }
  PreemptionRound preempt(Millis now, const PreemptionSettings& settings) override {
    current().set_now(within_range(now));
    return preemption_.run_round(state_, state_.now(), settings);
  }
  std::vector<RunningContainer> take_preempted() override { return heartbeats_.take_killed(); }

  [[nodiscard]] Resources label_total(LabelId label) const override {
    const Partition* partition = state_.find(label);
    return (partition != nullptr ? partition->total : state_.zero()).resources();
  }
  [[nodiscard]] Resources queue_usage(QueueId id, LabelId label) const override {
    const PartitionQueue* queue = find(id, label);
    return (queue != nullptr ? queue->used - queue->reserved : state_.zero()).resources();
  }
  [[nodiscard]] Resources queue_reserved(QueueId id, LabelId label) const override {
    const PartitionQueue* queue = find(id, label);
    return (queue != nullptr ? queue->reserved : state_.zero()).resources();
  }
  [[nodiscard]] LeafVisit last_visit(QueueId id) const override {
    if (index_of(id) >= queue_count()) return {};
    const Queue& leaf = state_.queues()[index_of(id)];
    return {leaf.visits, calculator().counted_part(leaf.visited_limit.resources())};
  }
  [[nodiscard]] Resources node_usage(NodeId id) const override {
    const Node* node = state_.find(id);
    return (node != nullptr ? node->used() : state_.zero()).resources();
  }
  [[nodiscard]] std::int64_t count_of(AppId app, AskKey key) const override {
    const auto& asks = state_.apps().at(app).asks;
    const auto found = asks.find(key);
    return found != asks.end() ? found->second.count : 0;
  }
  [[nodiscard]] std::vector<RunningContainer> containers(AppId app) const override {
    return state_.running_containers(state_.apps().at(app));
  }
  std::vector<Wait> waiting(AppId app) override {
    std::vector<Wait> waits;
    for (const Ask* ask : state_.find(app)->pending)
      waits.push_back(explain(current(), heartbeats_.trails(), *ask));
    return waits;
  }
  std::optional<Wait> first_wait(AppId app) override {
    const std::vector<Ask*>& pending = state_.find(app)->pending;
    if (pending.empty()) return std::nullopt;
    return explain(current(), heartbeats_.trails(), *pending.front());
  }
  [[nodiscard]] AllocatorSnapshot snapshot() const override { return snapshot_of(state_); }
  std::vector<std::string> audit() override { return recount(current()); }

 private:
  /// The state, with its nodes in the order of their heartbeats.
  State& current() {
    state_.ring().refresh();
    return state_;
  }

  [[nodiscard]] const PartitionQueue* find(QueueId queue, LabelId label) const {
    const Partition* partition = state_.find(label);
    return partition != nullptr ? partition->find(queue) : nullptr;
  }

  State state_;
  PreemptionPolicy preemption_;
  Heartbeats heartbeats_{state_};
  // Of the last decide().
  std::vector<Slot> slots_;
  std::vector<ProposedContainer> proposed_;
  std::vector<Proposal> proposals_;
};

}  // namespace

std::unique_ptr<alloc::Model> make_stock_model(const AllocatorSettings& settings) {
  return std::make_unique<StockModel>(settings);
}

}  // namespace capsched::stock
