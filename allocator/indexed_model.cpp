#include "allocator/indexed_model.hpp"

#include "allocator/coordinator.hpp"

namespace capsched::alloc {
namespace {

class IndexedModel final : public Model {
 public:
  explicit IndexedModel(const AllocatorSettings& settings) : coordinator_(settings) {}

  [[nodiscard]] const ResourceCalculator& calculator() const override { return view().calculator(); }
  [[nodiscard]] std::size_t queue_count() const override { return view().queues().size(); }
  [[nodiscard]] QueueFacts facts(QueueId id) const override {
    const Queue& queue = view().queues()[index_of(id)];
    return {queue.spec, queue.leaf, !queue.users.empty()};
  }
  [[nodiscard]] std::optional<NodeFacts> facts(NodeId id) const override {
    const Node* node = view().find(id);
    if (node == nullptr) return std::nullopt;
    return NodeFacts{node->name, node->partition->label, node->state, node->capacity};
  }
  [[nodiscard]] bool has(AppId app) const override { return view().find(app) != nullptr; }
  [[nodiscard]] const Amounts& all_capacity() const override { return view().all_capacity(); }
  [[nodiscard]] bool has_room_for_a_container() const override { return view().containers().has_room(1); }

  void set_queues(std::span<const QueueSpec> queues) override { change().set_queues(queues); }
  void add_queues(std::span<const QueueSpec> added) override { change().add_queues(added); }
  void set_limits(LabelId label, std::span<const QueueLimits> limits) override {
    change().set_limits(label, limits);
  }
  void update_limits(LabelId label, std::span<const LimitsUpdate> updates) override {
    change().update_limits(label, updates);
  }
  void set_exclusive(LabelId label, bool exclusive) override { change().set_exclusive(label, exclusive); }
  void set_locality_delay(const LocalityDelay& delay) override { change().set_locality_delay(delay); }
  std::vector<RunningContainer> set_node(NodeId node, const NodeSpec& spec) override {
    return change().set_node(node, spec);
  }
  std::vector<RunningContainer> remove_node(NodeId node) override {
    return change().remove_node(*view().find(node));
  }
  void set_stopping(NodeId node, const Resources& stopping) override {
    change().set_stopping(*view().find(node), Amounts(stopping, view().types()));
  }
  void set_app(AppId app, const AppSpec& spec) override { change().set_app(app, spec); }
  std::vector<RunningContainer> remove_app(AppId app) override {
    return change().remove_app(*view().find(app));
  }
  bool set_ask(AppId app, AskKey key, const AskSpec& spec) override {
    const App* found = view().find(app);
    if (found != nullptr) change().set_ask(*found, key, spec);
    return found != nullptr;
  }
  bool restore_ids(const AllocatorSnapshot& from) override { return coordinator_.restore_ids(from); }
  ContainerId adopt(const ContainerSpec& spec, std::optional<ContainerId> restored) override {
    return change().adopt(spec, restored);
  }
  [[gnu::flatten]] bool release(ContainerId container) override {
    const Slot slot = view().containers().find(container);
    if (slot == kNoSlot || view().containers()[slot].proposal != kNoSlot) return false;
    change().finish(slot);
    return true;
  }

  void expect_release(ContainerId container) override { coordinator_.expect_release(container); }

  [[gnu::flatten]] std::span<const Proposal> decide(Millis now, std::size_t most) override {
    const bool has_news = may_have_more_ || coordinator_.next_timer() <= now;
    coordinator_.set_now(now);
    if (!has_news) return {};
    may_have_more_ = coordinator_.decide(most, batch_);
    return batch_.proposals;
  }
  [[gnu::flatten]] bool confirm(ProposalId proposal) override {
    const Slot slot = view().containers().find(proposal);
    if (slot != kNoSlot) may_have_more_ |= coordinator_.confirm(slot);
    return slot != kNoSlot;
  }
  bool reject(ProposalId proposal) override {
    const Slot slot = view().containers().find(proposal);
    if (slot != kNoSlot) change().reject(slot);
    return slot != kNoSlot;
  }
  [[nodiscard, gnu::flatten]] Millis next_wake_up() const override {
    return may_have_more_ ? view().now() : coordinator_.next_timer();
  }
  PreemptionRound preempt(Millis now, const PreemptionSettings& settings) override {
    coordinator_.set_now(now);
    may_have_more_ = true;
    return coordinator_.preempt(settings);
  }

  [[nodiscard]] Resources label_total(LabelId label) const override {
    const Partition* partition = view().find(label);
    return partition != nullptr ? partition->exact_total().resources() : nothing();
  }
  [[nodiscard]] Resources queue_usage(QueueId queue, LabelId label) const override {
    const Partition* partition = view().find(label);
    const PartitionQueue* found = partition != nullptr ? partition->find(queue) : nullptr;
    return found != nullptr ? found->used().resources() : nothing();
  }
  [[nodiscard]] Resources node_usage(NodeId node) const override {
    const Node* found = view().find(node);
    return found != nullptr ? found->used().resources() : nothing();
  }
  [[nodiscard]] std::int64_t count_of(AppId app, AskKey key) const override {
    const Ask* ask = view().find(app, key);
    return ask != nullptr ? ask->counts->count : 0;
  }
  [[nodiscard]] std::vector<RunningContainer> containers(AppId app) const override {
    return view().running_containers(*view().find(app));
  }
  std::vector<Wait> waiting(AppId app) override {
    std::vector<Wait> waits;
    for (const auto& [key, ask] : view().find(app)->asks) {
      if (ask.pending() > 0) waits.push_back(coordinator_.explain(ask, true));
    }
    return waits;
  }
  std::optional<Wait> first_wait(AppId app) override {
    for (const auto& [key, ask] : view().find(app)->asks) {
      if (ask.pending() > 0) return coordinator_.explain(ask, false);
    }
    return std::nullopt;
  }
  [[nodiscard]] std::vector<GangHold> holds() const override { return coordinator_.holds(); }
  [[nodiscard]] AllocatorSnapshot snapshot() const override { return coordinator_.snapshot(); }
  std::vector<std::string> audit() override { return coordinator_.audit(); }

  bool admitted(AppId app) override {
    coordinator_.refresh();
    return coordinator_.admission().is_admitted(*view().find(app));
  }
  std::uint64_t admissions() override {
    coordinator_.refresh();
    return coordinator_.admission().admissions();
  }

 private:
  [[nodiscard]] const SchedulerState& view() const { return coordinator_.state(); }
  [[nodiscard]] Resources nothing() const { return Resources::filled(view().types()); }
  /// The coordinator, for a change after which more may fit.
  Coordinator& change() {
    may_have_more_ = true;
    coordinator_.follow_news();
    return coordinator_;
  }

  Coordinator coordinator_;
  Batch batch_;
  bool may_have_more_ = false;
};

}  // namespace

std::unique_ptr<Model> make_indexed_model(const AllocatorSettings& settings) {
  return std::make_unique<IndexedModel>(settings);
}

}  // namespace capsched::alloc
