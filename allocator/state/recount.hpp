// Recounts the Ledger's sums from the containers and asks.
#pragma once

#include <map>

#include "allocator/state/audit.hpp"

namespace capsched::alloc {

class Recount {
 public:
  Recount(const SchedulerState& state, Audit& audit) : state_(state), audit_(audit) {}

  void run() {
    audit_.apps([&](const App& app) { check_app(app); });
    audit_.nodes([&](const Node& node) { check_node(node); });
    audit_.queues([&](const PartitionQueue& queue) { check_usage(queue); });
    audit_.partitions([&](const Partition& partition) {
      audit_.expect(partition.exact_total() == sum_for(&partition), "its total");
    });
    audit_.expect(containers_ == table_.size(), "the size of the container table");
    for (const Queue& queue : state_.queues()) check_users(queue);
  }

 private:
  struct AppCounts {
    std::size_t all = 0;
    std::size_t runnable = 0;
    std::size_t asking = 0;
  };

  Amounts& sum_for(const void* record) { return sums_.try_emplace(record, state_.types()).first->second; }

  void charge(const PartitionUser& user, const Amounts& size) {
    sum_for(&user).add(size);
    for (const PartitionQueue* queue = user.leaf; queue != nullptr; queue = queue->parent)
      sum_for(queue).add(size);
  }

  void check_ask(const Ask& ask, std::uint64_t& memory) {
    std::int64_t allocated = 0;
    std::int64_t proposed = 0;
    ask.counts->containers.for_each(table_, [&](Slot slot) {
      const Container& container = table_[slot];
      audit_.expect(container.ask == &ask && container.user->user == ask.app->user &&
                        container.user->leaf->partition == container.node->partition,
                    "a container's owner");
      ++allocated;
      proposed += container.proposal != kNoSlot ? 1 : 0;
      memory += size_of(container)[kMemory];
      sum_for(container.node).add(size_of(container));
      charge(*container.user, size_of(container));
    });
    containers_ += allocated;
    audit_.expect(allocated == ask.allocated() && proposed == ask.counts->proposed &&
                      (allocated > 0 || ask.counts->count > 0),
                  "an ask's count");
    audit_.expect(!*ask.preferred || std::ssize((*ask.preferred)->open) <= proposed,
                  "an ask's count of matches");
  }

  void check_app(const App& app) {
    std::uint64_t memory = 0;
    std::int64_t containers = 0;
    std::size_t asking = 0;
    for (const auto& [key, ask] : app.asks) {
      check_ask(ask, memory);
      containers += ask.allocated();
      asking += ask.pending() > 0 ? 1 : 0;
    }
    audit_.expect(memory == app.memory() && containers == app.usage->containers, "what it holds");
    audit_.expect(asking == app.usage->asking, "its count of asks");
    AppCounts& counts = apps_[app.user];
    ++counts.all;
    counts.runnable += app.runnable() ? 1 : 0;
    counts.asking += asking > 0 ? 1 : 0;
  }

  void check_node(const Node& node) {
    Amounts listed(state_.types());
    node.usage->containers.for_each(table_, [&](Slot slot) { listed.add(size_of(table_[slot])); });
    audit_.expect(node.used() == sum_for(&node) && node.used() == listed, "its usage");
    audit_.expect(keeps_containers(node.state) || node.usage->containers.empty(), "its list of containers");
    sum_for(node.partition).add(node.part_of_total());
  }

  void check_users(const Queue& queue) {
    audit_.about("queue " + queue.spec.path);
    LeafActivity sum;
    for (const auto& [name, user] : queue.users) {
      const auto [all, runnable, asking] = apps_[&user];
      const UserActivity& kept = *user.activity;
      audit_.expect(all > 0 && all == user.apps.size() && runnable == kept.runnable_apps &&
                        asking == kept.asking_apps && kept.active == (runnable > 0 && asking > 0),
                    "a user's count of applications");
      sum.active_users += kept.active ? 1 : 0;
      sum.runnable_users += runnable > 0 ? 1 : 0;
      sum.runnable_apps += runnable;
      sum.asking_apps += asking;
    }
    audit_.expect(sum == *queue.activity, "its count of active users and applications");
  }

  void check_usage(const PartitionQueue& queue) {
    audit_.expect(queue.used() == sum_for(&queue), "its usage");
    UserLoad load{0, Amounts(state_.types())};
    for (const PartitionUser* user : queue.users) {
      audit_.expect(user->used() == sum_for(user), "a user's usage");
      load.ratio_sum += usage_ratio(state_.calculator(), user->used(), queue.partition->total());
      if (user->user->activity->active) load.active_used.add(user->used());
    }
    const UserLoad& kept = queue.leaf_usage->load;
    audit_.expect(
        (load.ratio_sum == kept.ratio_sum || !queue.is_current() || !queue.leaf_usage->ratios_known) &&
            load.active_used == kept.active_used,
        "its users' load");
  }

  const SchedulerState& state_;
  const ContainerTable& table_ = state_.containers();
  Audit& audit_;
  std::size_t containers_ = 0;
  std::map<const void*, Amounts> sums_;  // by node, user, queue or partition
  std::map<const User*, AppCounts> apps_;
};

}  // namespace capsched::alloc
