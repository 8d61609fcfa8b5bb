#include "sim/parallel_limits.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace capsched::sim {

ParallelLimits::ParallelLimits(const QueueTree& tree) : tree_(tree) {
  for (const Queue& queue : tree.queues)
    queue_gates_.push_back({.limit = queue.max_parallel_apps, .queue = &queue});
}

ParallelLimits::Gate& ParallelLimits::gate_of(const std::string& user) {
  const auto [entry, is_new] = user_gates_.try_emplace(user);
  if (is_new) {
    const auto& by_user = tree_.settings.max_parallel_apps_by_user;
    const auto own = by_user.find(user);
    entry->second.limit = own == by_user.end() ? tree_.settings.max_parallel_apps_per_user : own->second;
    entry->second.user = entry->first;
  }
  return entry->second;
}

bool ParallelLimits::add(AppId app, QueueId leaf, const std::string& user) {
  std::vector<Gate*>& gates = members_[app].gates;
  gates = {&gate_of(user), &queue_gates_[index_of(leaf)]};
  while (!gates.back()->queue->is_root())
    gates.push_back(&queue_gates_[index_of(gates.back()->queue->parent)]);
  return run_or_park(app);
}

bool ParallelLimits::run_or_park(AppId app) {
  Member& member = members_.at(app);
  for (Gate* gate : member.gates) {
    if (gate->running < gate->limit) continue;
    gate->parked.push(app);
    member.parked_at = gate;
    return false;
  }
  for (Gate* gate : member.gates) ++gate->running;
  member.parked_at = nullptr;
  return true;
}

std::vector<AppId> ParallelLimits::remove(AppId app) {
  const Member leaving = std::move(members_.extract(app).mapped());
  if (leaving.parked_at != nullptr) return {};
  for (Gate* gate : leaving.gates) --gate->running;
  std::vector<AppId> freed;
  while (true) {
    Gate* oldest = nullptr;
    for (Gate* gate : leaving.gates) {
      if (gate->running >= gate->limit || gate->parked.empty()) continue;
      if (oldest == nullptr || gate->parked.top() < oldest->parked.top()) oldest = gate;
    }
    if (oldest == nullptr) return freed;
    const AppId next = oldest->parked.top();
    oldest->parked.pop();
    if (members_.contains(next) && run_or_park(next)) freed.push_back(next);
  }
}

std::optional<Reason> ParallelLimits::why_held(AppId app) const {
  const Gate* gate = members_.at(app).parked_at;
  if (gate == nullptr) return std::nullopt;
  const bool of_user = gate->queue == nullptr;
  return Reason{reason::kMaxParallelApps,
                fmt::format("{}{} already runs {}, and may run {} at once", of_user ? "user " : "",
                            of_user ? gate->user : gate->queue->path, count_of(gate->running, "application"),
                            with_commas(gate->limit)),
                of_user ? fmt::format("yarn.scheduler.capacity.user.{}.max-parallel-apps", gate->user)
                        : gate->queue->key("max-parallel-apps")};
}

}  // namespace capsched::sim
