// What stands behind Allocator: the indexed allocator, or the model of stock Hadoop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capsched/allocator_types.hpp"
#include "capsched/preemption.hpp"
#include "core/resource_calculator.hpp"

namespace capsched::alloc {

struct QueueFacts {
  const QueueSpec& spec;
  bool is_leaf = false;
  bool has_apps = false;
};

struct NodeFacts {
  const std::string& name;
  LabelId label = kNoLabel;
  NodeState state = NodeState::kRunning;
  const Amounts& capacity;
};

/// Calls are as in Allocator, which has validated their arguments. One that returns false has met an unknown
/// id, and has changed nothing.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  // What validation reads.
  [[nodiscard]] virtual const ResourceCalculator& calculator() const = 0;
  [[nodiscard]] virtual std::size_t queue_count() const = 0;
  [[nodiscard]] virtual QueueFacts facts(QueueId queue) const = 0;
  [[nodiscard]] virtual std::optional<NodeFacts> facts(NodeId node) const = 0;
  [[nodiscard]] virtual bool has(AppId app) const = 0;
  /// Of all nodes, whatever their state.
  [[nodiscard]] virtual const Amounts& all_capacity() const = 0;
  [[nodiscard]] virtual bool has_room_for_a_container() const = 0;

  virtual void set_queues(std::span<const QueueSpec> queues) = 0;
  virtual void add_queues(std::span<const QueueSpec> added) = 0;
  virtual void set_limits(LabelId label, std::span<const QueueLimits> limits) = 0;
  virtual void update_limits(LabelId label, std::span<const LimitsUpdate> updates) = 0;
  virtual void set_exclusive(LabelId label, bool exclusive) = 0;
  virtual void set_locality_delay(const LocalityDelay& delay) = 0;
  virtual std::vector<RunningContainer> set_node(NodeId node, const NodeSpec& spec) = 0;
  virtual std::vector<RunningContainer> remove_node(NodeId node) = 0;
  virtual void set_stopping(NodeId node, const Resources& stopping) = 0;
  virtual void set_app(AppId app, const AppSpec& spec) = 0;
  virtual std::vector<RunningContainer> remove_app(AppId app) = 0;
  virtual bool set_ask(AppId app, AskKey key, const AskSpec& spec) = 0;
  /// False if no table could have issued the snapshot's ids.
  virtual bool restore_ids(const AllocatorSnapshot& from) = 0;
  /// Under a restored id, or else a new one.
  virtual ContainerId adopt(const ContainerSpec& spec, std::optional<ContainerId> restored) = 0;
  virtual bool release(ContainerId container) = 0;
  virtual void expect_release(ContainerId container) = 0;

  virtual std::span<const Proposal> decide(Millis now, std::size_t most) = 0;
  virtual bool confirm(ProposalId proposal) = 0;
  virtual bool reject(ProposalId proposal) = 0;
  [[nodiscard]] virtual Millis next_wake_up() const = 0;  ///< kUnlimited for never
  virtual PreemptionRound preempt(Millis now, const PreemptionSettings& settings) = 0;

  [[nodiscard]] virtual Resources label_total(LabelId label) const = 0;
  [[nodiscard]] virtual Resources queue_usage(QueueId queue, LabelId label) const = 0;
  [[nodiscard]] virtual Resources node_usage(NodeId node) const = 0;
  [[nodiscard]] virtual std::int64_t count_of(AppId app, AskKey key) const = 0;
  [[nodiscard]] virtual std::vector<RunningContainer> containers(AppId app) const = 0;
  virtual std::vector<Wait> waiting(AppId app) = 0;
  virtual std::optional<Wait> first_wait(AppId app) {
    const std::vector<Wait> waits = waiting(app);
    return waits.empty() ? std::nullopt : std::optional(waits.front());
  }
  [[nodiscard]] virtual AllocatorSnapshot snapshot() const = 0;
  virtual std::vector<std::string> audit() = 0;

  // Only the indexed allocator knows gangs.
  virtual bool admitted(AppId /*app*/) { return true; }
  virtual std::uint64_t admissions() { return 0; }
  [[nodiscard]] virtual std::vector<GangHold> holds() const { return {}; }

  // Only stock Hadoop has these.
  virtual void set_stock_scheduling(const StockScheduling& /*scheduling*/) {}
  virtual std::vector<RunningContainer> take_preempted() { return {}; }
  [[nodiscard]] virtual Resources queue_reserved(QueueId /*queue*/, LabelId /*label*/) const {
    return Resources::filled(calculator().types());
  }
  [[nodiscard]] virtual LeafVisit last_visit(QueueId /*leaf*/) const { return {}; }
};

}  // namespace capsched::alloc
