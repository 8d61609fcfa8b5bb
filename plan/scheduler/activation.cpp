#include "plan/scheduler/activation.hpp"

#include <utility>

namespace capsched::scheduling {

Activation::Activation(const HostedCluster& host, const AppTable& apps, Headroom& headroom)
    : host_(host), apps_(apps), headroom_(headroom), parallel_(host) {
  follow_queues({});
  update_below(kRootQueue, {});
}

void Activation::accept(AppId id) {
  const QueueId leaf = apps_.at(id).spec.queue;
  catch_up(leaf);
  occupied_.add(host_.tree(), leaf);
}

void Activation::enqueue(AppId id) {
  const AppSpec& spec = apps_.at(id).spec;
  if (parallel_.add(id, spec.queue, spec.user)) enter_am_limits(id);
}

void Activation::set_asking(AppId id, const App& app, bool asking) {
  asking || host_.predicts_hadoop() ? catch_up(app.spec.queue) : visit(app.spec.queue);
  Leaf& leaf = leaves_[index_of(app.spec.queue)];
  leaf.user_limit_is_stale |= leaf.am_limits.set_asking(id, app.spec.user, asking);
}

void Activation::remove(AppId id) {
  const QueueId leaf = apps_.at(id).spec.queue;
  catch_up(leaf);
  update_headroom(leaf);
  occupied_.remove(host_.tree(), leaf);
  leaves_[index_of(leaf)].am_limits.remove(id);
  activate(leaf);
  for (const AppId freed : parallel_.remove(id)) enter_am_limits(freed);
}

std::vector<AppId> Activation::take_activated() { return std::exchange(activated_, {}); }

void Activation::follow_queues(const Renumbering& moved) {
  const std::size_t queues = host_.tree().queues.size();
  std::deque<Leaf> before = moved.empty() ? std::deque<Leaf>() : std::exchange(leaves_, {});
  std::vector<Leaf*> heirs(moved.empty() ? 0 : queues);
  for (std::size_t old = 0; old < moved.size(); ++old) {
    if (const std::optional<QueueId> now = moved[old]) heirs[index_of(*now)] = &before[old];
  }
  while (leaves_.size() < queues) {
    const auto id = id_at<QueueId>(leaves_.size());
    Leaf* heir = heirs.empty() ? nullptr : heirs[index_of(id)];
    leaves_.push_back(heir != nullptr ? std::move(*heir) : Leaf{AmLimits(host_, id)});
    leaves_.back().am_limits.renumber(id);
  }
  if (moved.empty()) return;
  for (auto& [old, tried] : std::exchange(shut_out_, {})) {
    if (const std::optional<QueueId> now = moved[index_of(old)]) shut_out_[*now] = std::move(tried);
  }
  occupied_.follow_queues(host_.tree(), moved);
  headroom_.forget_queues();
  headroom_.update_below(kRootQueue, occupied_.queues());
  for (const QueueId queue : occupied_.queues()) catch_up(queue, false);
  for (const AppId freed : parallel_.reload()) enter_am_limits(freed);
}

void Activation::update_below(QueueId top, std::span<const QueueId> in_demand) {
  headroom_.update_below(top, occupied_.queues());
  for (const QueueId queue : in_demand) {
    if (!headroom_.was_updated(queue)) continue;
    catch_up(queue, false);
    activate(queue);
    // Hadoop then works out the user limit for each active application.
    AmLimits& limits = leaves_[index_of(queue)].am_limits;
    if (limits.has_active()) limits.recount_pending_users();
  }
}

Hold Activation::hold_on(AppId id) const {
  const QueueId leaf = apps_.at(id).spec.queue;
  if (const std::optional<Hold> parked = parallel_.hold_on(id, leaf)) return *parked;
  return am_limits_of(leaf).hold_on(id);
}

Reason Activation::why_pending(AppId id) const {
  if (std::optional<Reason> parked = parallel_.why_pending(id)) return *parked;
  return am_limits_of(apps_.at(id).spec.queue).why_pending(id);
}

void Activation::enter_am_limits(AppId id) {
  const App& app = apps_.at(id);
  catch_up(app.spec.queue);
  update_headroom(app.spec.queue);
  note_if_shut_out(app.spec.queue);
  leaves_[index_of(app.spec.queue)].am_limits.add_pending(id, app);
  activate(app.spec.queue);
}

void Activation::update_headroom(QueueId leaf) {
  if (!host_.predicts_hadoop()) headroom_.visit(leaf, headroom_.told_now(leaf));
}

void Activation::note_if_shut_out(QueueId leaf) {
  if (host_.predicts_hadoop() || am_limits_of(leaf).has_active_users()) return;
  const SchedulerSettings& settings = host_.tree().settings;
  if (!settings.calculator.fits_in(host_.allocator().queue_usage(leaf, kNoLabel) + settings.min_allocation,
                                   headroom_.of(leaf)))
    shut_out_[leaf] = headroom_.of(leaf);
}

void Activation::retry_shut_out() {
  std::erase_if(shut_out_, [&](const auto& entry) { return !am_limits_of(entry.first).has_pending(); });
  for (auto& [leaf, tried] : shut_out_) {
    update_headroom(leaf);
    if (host_.tree().settings.calculator.fits_in(headroom_.of(leaf), tried)) continue;
    tried = headroom_.of(leaf);
    activate(leaf);
  }
}

void Activation::activate(QueueId leaf) {
  AmLimits& limits = leaves_[index_of(leaf)].am_limits;
  if (!limits.has_pending()) return;
  for (const AppId id : limits.activate(headroom_.of(leaf))) activated_.push_back(id);
}

/// Only the last visit leaves a trace. Without heartbeats, each round visits every leaf with an active user.
void Activation::catch_up(QueueId id, bool with_headroom) {
  if (host_.predicts_hadoop()) return follow_heartbeats(id, with_headroom);
  Leaf& leaf = leaves_[index_of(id)];
  if (std::exchange(leaf.visits, round_) == round_ || !leaf.am_limits.has_active_users()) return;
  with_headroom ? visit(id) : leaf.am_limits.recount_pending_users();
}

/// Hadoop counts the users who are only pending along with the user limit. It keeps that until containers or
/// active users come or go, and then works it out at the next heartbeat of a node or an AM.
void Activation::follow_heartbeats(QueueId id, bool with_headroom) {
  Leaf& leaf = leaves_[index_of(id)];
  const LeafVisit last = host_.allocator().last_visit(id);
  const bool visited = std::exchange(leaf.visits, last.visits) < last.visits;
  if (visited && with_headroom) headroom_.visit(id, last.limit);
  Resources used = host_.allocator().queue_usage(id, kNoLabel);
  if (used == leaf.used && !(visited && leaf.user_limit_is_stale)) return;
  leaf.used = std::move(used);
  leaf.user_limit_is_stale = false;
  leaf.am_limits.recount_pending_users();
}

void Activation::visit(QueueId leaf) {
  headroom_.visit(leaf, headroom_.told_now(leaf));
  leaves_[index_of(leaf)].am_limits.recount_pending_users();
}

}  // namespace capsched::scheduling
