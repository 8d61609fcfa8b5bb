#include "plan/scheduler/parallel_limits.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "engine/limits/application_counts.hpp"
#include "plan/remedies.hpp"

namespace capsched::scheduling {

ParallelLimits::Gate& ParallelLimits::gate_of(const std::string& user) {
  const auto [entry, is_new] = user_gates_.try_emplace(user);
  if (is_new)
    entry->second = {
        .limit = max_parallel_apps_of(host_.tree().settings, user), .of_user = true, .name = entry->first};
  return entry->second;
}

ParallelLimits::Gate& ParallelLimits::gate_of(const Queue& queue) {
  auto& [path, gate] = *queue_gates_.try_emplace(queue.path).first;
  gate.name = path;
  gate.limit = queue.max_parallel_apps;
  return gate;
}

bool ParallelLimits::add(AppId app, QueueId leaf, const std::string& user) {
  std::vector<Gate*>& gates = members_[app].gates;
  gates.assign(1, &gate_of(user));
  for (const Queue* queue = &host_.tree()[leaf];; queue = &host_.tree()[queue->parent]) {
    gates.push_back(&gate_of(*queue));
    if (queue->is_root()) return run_or_park(app);
  }
}

std::vector<AppId> ParallelLimits::reload() {
  std::vector<Gate*> gates;
  for (const Queue& queue : host_.tree().queues) gates.push_back(&gate_of(queue));
  for (auto& [user, gate] : user_gates_) {
    gate.limit = max_parallel_apps_of(host_.tree().settings, user);
    gates.push_back(&gate);
  }
  std::erase_if(gates, [](const Gate* gate) { return gate->parked.empty(); });
  return run_parked(gates);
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
  const auto member = members_.extract(app);
  if (!member) return {};
  const Member& leaving = member.mapped();
  if (leaving.parked_at != nullptr) return {};
  for (Gate* gate : leaving.gates) --gate->running;
  return run_parked(leaving.gates);
}

std::vector<AppId> ParallelLimits::run_parked(const std::vector<Gate*>& gates) {
  std::vector<AppId> freed;
  while (true) {
    Gate* oldest = nullptr;
    for (Gate* gate : gates) {
      if (gate->running >= gate->limit || gate->parked.empty()) continue;
      if (oldest == nullptr || gate->parked.top() < oldest->parked.top()) oldest = gate;
    }
    if (oldest == nullptr) return freed;
    const AppId next = oldest->parked.top();
    oldest->parked.pop();
    if (members_.contains(next) && run_or_park(next)) freed.push_back(next);
  }
}

std::optional<Hold> ParallelLimits::hold_on(AppId app, QueueId leaf) const {
  const Member& member = members_.at(app);
  if (member.parked_at == nullptr) return std::nullopt;
  Hold hold{reason::kMaxParallelApps, leaf, member.parked_at->of_user};
  for (std::size_t at = 1; !hold.of_user && member.gates[at] != member.parked_at; ++at)
    hold.queue = host_.tree()[hold.queue].parent;
  return hold;
}

std::optional<Reason> ParallelLimits::why_pending(AppId app) const {
  const Gate* gate = members_.at(app).parked_at;
  if (gate == nullptr) return std::nullopt;
  const bool of_user = gate->of_user;
  const QueueTree& tree = host_.tree();
  return Reason{reason::kMaxParallelApps,
                fmt::format("{}{} already runs {}, and may run {} at once", of_user ? "user " : "",
                            gate->name, count_of(gate->running, "application"), with_commas(gate->limit)),
                of_user ? max_parallel_apps_key(gate->name)
                        : remedy::parallel_apps(tree, tree[tree.by_path.at(std::string(gate->name))])};
}

}  // namespace capsched::scheduling
