#include "simulator/submission.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/hadoop_math.hpp"
#include "core/text.hpp"
#include "engine/placement/codes.hpp"
#include "plan/remedies.hpp"
#include "simulator/requests.hpp"

namespace capsched::sim {
namespace {

Reason refusal_of(const Diagnostic& refusal) {
  const std::string_view rule = refusal.code == code::kNoSuchLeaf       ? reason::kUnknownQueue
                                : refusal.code == code::kQueueClosed    ? reason::kQueueStopped
                                : refusal.code == code::kAccessDenied   ? code::kAccessDenied
                                : refusal.code == code::kRejectedByRule ? code::kRejectedByRule
                                                                        : code::kCannotCreateQueue;
  return {rule, refusal.message, refusal.where.key, refusal.fix};
}

}  // namespace

Placement place(const QueueTree& tree, const Application& app) {
  return capsched::place(tree,
                         Submission{app.user, app.groups, app.queue, app.name, app.priority, app.placed});
}

Submissions::Submissions(const HostedCluster& host, const UsageMeter& usage)
    : host_(host), usage_(usage), parallel_(host) {
  follow_queues({});
  follow_cluster();
}

void Submissions::follow_queues(const Renumbering& moved) {
  reach_.resize(host_.tree().queues.size());
  if (!moved.empty()) return renumber(moved);
  while (leaves_.size() < reach_.size())
    leaves_.push_back({MasterLimits(host_, id_at<QueueId>(leaves_.size()))});
}

void Submissions::renumber(const Renumbering& moved) {
  std::deque<Leaf> before = std::exchange(leaves_, {});
  std::vector<Leaf*> heirs(reach_.size());
  for (std::size_t old = 0; old < moved.size(); ++old) {
    if (const std::optional<QueueId> now = moved[old]) heirs[index_of(*now)] = &before[old];
  }
  for (Leaf* heir : heirs) {
    const auto id = id_at<QueueId>(leaves_.size());
    leaves_.push_back(heir != nullptr ? std::move(*heir) : Leaf{MasterLimits(host_, id)});
    leaves_.back().masters.renumber(id);
    update_reach(id);
  }
  for (auto& [id, entry] : entries_) entry.accepted.leaf = moved[index_of(entry.accepted.leaf)].value();
  for (const AppId freed : parallel_.reload()) enter_master_limits(freed);
}

std::variant<Accepted, Reason> Submissions::judge(const Application& app, const Placement& placement) const {
  if (placement.refusal) return refusal_of(*placement.refusal);
  const QueueTree& tree = host_.tree();
  const QueueId leaf = placement.leaf;
  if (!tree[leaf].is_leaf()) {
    return Reason{reason::kUnknownQueue,
                  tree[leaf].path + " belongs to the reservation system, which is not simulated"};
  }
  const CheckedAsk master =
      app.master ? check_master(app, tree[leaf], host_) : AskSpec{.size = tree.settings.min_allocation};
  if (const auto* refusal = std::get_if<Reason>(&master)) {
    return Reason{refusal->code, "its master is refused: " + refusal->message, refusal->key};
  }
  if (auto refusal = check_room(leaf, app.user)) return *refusal;
  return Accepted{leaf, std::get<AskSpec>(master), placement.priority};
}

std::optional<Reason> Submissions::check_room(QueueId leaf, const std::string& user) const {
  const auto full = [](std::string_view who, std::int64_t count, int limit, std::string key) {
    return Reason{reason::kMaximumApplications,
                  fmt::format("{} already has {}, and may have {}", who, count_of(count, "application"),
                              with_commas(limit)),
                  std::move(key)};
  };
  const int in_all = host_.tree().settings.max_applications;
  if (std::ssize(entries_) >= in_all) {
    return full("the cluster", std::ssize(entries_), in_all, "yarn.scheduler.capacity.maximum-applications");
  }
  const Queue& queue = host_.tree()[leaf];
  // From Hadoop 3.4, a managed parent's leaves have no limits of their own.
  if (queue.created_from && host_.tree()[queue.parent].kind == QueueKind::kManagedParent &&
      host_.tree().settings.version != HadoopVersion::k33)
    return std::nullopt;
  const Leaf& books = leaves_[index_of(leaf)];
  const ApplicationCounts& most = host_.resolution().max_applications[index_of(leaf)];
  if (books.applications >= most.per_queue) {
    return full(queue.path, books.applications, most.per_queue,
                remedy::own(host_.tree(), queue, Key::kMaxApplications));
  }
  if (const int of_user = books.masters.applications_of(user); of_user >= most.per_user) {
    return full(fmt::format("user {} in {}", user, queue.path), of_user, most.per_user,
                remedy::own(host_.tree(), queue,
                            queue.user_limit_percent > 0 ? Key::kUserLimitFactor : Key::kUserLimitPercent));
  }
  return std::nullopt;
}

std::variant<Accepted, Reason> Submissions::submit(AppId id, const Application& app,
                                                   const Placement& placement) {
  std::variant<Accepted, Reason> verdict = judge(app, placement);
  if (const auto* accepted = std::get_if<Accepted>(&verdict)) {
    catch_up(accepted->leaf);
    entries_.emplace(id, Entry{&app, *accepted});
    ++leaves_[index_of(accepted->leaf)].applications;
  }
  return verdict;
}

void Submissions::enter(AppId id) {
  const auto& [app, accepted] = entries_.at(id);
  if (parallel_.add(id, accepted.leaf, app->user)) enter_master_limits(id);
}

void Submissions::finish(AppId id) {
  const QueueId leaf = entries_.extract(id).mapped().accepted.leaf;
  --leaves_[index_of(leaf)].applications;
  leaves_[index_of(leaf)].masters.remove(id);
  activate(leaf);
  for (const AppId freed : parallel_.remove(id)) enter_master_limits(freed);
}

void Submissions::enter_master_limits(AppId id) {
  const auto& [app, accepted] = entries_.at(id);
  leaves_[index_of(accepted.leaf)].masters.add_pending(id, app->user, accepted.priority, accepted.master,
                                                       app->master.has_value());
  activate(accepted.leaf);
}

void Submissions::activate(QueueId leaf) {
  catch_up(leaf);
  for (const AppId id : leaves_[index_of(leaf)].masters.activate()) admitted_.push_back(id);
}

void Submissions::set_asking(AppId id, bool asking) {
  const auto& [app, accepted] = entries_.at(id);
  asking ? catch_up(accepted.leaf) : visit(accepted.leaf);
  leaves_[index_of(accepted.leaf)].masters.set_asking(app->user, asking);
}

void Submissions::follow_cluster() {
  for (std::size_t at = 0; at < leaves_.size(); ++at) {
    update_reach(id_at<QueueId>(at));
    Leaf& books = leaves_[at];
    if (books.applications == 0) continue;
    if (owes_visit(books)) books.masters.recount_pending_users();
    activate(id_at<QueueId>(at));
  }
}

std::vector<AppId> Submissions::take_admitted() { return std::exchange(admitted_, {}); }

std::vector<QueueId> Submissions::busy_leaves() const {
  std::vector<QueueId> busy;
  std::vector<AppId> oldest(leaves_.size(), AppId{kUnlimited});
  for (const auto& [id, entry] : entries_) {
    AppId& first = oldest[index_of(entry.accepted.leaf)];
    if (first == AppId{kUnlimited}) busy.push_back(entry.accepted.leaf);
    first = std::min(first, id);
  }
  std::ranges::sort(busy, {}, [&](QueueId leaf) { return oldest[index_of(leaf)]; });
  return busy;
}

Reason Submissions::why_held(AppId id) const {
  if (std::optional<Reason> held = parallel_.why_held(id)) return *held;
  return leaves_[index_of(entries_.at(id).accepted.leaf)].masters.why_held(id);
}

/// Hadoop visits a leaf on every heartbeat while it has demand. Only the last visit leaves a trace, so we
/// make that one when it is needed.
bool Submissions::owes_visit(Leaf& books) const {
  return std::exchange(books.round, round_) != round_ && books.masters.has_active_users();
}

void Submissions::catch_up(QueueId leaf) {
  if (owes_visit(leaves_[index_of(leaf)])) visit(leaf);
}

void Submissions::visit(QueueId leaf) {
  update_reach_down_to(leaf);
  leaves_[index_of(leaf)].masters.recount_pending_users();
}

void Submissions::update_reach_down_to(QueueId queue) {
  if (queue != kRootQueue) update_reach_down_to(host_.tree()[queue].parent);
  update_reach(queue);
}

/// The parent's is up to date.
void Submissions::update_reach(QueueId queue) {
  Resources& reach = reach_[index_of(queue)];
  if (queue == kRootQueue) {
    reach = host_.total();
    return;
  }
  const QueueTree& tree = host_.tree();
  const QueueId parent = tree[queue].parent;
  reach = reach_of(tree, host_.resolution(), host_.total(), queue, reach_[index_of(parent)],
                   usage_.current(parent, kNoLabel) - usage_.current(queue, kNoLabel));
  if (tree[queue].is_leaf()) leaves_[index_of(queue)].masters.set_reach(reach);
}

}  // namespace capsched::sim
