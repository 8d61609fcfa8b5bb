#include "simulator/logs/node_history.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace capsched::sim::logs {
namespace {

using Id = NodeHistory::Id;
using Kind = NodeChange::Kind;

/// Lines about one event come from several threads, within this of each other.
constexpr Millis kSameEvent = 5'000;
/// A NodeManager that has not been heard from for this long is lost.
constexpr Millis kNodeExpiry = 10 * kMinute;

bool has_within(const std::vector<Millis>& sorted, Millis from, Millis to) {
  const auto found = std::ranges::lower_bound(sorted, from);
  return found != sorted.end() && *found <= to;
}

std::string_view host_of(std::string_view id) { return id.substr(0, id.rfind(':')); }

bool is_drop(NodeEvent event) {
  return event != NodeEvent::kUp && event != NodeEvent::kAdded && event != NodeEvent::kDecommissioning;
}

void add_manager_events(const LogFacts& facts, const Clock& clock, ClusterHistory& history) {
  std::map<ManagerEvent, std::vector<Millis>> times;
  for (const auto& [key, at] : facts.manager_events) times[key.second].push_back(clock.time_of(at));
  for (auto& [event, list] : times) std::ranges::sort(list);
  const std::vector<Millis>& activations = times[ManagerEvent::kActive];
  for (const Millis at : activations) {
    if (at > history.start + kMinute) history.restarts.push_back(at);
  }
  // Becoming active refreshes the queues too.
  for (const Millis at : times[ManagerEvent::kRefresh]) {
    const bool is_repeat = !history.refreshes.empty() && at - history.refreshes.back() <= kSameEvent;
    if (!is_repeat && !has_within(activations, at - kSameEvent, at + kMinute) &&
        !has_within(times[ManagerEvent::kFailedRefresh], at, at + kSameEvent))
      history.refreshes.push_back(at);
  }
}

/// `ids` are of one host, by their first lines.
bool ran_at_once(std::span<Id* const> ids) {
  for (std::size_t at = 1; at < ids.size(); ++at) {
    const Id& old = *ids[at - 1];
    const Millis next = ids[at]->first_seen();
    const bool started_together =
        next - old.first_seen() <= kSameEvent && !has_within(old.drops, kNotLogged, next);
    if (old.last_use > next + kSameEvent || started_together) return true;
  }
  return false;
}

void add_change(std::vector<NodeChange>& changes, Millis at, NodeEvent event) {
  const bool is_out =
      !changes.empty() && changes.back().kind != Kind::kUp && changes.back().kind != Kind::kDecommissioning;
  // The scheduler's line does not say why it dropped a node. The node's own line does, before or after it.
  if (event == NodeEvent::kRemoved && is_out) return;
  const Kind kind = event == NodeEvent::kUnhealthy         ? Kind::kUnhealthy
                    : event == NodeEvent::kDecommissioning ? Kind::kDecommissioning
                    : event == NodeEvent::kDecommissioned  ? Kind::kDecommissioned
                    : is_drop(event)                       ? Kind::kLost
                                                           : Kind::kUp;
  if (is_out && is_drop(event) && changes.back().kind == Kind::kLost &&
      at - changes.back().at <= kSameEvent) {
    at = changes.back().at;
    changes.pop_back();
  }
  if (changes.empty() || changes.back().kind != kind) changes.push_back({at, kind});
}

/// `ids` follow each other on one host.
LoggedNode node_of(std::string_view name, std::span<Id* const> ids, const LogFacts& facts,
                   const std::vector<Millis>& restarts) {
  LoggedNode node{.name = std::string(name)};
  if (const auto rack = facts.racks.find(host_of(ids.front()->facts->id)); rack != facts.racks.end())
    node.rack = rack->second.second;
  for (std::size_t at = 0; at < ids.size(); ++at) {
    const Id& id = *ids[at];
    // The old port is declared lost long after the new one has taken over.
    const Millis replaced = at + 1 < ids.size() ? ids[at + 1]->first_seen() : kUnlimited;
    for (const auto& [time, event] : id.events) {
      if (time <= replaced) add_change(node.changes, time, event);
    }
    if (id.facts->size != kNoIndex) node.size = id.facts->size;
    node.label =
        id.labels.empty() ? std::max(id.containers_label.second, node.label) : id.labels.back().second;
  }
  if (node.changes.empty() || node.changes.front().kind != Kind::kUp) return node;
  // After a restart every node registers again, though it was up.
  const Millis up = node.changes.front().at;
  if (ids.front()->first_use < up - kSameEvent || has_within(restarts, up - kNodeExpiry, up + kSameEvent))
    node.changes.erase(node.changes.begin());
  return node;
}

}  // namespace

Millis NodeHistory::Id::first_seen() const {
  return std::min(first_use, events.empty() ? kUnlimited : events.front().first);
}

NodeHistory::NodeHistory(const LogFacts& facts, const Clock& clock, ClusterHistory& history)
    : ids_(facts.nodes.size()) {
  add_manager_events(facts, clock, history);
  note_uses(facts, clock);
  std::map<std::string_view, std::vector<Id*>> by_host;
  std::map<std::string_view, const NodeFacts*> whole_hosts;
  for (const NodeFacts& node : facts.nodes) {
    if (node.id.ends_with(":0")) whole_hosts[host_of(node.id)] = &node;
  }
  for (std::size_t at = 0; at < ids_.size(); ++at) {
    Id& id = ids_[at];
    id.facts = &facts.nodes[at];
    for (const auto& [key, stamp] : id.facts->events)
      id.events.emplace_back(clock.time_of(stamp), key.second);
    std::ranges::sort(id.events);
    for (const auto& [time, event] : id.events) {
      if (is_drop(event)) id.drops.push_back(time);
    }
    if (id.first_seen() == kUnlimited) continue;  // only a label names it
    const auto host = whole_hosts.find(host_of(id.facts->id));
    for (const NodeFacts* source : {host != whole_hosts.end() ? host->second : id.facts, id.facts}) {
      for (const auto& [local, label] : source->labels)
        id.labels.emplace_back(clock.time_of(label.first), label.second);
    }
    std::ranges::stable_sort(id.labels, {}, [](const auto& label) { return label.first; });
    by_host[host_of(id.facts->id)].push_back(&id);
  }

  const auto order = [](const Id* id) {
    return std::tuple(id->first_seen(), id->facts->id.size(), std::string_view(id->facts->id));
  };
  std::vector<std::pair<std::string_view, std::span<Id* const>>> groups;
  for (auto& [host, ids] : by_host) {
    std::ranges::sort(ids, {}, order);
    if (!ran_at_once(ids)) {
      groups.emplace_back(host, ids);
      continue;
    }
    for (Id* const& id : ids) groups.emplace_back(id->facts->id, std::span(&id, 1));
  }
  std::ranges::sort(groups, {}, [&](const auto& group) { return order(group.second.front()); });
  for (const auto& [name, ids] : groups) {
    for (Id* id : ids) id->position = static_cast<HistoryIndex>(history.nodes.size());
    history.nodes.push_back(node_of(name, ids, facts, history.restarts));
  }
}

void NodeHistory::note_uses(const LogFacts& facts, const Clock& clock) {
  for (const auto& [key, app] : facts.apps) {
    for (const auto& [number, attempt] : app.attempts) {
      for (const auto& [serial, container] : attempt.containers.all()) {
        if (container.node == kNoIndex || !container.allocated) continue;
        Id& id = ids_[container.node];
        const Millis time = clock.time_of(container.allocated);
        id.first_use = std::min(id.first_use, time);
        id.last_use = std::max(id.last_use, time);
        if (container.label != kNoIndex)
          id.containers_label = std::max(id.containers_label, {time, container.label});
      }
    }
  }
}

HistoryIndex NodeHistory::label_at(HistoryIndex id, Millis time) const {
  const auto& labels = ids_[id].labels;
  const auto after =
      std::ranges::upper_bound(labels, time, {}, [](const auto& label) { return label.first; });
  return after == labels.begin() ? 0 : std::prev(after)->second;
}

bool NodeHistory::was_dropped_at(HistoryIndex id, Millis time) const {
  return has_within(ids_[id].drops, time - kSameEvent, time + kSameEvent);
}

}  // namespace capsched::sim::logs
