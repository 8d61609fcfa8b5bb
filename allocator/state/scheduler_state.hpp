// Owns the records, and writes what the host has said into them.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "allocator/state/events.hpp"

namespace capsched::alloc {

/// Everybody reads it. Only the Coordinator holds it as non-const, and tells the other parts what it changes.
class SchedulerState {
 public:
  SchedulerState(const AllocatorSettings& settings, Events& events);

  [[nodiscard]] const AllocatorSettings& settings() const { return settings_; }
  [[nodiscard]] const ResourceCalculator& calculator() const { return calculator_; }
  [[nodiscard]] std::size_t types() const { return calculator_.types(); }
  /// The calculator counts this many types, from the first.
  [[nodiscard]] std::size_t counted() const { return calculator_.counted(); }
  /// Whether the test holds for all of those. It does not stop early: a branch costs more than a test.
  [[gnu::always_inline]] bool all_counted(const auto& holds) const {
    bool all = true;
    for_types(counted(), [&](std::size_t type) { all &= holds(type); });
    return all;
  }
  bool any_counted(const auto& holds) const {
    return !all_counted([&](std::size_t type) { return !holds(type); });
  }
  /// Of the last decision.
  [[nodiscard]] Millis now() const { return now_; }
  /// Over all labels, as of the last refresh.
  [[nodiscard]] const Amounts& cluster_total() const { return cluster_total_; }
  /// The calculator's order, in shares of that.
  [[nodiscard]] bool less(const Amounts& a, const Amounts& b) const {
    return calculator_.less(a, b, cluster_total_);
  }
  /// Of all nodes, whatever their state.
  [[nodiscard]] const Amounts& all_capacity() const { return all_capacity_; }

  [[nodiscard]] const std::deque<Queue>& queues() const { return queues_; }
  /// Each leaf on each label where it has a record.
  [[nodiscard]] std::vector<const PartitionQueue*> leaves() const;
  /// The oldest first.
  [[nodiscard]] const std::vector<std::unique_ptr<const Partition>>& partitions() const {
    return partitions_;
  }
  [[nodiscard]] const std::map<LabelId, const Partition*>& labels() const { return labels_; }
  /// The non-exclusive partitions.
  [[nodiscard]] const std::vector<const Partition*>& lenders() const { return lenders_; }
  /// By id, so some are null.
  [[nodiscard]] const std::vector<std::unique_ptr<const Node>>& nodes() const { return nodes_; }
  [[nodiscard]] const std::map<AppId, App>& apps() const { return apps_; }
  [[nodiscard]] const ContainerTable& containers() const { return *container_table; }
  /// Leaves out unsettled proposals.
  [[nodiscard]] std::vector<RunningContainer> running_containers(const App& app) const;

  // Null if there is none.
  [[nodiscard]] const Partition* find(LabelId label) const;
  [[nodiscard]] const App* find(AppId app) const;
  [[nodiscard]] const Ask* find(AppId app, AskKey key) const;
  [[nodiscard]] const Node* find(NodeId node) const {
    return index_of(node) < nodes_.size() ? nodes_[index_of(node)].get() : nullptr;
  }

  /// `row` is where the ask was last found, which spares the search if it is still there.
  [[nodiscard]] const Ask* find(AppId app, AskKey key, Row row) const {
    const Ask* ask = row < asks_by_row_.size() ? asks_by_row_[row] : nullptr;
    return ask != nullptr && ask->key == key && ask->app->id == app ? ask : find(app, key);
  }

  // Every label, and every queue and user on it, exists in principle. Its record is made on first use.
  const Partition& partition(LabelId label) const;
  const PartitionQueue& on(const Partition& partition, const Queue& queue) const;
  const PartitionUser& on(const Partition& partition, const User& user) const;

  void set_now(Millis now) { now_ = now; }
  /// Returns whether it has changed.
  bool update_cluster_total();

  /// Whether the new table is the old one with more queues at its end, none of them under an old leaf.
  [[nodiscard]] bool only_appends(std::span<const QueueSpec> specs) const;
  /// Returns whether the older queues' ranks of priority have changed.
  bool add_queues(std::span<const QueueSpec> added);
  /// No application may be attached. Returns each surviving queue's new id by its old one.
  std::map<QueueId, QueueId> replace_queues(std::span<const QueueSpec> specs);
  /// The queues' records follow with load_limits().
  void set_limits(const Partition& partition, std::span<const QueueLimits> limits);
  void set_limits(const Partition& partition, const LimitsUpdate& update);
  void load_limits(const PartitionQueue& queue) { read_limits(edit(queue)); }
  void set_exclusive(const Partition& partition, bool exclusive);

  /// It has no name, rack or capacity yet.
  const Node& add_node(NodeId id, const Partition& partition);
  void rename(const Node& node, const NodeSpec& spec);
  /// Its label, state and capacity.
  void set_terms(const Node& node, const NodeSpec& spec);
  void remove(const Node& node);

  /// It is in no queue yet.
  const App& add_app(AppId id);
  void attach(const App& app, QueueId leaf, const std::string& user);
  /// Its user goes with its last application.
  void detach(const App& app);
  void set_terms(const App& app, const AppSpec& spec);
  /// It is detached, and has no asks.
  void remove(const App& app);

  /// Makes it if there is none.
  const Ask& ask(const App& app, AskKey key);
  void set_terms(const Ask& ask, const Partition& partition, const Amounts& size);
  void set_gang(const Ask& ask, const std::optional<GangSpec>& gang) { edit(ask).gang = gang; }
  void remove(const Ask& ask);

  Owned<Ledger, ContainerTable> container_table;

 private:
  // Every record is made here, as non-const.
  template <class Record>
  static Record& edit(const Record& record) {
    return const_cast<Record&>(record);
  }

  void read_limits(PartitionQueue& queue) const;
  void remove(const User& user);

  AllocatorSettings settings_;
  ResourceCalculator calculator_;
  Events& events_;
  Millis now_ = 0;
  Amounts cluster_total_;
  Amounts all_capacity_;

  std::deque<Queue> queues_;
  std::map<std::int32_t, std::uint32_t, std::greater<>> priority_ranks_;
  mutable std::vector<std::unique_ptr<const Partition>> partitions_;
  mutable std::map<LabelId, const Partition*> labels_;
  std::vector<const Partition*> lenders_;
  std::vector<std::unique_ptr<const Node>> nodes_;
  std::map<AppId, App> apps_;
  std::unordered_map<AppId, const App*> apps_by_id_;  // the same, for find()
  std::vector<const Ask*> asks_by_row_;
  std::uint64_t asks_made_ = 0;
  mutable struct { RowPool queues, users, apps, partition_apps, asks; } rows_;
};

}  // namespace capsched::alloc
