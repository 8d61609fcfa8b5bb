#include "plugin/native/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plugin/native/capped_ams.hpp"

namespace capsched::yarn {
namespace {

Allocator allocator_for(const CapacityPlan& plan) {
  return must(Allocator::create({.resource_types = plan.resource_types().size(),
                                 .calculator = plan.calculator(),
                                 .minimum_allocation = plan.minimum_allocation(),
                                 .masters_borrow = plan.masters_borrow()}));
}

/// A node's state changes without an event, so an audit may be the first to see that.
bool same_but_for_state(const NodeSpec& a, const NodeSpec& b) {
  return a.name == b.name && a.rack == b.rack && a.label == b.label && a.capacity == b.capacity;
}

}  // namespace

Cluster::Cluster(const CapacityPlan& plan, Report& report)
    : report_(report), allocator_(allocator_for(plan)), queues_(allocator_, plan) {}

void Cluster::follow_tree(LiveTree tree) {
  ams_changed_ = ams_changed_ || queues_.has_capabilities();
  const bool new_table = queues_.follow(std::move(tree), report_);
  note_ams();
  if (new_table) read_settings();
}

void Cluster::read_settings() {
  must(allocator_.set_locality_delay(must(queues_.plan().locality_delay())));
  Result<std::optional<PlannedPreemption>> planned = queues_.plan().preemption();
  // A round that only observes lets go of the room that earlier ones have held.
  if (preemption_ && !(planned && *planned))
    static_cast<void>(must(allocator_.preempt(next_round_ - preemption_->interval, {.observe_only = true})));
  preemption_ = planned ? std::move(*planned) : std::nullopt;
  if (preemption_) queues_.protect_leaves(preemption_->settings);
}

void Cluster::follow_node(NodeId id, const NodeSpec& node, bool audit) {
  const auto known = nodes_.find(id);
  const bool same = known != nodes_.end() && same_but_for_state(known->second, node);
  if (audit && !same) report_.faults.push_back(fmt::format("node {} is not as in Hadoop", node.name));
  if (same && known->second.state == node.state) return;
  forget(must(allocator_.set_node(id, node)));
  nodes_[id] = node;
}

void Cluster::follow_stopping(NodeId id, const Resources& room) {
  if (room.is_zero() && stopping_.erase(id) == 0) return;
  if (!room.is_zero()) stopping_[id] = room;
  must(allocator_.set_stopping(id, room));
}

void Cluster::remove_node(NodeId id) {
  stopping_.erase(id);
  if (nodes_.erase(id) > 0) forget(must(allocator_.remove_node(id)));
}

void Cluster::follow_app(AppId id, const std::string& name, LiveApp app, Millis now, bool audit) {
  Application& known = apps_.try_emplace(id, id, name, allocator_, queues_).first->second;
  if (audit) {
    if (auto difference = known.difference_from(app)) report_.faults.push_back(std::move(*difference));
  }
  if (known.moves_am(app)) note_ams();
  known.follow(std::move(app), now, report_);
  if (known.deadline()) holding_.insert(id);
}

void Cluster::remove_app(AppId id) {
  if (apps_.erase(id) == 0) return;
  note_ams();
  forget(must(allocator_.remove_app(id)));
  holding_.erase(id);
  explained_.erase(id);
}

void Cluster::forget(std::span<const RunningContainer> lost) {
  for (const RunningContainer& container : lost) containers_.remove(container.id);
}

void Cluster::follow_containers(AppId id, std::span<const LiveContainer> running, bool audit) {
  const auto app = apps_.find(id);
  if (app == apps_.end()) return;
  std::map<ContainerName, const LiveContainer*> unbooked;
  for (const LiveContainer& container : running) unbooked.emplace(container.name, &container);
  std::size_t stale = 0;
  for (const auto& [booked, spec] : must(allocator_.containers(id))) {
    const ContainerName name = containers_.owner_of(booked).name;
    const auto live = unbooked.find(name);
    if (live != unbooked.end() && live->second->node == spec.node && live->second->size == spec.size) {
      unbooked.erase(live);
    } else {
      release(id, name, false);
      ++stale;
    }
  }
  for (const auto& [name, container] : unbooked) adopt(id, *container);
  if (!audit || (stale == 0 && unbooked.empty())) return;
  report_.faults.push_back(
      fmt::format("of the containers of {}, {} are only in Hadoop and {} only in the engine",
                  app->second.name(), unbooked.size(), stale));
}

void Cluster::adopt(AppId id, const LiveContainer& container) {
  const auto app = apps_.find(id);
  if (app == apps_.end() || containers_.find({id, container.name})) return;
  const AskKey ask = app->second.welcome(container);
  containers_.add({id, container.name},
                  {must(allocator_.adopt({id, ask, container.node, container.size})), ask});
}

void Cluster::release(AppId id, ContainerName name, bool retired) {
  const std::optional<Containers::Entry> entry = containers_.find({id, name});
  if (!entry) return;
  must(allocator_.release(entry->id));
  containers_.remove(entry->id);
  if (retired) apps_.at(id).retire(entry->ask);
}

void Cluster::review_gangs(Millis now) {
  std::erase_if(holding_, [&](AppId id) {
    Application& app = apps_.at(id);
    if (app.deadline().value_or(kUnlimited) <= now) app.review_gang(now, report_);
    return !app.deadline();
  });
}

void Cluster::preempt(Millis now) {
  if (!preemption_ || now < next_round_) return;
  next_round_ = now + preemption_->interval;
  const PreemptionRound round = must(allocator_.preempt(now, preemption_->settings));
  if (preemption_->settings.observe_only) {
    if (std::exchange(last_observed_, round.notices.size()) == round.notices.size()) return;
    return report_.notes.push_back(
        fmt::format("preemption only observes; containers that it would ask back: {}", round.notices.size()));
  }
  for (const auto* victims : {&round.notices, &round.kills}) {
    for (const Victim& victim : *victims) {
      const auto [app, name] = containers_.owner_of(victim.container.id);
      report_.evictions.push_back({app, name, victim.container.spec.node, victims == &round.kills});
    }
  }
  for (const Victim& victim : round.kills) {
    const ContainerSpec& killed = victim.container.spec;
    containers_.remove(victim.container.id);
    // Until Hadoop says how the node stands.
    follow_stopping(killed.node, stopping_[killed.node] + killed.size);
  }
}

void Cluster::decide(Millis now, std::size_t most) {
  if (std::exchange(ams_changed_, false)) hold_capped_ams(apps_, queues_);
  review_gangs(now);
  preempt(now);
  for (const Proposal& proposal : allocator_.decide(now, most)) {
    Application& app = apps_.at(proposal.app);
    Open& open = open_[proposal.id] = {proposal.app, proposal.ask};
    report_.placements.push_back(
        {proposal.id, proposal.app, proposal.locality, proposal.borrowed, proposal.passes_user_share});
    for (const auto& [container, node] : proposal.containers) {
      const std::size_t position = app.take_slot(proposal.ask);
      open.slots.emplace_back(container, position);
      report_.placements.back().slots.push_back({node, position});
    }
  }
}

void Cluster::settle(ProposalId id, std::span<const ContainerName> started) {
  const Open& open = open_.at(id);
  if (!started.empty() && started.size() != open.slots.size())
    throw std::logic_error("a part of a placement has started");
  must(started.empty() ? allocator_.reject(id) : allocator_.confirm(id));
  Application& app = apps_.at(open.app);
  for (std::size_t at = 0; at < open.slots.size(); ++at) {
    const auto& [container, position] = open.slots[at];
    app.settle_slot(open.ask, position, !started.empty());
    if (!started.empty()) containers_.add({open.app, started[at]}, {container, open.ask});
  }
  open_.erase(id);
}

std::optional<Millis> Cluster::next_wake_up() const {
  Millis next = allocator_.next_wake_up().value_or(kUnlimited);
  if (preemption_) next = std::min(next, next_round_);
  for (const AppId id : holding_) next = std::min(next, apps_.at(id).deadline().value_or(kUnlimited));
  return next == kUnlimited ? std::nullopt : std::optional(next);
}

void Cluster::explain(std::size_t most) {
  auto entry = apps_.lower_bound(next_to_explain_);
  for (std::size_t visited = 0; visited < most && entry != apps_.end(); ++visited, ++entry) {
    const auto& [id, app] = *entry;
    std::string text = app.why_waiting([&](AppId other) { return apps_.at(other).name(); });
    if (text.empty() && explained_.erase(id) == 0) continue;
    if (!text.empty()) explained_.insert(id);
    report_.explanations.push_back({id, std::move(text)});
  }
  next_to_explain_ = entry == apps_.end() ? AppId{} : entry->first;
}

void Cluster::check_totals(std::size_t nodes, std::size_t apps) {
  if (nodes != nodes_.size() || apps != apps_.size()) {
    report_.faults.push_back(fmt::format("Hadoop has {} nodes and {} applications, and the engine {} and {}",
                                         nodes, apps, nodes_.size(), apps_.size()));
  }
  for (std::string& fault : allocator_.audit()) report_.faults.push_back(std::move(fault));
}

}  // namespace capsched::yarn
