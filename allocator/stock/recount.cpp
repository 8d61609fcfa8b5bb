#include "allocator/stock/recount.hpp"

#include <algorithm>
#include <map>

#include "allocator/stock/state/users.hpp"

namespace capsched::stock {
namespace {

class Recount {
 public:
  explicit Recount(const State& state) : state_(state) {}

  std::vector<std::string> run() && {
    for (const auto& node : state_.nodes()) {
      if (node) count(*node);
    }
    for (const auto& [id, app] : state_.apps()) count(app);
    expect(due_ == state_.reservations_due(), "the number of reservations that are due");
    for (const auto& partition : state_.partitions()) {
      expect(sum(&partition->total) == partition->total, "the total of a label");
      for (const auto& queue : partition->queues) {
        if (queue) check(*queue);
      }
    }
    return std::move(faults_);
  }

 private:
  void expect(bool holds, const std::string& what) {
    if (!holds) faults_.push_back(what + " is wrong");
  }

  /// What that field of a record should be.
  Amounts& sum(const Amounts* field) { return sums_.try_emplace(field, state_.zero()).first->second; }

  void count(const Node& node) {
    Amounts used = state_.zero();
    node.containers.for_each(state_.containers(), [&](Slot slot) {
      const Container& container = state_.containers()[slot];
      used.add(container.size);
      if (container.killable) sum(&node.killable).add(container.size);
      count(*container.ask->app, *node.partition, container.size,
            container.killable ? &PartitionQueue::killable : nullptr);
      sum(&container.ask->app->usage.at(node.spec.label).running).add(container.size);
    });
    expect(used == node.used() && sum(&node.killable) == node.killable,
           "the usage of node " + node.spec.name);
    sum(&node.partition->total).add(adds_all_to_total(node.spec.state) ? node.capacity : used);
    if (!node.reserved) {
      const bool has_room =
          fits(state_.calculator(), state_.calculator().minimum_allocation(), node.free + node.killable);
      return expect(node.awake == (has_room && takes_containers(node.spec.state)),
                    "the wakefulness of node " + node.spec.name);
    }
    const Ask& ask = *node.reserved->ask;
    due_ += node.awake ? 1 : 0;
    expect(std::ranges::count(ask.reserved, &node) == 1 &&
               node.partition->reserved.at(node.reserved->position) == &node &&
               (node.awake || ask.pending > 0),
           "the reservation of node " + node.spec.name);
    count(*ask.app, *node.partition, node.reserved->size, &PartitionQueue::reserved);
    sum(&ask.app->usage.at(node.spec.label).reserved).add(node.reserved->size);
  }

  void count(const App& app, const Partition& partition, const Amounts& size, Amounts PartitionQueue::*also) {
    const PartitionQueue* leaf = partition.find(app.leaf->id);
    sum(&app.user->usage.at(partition.label).used).add(size);
    if (app.user->activating_apps > 0) sum(&leaf->users.active_used).add(size);
    for (const PartitionQueue* queue = leaf; queue != nullptr; queue = queue->parent) {
      sum(&queue->used).add(size);
      if (also != nullptr) sum(&(queue->*also)).add(size);
    }
  }

  void count(const App& app) {
    const std::string name = " of application " + std::to_string(index_of(app.id));
    std::vector<const Ask*> pending;
    for (const auto& [key, ask] : app.asks) {
      expect(ask.pending == std::max<std::int64_t>(ask.count - ask.unsettled, 0), "a count" + name);
      if (ask.pending == 0) continue;
      pending.push_back(&ask);
      for (const PartitionQueue* queue = ask.partition->find(app.leaf->id); queue != nullptr;
           queue = queue->parent)
        ++asks_[queue];
    }
    expect(std::ranges::equal(pending, app.pending), "the list of asks" + name);
    const AppLine& line = app.spec.runnable ? app.leaf->line_of(app) : app.leaf->held_back;
    expect(line.find(app.rank) == app.place && app.place->second == &app, "the place" + name);
    for (const auto& [label, usage] : app.usage) {
      expect(sum(&usage.running) == usage.running && sum(&usage.reserved) == usage.reserved,
             "the usage" + name);
      const Amounts& used = used_by(state_, *app.user, label);
      expect(sum(&used) == used, "the usage of the user" + name);
    }
  }

  void check(const PartitionQueue& queue) {
    const std::string name = " of queue " + queue.queue->spec.path;
    for (const Amounts* field : {&queue.used, &queue.reserved, &queue.killable, &queue.users.active_used})
      expect(sum(field) == *field, "the usage" + name);
    std::int64_t traders = queue.partition->label == kNoLabel && queue.queue->may_trade ? 1 : 0;
    for (const Queue* child : queue.queue->children) {
      if (const PartitionQueue* below = queue.partition->find(child->id)) traders += below->traders;
    }
    expect(traders == queue.traders, "the traders" + name);
    expect(asks_[&queue] == queue.asks, "the demand" + name);
    const auto is_asking = [&](const Queue* child) { return asks_[queue.partition->find(child->id)] > 0; };
    const auto is_filed = [](const RankedQueue& child) {
      return child.queue->asks > 0 && child.rank == child.queue->rank;
    };
    expect(std::ranges::count_if(queue.queue->children, is_asking) == std::ssize(queue.asking) &&
               std::ranges::all_of(queue.asking, is_filed) &&
               std::is_sorted(queue.asking.begin(), queue.asking.end(),
                              [](const auto& a, const auto& b) { return a.rank < b.rank; }),
           "the order" + name);
  }

  const State& state_;
  std::map<const Amounts*, Amounts> sums_;
  std::map<const PartitionQueue*, std::int64_t> asks_;
  std::int64_t due_ = 0;
  std::vector<std::string> faults_;
};

}  // namespace

std::vector<std::string> recount(const State& state) { return Recount(state).run(); }

}  // namespace capsched::stock
