#include "allocator/coordinator.hpp"

#include <algorithm>
#include <utility>

#include "allocator/state/recount.hpp"

namespace capsched::alloc {

Coordinator::Coordinator(const AllocatorSettings& settings) : state_(settings, events_) {}

AllocatorSnapshot Coordinator::snapshot() const {
  AllocatorSnapshot snapshot{.settings = state_.settings(),
                             .containers_issued = state_.containers().issued(),
                             .locality_delay = delays_.settings()};
  for (const Partition* lender : state_.lenders()) snapshot.non_exclusive.insert(lender->label);
  for (const Queue& queue : state_.queues()) snapshot.queues.push_back(queue.spec);
  for (const auto& [label, partition] : state_.labels()) {
    if (!partition->limits.empty()) snapshot.labels.push_back({label, partition->limits});
  }
  for (const auto& node : state_.nodes()) {
    if (!node) continue;
    snapshot.nodes.push_back(
        {node->id,
         {node->name, node->rack, node->partition->label, node->capacity.resources(), node->state}});
  }
  for (const auto& [id, app] : state_.apps()) {
    snapshot.apps.push_back({id, admission_.spec_of(app)});
    for (const auto& [key, ask] : app.asks) {
      if (ask.home == nullptr) continue;
      snapshot.apps.back().asks.push_back({key,
                                           {ask.size.resources(), ask.partition().label, ask.counts->count,
                                            ask.gang, Ledger::stated_preferences(ask)}});
    }
    for (RunningContainer& container : state_.running_containers(app))
      snapshot.containers.push_back(std::move(container));
  }
  // Booked in this order, each node and ask gets its list back as it was.
  std::ranges::sort(snapshot.containers, {}, &RunningContainer::id);
  return snapshot;
}

std::vector<GangHold> Coordinator::holds() const {
  std::vector<GangHold> all;
  for (const Hold& hold : holds_.all()) {
    all.push_back({hold.ask->app->id, hold.ask->key, {}, hold.since, hold.until});
    for (const Node* node : hold.nodes) all.back().nodes.push_back(node->id);
  }
  return all;
}

Millis Coordinator::next_timer() const {
  const auto first_of = [](const auto& by_time) {
    return by_time.empty() ? kUnlimited : number_of(by_time.front().rank.value);
  };
  const Millis of_asks = std::min(first_of(demand_.backing_off()), first_of(delays_.timers()));
  const Millis of_holds = std::min(hold_review_.next_time(), holds_.next_look());
  const Millis of_nodes = std::min(first_of(reservations_.timers()), claims_.next_look());
  return std::min(of_asks, std::min(of_holds, of_nodes));
}

void Coordinator::rerank_paths() {
  demand_.rerank_paths([this](const PartitionQueue& leaf) { gangs_.follow_path(leaf); });
}

void Coordinator::refresh() {
  rerank_paths();
  if (demand_.take_stale()) {
    refresh_partitions();
  } else if (queue_refresh_.has_work()) {
    refresh_queues();
  }
  if (admission_.has_candidates()) admit();
}

[[gnu::noinline]] void Coordinator::admit() {
  while (const App* app = admission_.admit_next()) set_runnable(*app, admission_.may_run(*app));
}

void Coordinator::refresh_lending() {
  for (const auto& partition : state_.partitions()) {
    const bool kept_room = partition->keeps_room();
    if (!Lending::refresh(state_, *partition) || kept_room || !partition->keeps_room()) continue;
    nodes_.start_packing(*partition);
    nodes_.mark_stale(*partition);
  }
}

[[gnu::noinline]] void Coordinator::refresh_partitions() {
  refresh_lending();
  nodes_.refresh();
  if (state_.update_cluster_total()) blocked_users_.follow_cluster_total();
  boost::container::small_vector<const Partition*, 4> changed;
  for (const auto& partition : state_.partitions()) {
    if (demand_.take_stale(*partition)) changed.push_back(partition.get());
  }
  for (const Partition* partition : changed) queue_refresh_.outdate(*partition);
  refresh_queues();
  for (const Partition* partition : changed) gangs_.follow_refresh(*partition);
  delays_.wake_all();
  admission_.reopen_all();
}

[[gnu::noinline]] void Coordinator::refresh_queues() {
  queue_refresh_.run([&](const PartitionQueue& queue, bool outdated) {
    if (!outdated) {
      demand_.update(queue);
      // Users are held against their limit in shares of the whole cluster, so its total concerns every label.
      return events_.user_limit_changed(queue);
    }
    state_.load_limits(queue);
    demand_.rerank(queue);
    ledger_.follow_limits(queue);
    gangs_.follow_headroom(queue);
  });
}

// Brings back the users and asks that may have become unblocked.
void Coordinator::wake_unblocked() {
  blocked_users_.wake();
  gangs_.wake();
  ams_.wake();
  delays_.wake();
  demand_.end_back_offs();
  if (!rack_watch_.is_in_use()) return;
  for (const auto& partition : state_.partitions()) rack_watch_.wake(*partition);
}

std::vector<std::string> Coordinator::audit() {
  refresh();
  wake_unblocked();
  Audit audit(state_);
  const auto audit_each = [&](auto&... part) { (part.audit(audit), ...); };
  audit_each(nodes_, demand_, blocked_users_, shared_classes_, queue_refresh_, extremes_, delays_,
             rack_watch_, borrowing_, admission_, ams_, gangs_, hold_review_, claims_);
  Lending::audit(audit);
  std::map<const PartitionQueue*, QueueReserve> headroom = holds_.audit(audit);
  reservations_.audit(audit, headroom);
  audit.queues([&](const PartitionQueue& queue) {
    audit.expect(*queue.reserved == headroom[&queue], "its reserved headroom");
  });
  const auto is_reserved = [](const auto& node) { return node && node->is_reserved(); };
  audit.expect(
      std::ranges::count_if(state_.nodes(), is_reserved) == std::ssize(reservations_.timers().collect()),
      "the number of reserved nodes");
  Recount(state_, audit).run();
  return std::move(audit).faults();
}

}  // namespace capsched::alloc
