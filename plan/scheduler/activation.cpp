#include "plan/scheduler/activation.hpp"

#include <utility>

namespace capsched::scheduling {

Activation::Activation(const HostedCluster& host, const AppTable& apps, Headroom& headroom)
    : host_(host), apps_(apps), headroom_(headroom), parallel_(host) {
  follow_queues({});
  headroom_.update_all();
}

void Activation::accept(AppId id) {
  const QueueId leaf = apps_.at(id).spec.queue;
  catch_up(leaf);
  ++leaves_[index_of(leaf)].applications;
}

void Activation::enqueue(AppId id) {
  const AppSpec& spec = apps_.at(id).spec;
  if (parallel_.add(id, spec.queue, spec.user)) enter_am_limits(id);
}

void Activation::set_asking(const App& app, bool asking) {
  asking ? catch_up(app.spec.queue) : visit(app.spec.queue);
  leaves_[index_of(app.spec.queue)].am_limits.set_asking(app.spec.user, asking);
}

void Activation::remove(AppId id) {
  const QueueId leaf = apps_.at(id).spec.queue;
  --leaves_[index_of(leaf)].applications;
  leaves_[index_of(leaf)].am_limits.remove(id);
  activate(leaf);
  for (const AppId freed : parallel_.remove(id)) enter_am_limits(freed);
}

std::vector<AppId> Activation::take_activated() { return std::exchange(activated_, {}); }

void Activation::follow_queues(const Renumbering& moved) {
  const std::size_t queues = host_.tree().queues.size();
  std::deque<Leaf> before = moved.empty() ? std::deque<Leaf>() : std::exchange(leaves_, {});
  std::vector<Leaf*> heirs(queues);
  for (std::size_t old = 0; old < moved.size(); ++old) {
    if (const std::optional<QueueId> now = moved[old]) heirs[index_of(*now)] = &before[old];
  }
  while (leaves_.size() < queues) {
    const auto id = id_at<QueueId>(leaves_.size());
    Leaf* heir = heirs[index_of(id)];
    leaves_.push_back(heir != nullptr ? std::move(*heir) : Leaf{AmLimits(host_, id)});
    leaves_.back().am_limits.renumber(id);
  }
  if (moved.empty()) return;
  headroom_.update_all();
  for (const AppId freed : parallel_.reload()) enter_am_limits(freed);
}

void Activation::follow_totals() {
  headroom_.update_all();
  for (std::size_t at = 0; at < leaves_.size(); ++at) {
    Leaf& leaf = leaves_[at];
    if (leaf.applications == 0) continue;
    if (owes_visit(leaf)) leaf.am_limits.recount_pending_users();
    activate(id_at<QueueId>(at));
  }
}

Reason Activation::why_pending(AppId id) const {
  if (std::optional<Reason> parked = parallel_.why_pending(id)) return *parked;
  return am_limits_of(apps_.at(id).spec.queue).why_pending(id);
}

void Activation::enter_am_limits(AppId id) {
  const App& app = apps_.at(id);
  leaves_[index_of(app.spec.queue)].am_limits.add_pending(id, app);
  activate(app.spec.queue);
}

void Activation::activate(QueueId leaf) {
  catch_up(leaf);
  for (const AppId id : leaves_[index_of(leaf)].am_limits.activate(headroom_.of(leaf)))
    activated_.push_back(id);
}

/// Hadoop visits a leaf on every heartbeat while it has demand. Only the last visit leaves a trace, so we
/// make that one when it is needed.
bool Activation::owes_visit(Leaf& leaf) const {
  return std::exchange(leaf.round, round_) != round_ && leaf.am_limits.has_active_users();
}

void Activation::catch_up(QueueId leaf) {
  if (owes_visit(leaves_[index_of(leaf)])) visit(leaf);
}

void Activation::visit(QueueId leaf) {
  headroom_.update_down_to(leaf);
  leaves_[index_of(leaf)].am_limits.recount_pending_users();
}

}  // namespace capsched::scheduling
