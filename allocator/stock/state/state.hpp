// All that the stock model knows: what the host has said, what runs and what is reserved.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "allocator/stock/state/arithmetic.hpp"
#include "allocator/stock/state/records.hpp"
#include "allocator/stock/state/ring.hpp"

namespace capsched::stock {

/// Its arguments have been validated. Each list that is returned is of the containers that are lost.
class State {
 public:
  explicit State(const AllocatorSettings& settings);
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  [[nodiscard]] const AllocatorSettings& settings() const { return settings_; }
  [[nodiscard]] const StockScheduling& scheduling() const { return scheduling_; }
  [[nodiscard]] const LocalityDelay& locality_delay() const { return delay_; }
  [[nodiscard]] const ResourceCalculator& calculator() const { return calculator_; }
  [[nodiscard]] const Amounts& zero() const { return zero_; }
  /// The calculator's order, in shares of the whole cluster.
  [[nodiscard]] bool less(const Amounts& a, const Amounts& b) const {
    return calculator_.less(a, b, totals_.cluster);
  }
  [[nodiscard]] Millis now() const { return now_; }
  void set_now(Millis now) { now_ = now; }
  /// Rises with every change that could give a heartbeat another result.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  void note_change() { ++version_; }
  [[nodiscard]] Ring& ring() { return ring_; }
  [[nodiscard]] const Ring& ring() const { return ring_; }

  // queues.cpp

  /// By QueueId.
  [[nodiscard]] const std::deque<Queue>& queues() const { return queues_; }
  /// The default partition first, then the oldest.
  [[nodiscard]] const std::vector<std::unique_ptr<Partition>>& partitions() const { return partitions_; }
  [[nodiscard]] Partition& default_partition() const { return *partitions_.front(); }
  [[nodiscard]] const Partition* find(LabelId label) const;
  /// Whether any label is non-exclusive.
  [[nodiscard]] bool has_lenders() const { return totals_.lenders > 0; }
  // Every label, and every queue on it, exists in principle. Its record is made on first use.
  Partition& partition(LabelId label);
  PartitionQueue& on(Partition& partition, const Queue& queue) {
    PartitionQueue* known = partition.find(queue.id);
    return known != nullptr ? *known : add_record(partition, queue);
  }
  void set_queues(std::span<const QueueSpec> specs);
  void add_queues(std::span<const QueueSpec> specs);
  void set_limits(Partition& partition, QueueId id, const QueueLimits& limits);
  void set_exclusive(Partition& partition, bool exclusive);
  void set_pace(const StockScheduling& scheduling, const LocalityDelay& delay);

  // nodes.cpp

  /// By id, so some are null.
  [[nodiscard]] const std::vector<std::unique_ptr<Node>>& nodes() const { return nodes_; }
  [[nodiscard]] Node* find(NodeId node) const {
    return index_of(node) < nodes_.size() ? nodes_[index_of(node)].get() : nullptr;
  }
  /// The nodes that Hadoop's scheduler knows: those that keep containers.
  [[nodiscard]] std::int64_t node_count() const { return totals_.nodes; }
  /// Over all labels.
  [[nodiscard]] const Amounts& cluster_total() const { return totals_.cluster; }
  /// Of all nodes, whatever their state.
  [[nodiscard]] const Amounts& all_capacity() const { return totals_.capacity; }
  std::vector<RunningContainer> set_node(NodeId id, const NodeSpec& spec);
  std::vector<RunningContainer> remove_node(Node& node);
  void set_stopping(Node& node, const Amounts& stopping);

  // apps.cpp

  [[nodiscard]] const std::unordered_map<AppId, App>& apps() const { return apps_; }
  [[nodiscard]] App* find(AppId app);
  void set_app(AppId id, const AppSpec& spec);
  std::vector<RunningContainer> remove_app(App& app);
  /// Makes it if there is none.
  Ask& ask(App& app, AskKey key);
  void set_ask(Ask& ask, const AskSpec& spec);
  /// Hadoop's fair order follows usage only when the leaf is next gone through, and only for the applications
  /// that have since made or ended a container or a reservation. Fulfilling a reservation is not among those.
  void reorder_apps(Queue& leaf);
  /// As the host would state them now.
  [[nodiscard]] std::optional<Preferences> preferences_of(const Ask& ask) const;

  // containers.cpp

  [[nodiscard]] const ContainerTable& containers() const { return table_; }
  [[nodiscard]] RunningContainer describe(Slot slot) const;
  /// In the order of its asks, and then the oldest first. Leaves out unsettled proposals.
  [[nodiscard]] std::vector<RunningContainer> running_containers(const App& app) const;
  bool restore_ids(const AllocatorSnapshot& from) { return table_.restore(from); }
  /// Under a restored id, or else a new one.
  Slot adopt(Ask& ask, Node& node, const Amounts& size, std::optional<ContainerId> restored);
  /// If the node is reserved, that must be for this ask, and the container takes the reservation's place.
  Slot propose(Ask& ask, Node& node, Locality locality);
  void confirm(Slot proposal);
  /// Ends a container, or withdraws a proposal.
  void release(Slot slot);
  /// Ends a confirmed container, and says what it was.
  RunningContainer kill(Slot container);
  void mark_killable(Slot slot);
  /// By their numbers.
  [[nodiscard]] const std::map<std::uint64_t, Slot>& killable() const { return killable_; }

  // reservations.cpp

  void reserve(Ask& ask, Node& node);
  void unreserve(Node& node);
  /// Both nodes have the same label, and `to` is not reserved.
  void move_reservation(Node& from, Node& to);
  /// A reserved node is awake only while its heartbeat could end the reservation. This many are.
  [[nodiscard]] std::int64_t reservations_due() const { return totals_.reservations_due; }
  void set_due(Node& reserved, bool due);
  /// How often the ask's reserved nodes have been offered in vain, since it last gained or lost one.
  [[nodiscard]] std::int64_t re_reservations(const Ask& ask) const;
  /// An ask with a reservation for each container that it lacks may make a spare one only after this time.
  [[nodiscard]] Millis may_reserve_after(Ask& ask) const;

 private:
  PartitionQueue& add_record(Partition& partition, const Queue& queue);
  void count_asks(PartitionQueue& leaf, std::int64_t asks);

  Place place_of(const std::string& name);
  void count_node(const Node& node, int sign);
  void add_to_total(Partition& partition, const Amounts& amounts, int sign);
  std::vector<RunningContainer> vacate(Node& node, bool of_containers);
  void follow_room(Node& node);

  void attach(App& app);
  void detach(App& app);
  void count_app(App& app, int sign);
  void file(App& app, bool in);
  void mark_for_reordering(App& app);
  void follow_traders(Queue& leaf);
  void set_activates_user(App& app, bool activates);
  void follow_count(Ask& ask);
  void count_pending(Ask& ask, int sign);
  void count_places(const Container& container, int sign);

  Slot add_container(Slot slot, Ask& ask, Node& node, const Amounts& size);
  void charge(const Container& container, int sign);
  void charge(const Node& node, const Reservation& reservation, int sign);
  void end_reservation(Node& node);
  void charge_user(App& app, PartitionQueue& leaf, const Amounts& size, int sign);
  void restart_reservations(Ask& ask);
  void wake_reservations(const Ask& ask);

  AllocatorSettings settings_;
  StockScheduling scheduling_;
  LocalityDelay delay_;
  ResourceCalculator calculator_;
  Amounts zero_;
  Millis now_ = 0;
  std::uint64_t version_ = 1;
  struct {
    Amounts cluster;
    Amounts capacity;
    std::int64_t nodes = 0;
    std::int64_t lenders = 0;
    std::int64_t reservations_due = 0;
    std::uint64_t numbers = 0;  ///< given to containers and reservations
  } totals_;

  std::deque<Queue> queues_;
  std::vector<std::unique_ptr<Partition>> partitions_;
  std::map<LabelId, Partition*> labels_;
  std::vector<std::unique_ptr<Node>> nodes_;
  Ring ring_;
  std::unordered_map<std::string, Place> places_;
  std::vector<const std::string*> place_names_;
  std::unordered_map<AppId, App> apps_;
  ContainerTable table_;
  std::map<std::uint64_t, Slot> killable_;
};

}  // namespace capsched::stock
