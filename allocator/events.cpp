// Who listens to each event.
#include "allocator/coordinator.hpp"

namespace capsched::alloc {

void Events::queue_added(const PartitionQueue& queue) {
  QueueRefresh::follow_load(queue);
  to_.demand_.rerank(queue);
  to_.demand_.rerank_path(queue);
}

void Events::container_counted(const Container& container, Amount sign) {
  const Node& node = *container.node;
  const App& app = *container.ask->app;
  to_.nodes_.update(node);
  to_.demand_.reconsider(*container.ask);
  if (app.order != AppOrder::kFifo) to_.demand_.update(app);
  if (sign > 0) return;
  to_.starvation_.follow_end(*node.partition);
  to_.reservations_.follow_end(node);
}

void Events::usage_changed(const PartitionUser& user, UsageChange change) {
  const PartitionQueue& leaf = *user.leaf;
  to_.blocked_users_.follow_usage(user);
  to_.demand_.rerank_path_later(leaf);
  if (change == UsageChange::kFell) return to_.gangs_.follow_freed_room(*leaf.partition);
  // A trial compares leaves, but searches no index.
  if (change == UsageChange::kTentative) to_.demand_.measure(leaf);
}

void Events::trial_ended() { to_.demand_.measure_unranked(); }

void Events::user_limit_changed(const PartitionQueue& leaf) {
  to_.blocked_users_.follow_limit(leaf);
  to_.gangs_.follow_user_limit(leaf);
}

void Events::pending_changed(const Ask& ask, std::int64_t before) {
  const bool asks = ask.pending() > 0;
  to_.reservations_.follow_pending(ask);
  if (ask.app->order == AppOrder::kFairBySize) to_.demand_.update(*ask.app);
  if (asks != (before > 0)) {
    if (!asks && ask.preferences() != nullptr) {
      to_.rack_watch_.watch(ask, false);
      to_.delays_.end_wait(ask);
      to_.demand_.reconsider(ask);
    }
    if (asks) to_.queue_refresh_.follow_demand(*ask.app->user->queue);
    to_.demand_.follow_pending(ask);
    to_.shared_classes_.follow_pending(ask);
  }
}

void Events::total_changed(const Partition& partition) { to_.demand_.mark_stale(partition); }

void Events::reserve_changed(const Node& node, bool freed) {
  to_.nodes_.update(node);
  if (!freed) return;
  to_.gangs_.follow_freed_room(*node.partition);
  to_.ams_.follow_change();
  to_.holds_.follow_change();
}

void Events::headroom_changed(const PartitionQueue& leaf) {
  to_.demand_.follow_headroom(leaf);
  to_.gangs_.follow_path(leaf);
}

void Events::indexed(const Node& node) {
  to_.extremes_.follow_room(node);
  to_.shared_classes_.follow(node);
  to_.gangs_.follow(node);
  to_.rack_watch_.follow(node);
  to_.claims_.follow(node);
}

void Events::indexed(const Ask& ask) { to_.borrowing_.follow(ask); }
void Events::indexed(const PartitionApp& app) { to_.borrowing_.follow(app); }

}  // namespace capsched::alloc
