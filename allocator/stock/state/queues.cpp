// The State's queues, labels and settings.
#include <algorithm>
#include <string_view>
#include <utility>

#include "allocator/stock/state/queue_order.hpp"
#include "allocator/stock/state/state.hpp"
#include "allocator/stock/state/users.hpp"

namespace capsched::stock {

State::State(const AllocatorSettings& settings)
    : settings_(settings),
      calculator_(settings.calculator, settings.minimum_allocation, settings.resource_types),
      zero_(settings.resource_types),
      totals_{zero_, zero_},
      ring_(calculator_.counted()) {
  partition(kNoLabel);
}

const Partition* State::find(LabelId label) const {
  const auto found = labels_.find(label);
  return found == labels_.end() ? nullptr : found->second;
}

Partition& State::partition(LabelId label) {
  Partition*& known = labels_[label];
  if (known == nullptr) {
    Partition made{.label = label, .total = zero_, .position = partitions_.size()};
    known = partitions_.emplace_back(std::make_unique<Partition>(std::move(made))).get();
  }
  return *known;
}

PartitionQueue& State::add_record(Partition& partition, const Queue& queue) {
  PartitionQueue* parent = queue.parent != nullptr ? &on(partition, *queue.parent) : nullptr;
  const std::size_t at = index_of(queue.id);
  if (at >= partition.queues.size()) partition.queues.resize(at + 1);
  partition.queues[at] = std::make_unique<PartitionQueue>(PartitionQueue{.queue = &queues_[at],
                                                                         .partition = &partition,
                                                                         .parent = parent,
                                                                         .min = zero_,
                                                                         .max = zero_,
                                                                         .used = zero_,
                                                                         .reserved = zero_,
                                                                         .killable = zero_,
                                                                         .users = {.active_used = zero_}});
  return *partition.queues[at];
}

void State::add_queues(std::span<const QueueSpec> specs) {
  for (const QueueSpec& spec : specs) {
    Queue* parent = queues_.empty() ? nullptr : &queues_[index_of(spec.parent)];
    Queue& queue = queues_.emplace_back(Queue{id_at<QueueId>(queues_.size()), spec, parent});
    if (parent != nullptr) parent->children.push_back(&queue);
  }
}

void State::set_queues(std::span<const QueueSpec> specs) {
  // By id, so that the floats of the user limits add up in one order.
  std::vector<App*> apps;
  for (auto& [id, app] : apps_) apps.push_back(&app);
  std::ranges::sort(apps, {}, &App::id);
  for (App* app : apps) detach(*app);

  const std::deque<Queue> before = std::exchange(queues_, {});
  add_queues(specs);
  std::map<std::string_view, QueueId> ids;
  for (const Queue& queue : queues_) ids.emplace(queue.spec.path, queue.id);
  for (const auto& partition : partitions_) {
    const auto records = std::exchange(partition->queues, {});
    for (std::size_t at = 0; at < records.size(); ++at) {
      const auto heir = ids.find(before[at].spec.path);
      if (!records[at] || heir == ids.end()) continue;
      set_limits(*partition, heir->second, records[at]->limits());
    }
  }

  for (App* app : apps) {
    app->spec.queue = ids.at(before[index_of(app->spec.queue)].spec.path);
    attach(*app);
  }
  note_change();
}

void State::set_limits(Partition& partition, QueueId id, const QueueLimits& limits) {
  PartitionQueue& queue = on(partition, queues_[index_of(id)]);
  partition.has_limits = true;
  queue.min = calculator_.amounts(limits.min);
  queue.max = calculator_.amounts(limits.max);
  queue.stated_capacity = limits.absolute_capacity;
  queue.accessible = limits.accessible;
  if (queue.queue->is_leaf()) follow_limits(queue);
  if (queue.asks > 0 && queue.parent != nullptr) reorder(calculator_, queue);
  note_change();
}

void State::set_exclusive(Partition& partition, bool exclusive) {
  totals_.lenders += (exclusive ? 0 : 1) - (partition.exclusive ? 0 : 1);
  partition.exclusive = exclusive;
  note_change();
}

void State::set_pace(const StockScheduling& scheduling, const LocalityDelay& delay) {
  scheduling_ = scheduling;
  delay_ = delay;
  ring_.set_pace(delay.heartbeat, scheduling.asynchronous_interval);
  for (const auto& node : nodes_) {
    if (!node || !node->reserved) continue;
    node->reserved->ask->may_reserve_after.reset();
    set_due(*node, true);
  }
  note_change();
}

void State::count_asks(PartitionQueue& leaf, std::int64_t asks) {
  for (PartitionQueue* queue = &leaf; queue != nullptr; queue = queue->parent) {
    const bool had_asks = std::exchange(queue->asks, queue->asks + asks) > 0;
    if (queue->parent == nullptr || had_asks == (queue->asks > 0)) continue;
    had_asks ? leave_order(*queue) : enter_order(calculator_, *queue);
  }
}

}  // namespace capsched::stock
