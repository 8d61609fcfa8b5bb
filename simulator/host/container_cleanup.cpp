#include "simulator/host/container_cleanup.hpp"

namespace capsched::sim {

void ContainerCleanup::add(const Container& container, const Amounts& size, Millis now, Millis told_from) {
  const bool preempted = victims_.erase(container.id) > 0;
  const Heartbeats& heartbeats = nodes_.heartbeats_of(container.node);
  // The scheduler does not wait for a container whose launch the node has not reported.
  if (!container.adopted && heartbeats.from(container.starts + 1) > now) return;
  const Millis told = heartbeats.from(told_from);
  const Exit exit{container.ends <= told ? told : told + heartbeats.interval, container.node, &size,
                  preempted};
  exits_.push(exit);
  if (index_of(exit.node) >= stopping_.size()) stopping_.resize(index_of(exit.node) + 1);
  room_of(exit) += size.resources();
  host_.set_stopping(exit.node, stopping_[index_of(exit.node)]);
}

void ContainerCleanup::note_victims(const PreemptionRound& round) {
  if (host_.predicts_hadoop()) return;
  for (const auto* victims : {&round.notices, &round.kills}) {
    for (const Victim& victim : *victims) victims_.insert(victim.container.id);
  }
}

Resources& ContainerCleanup::room_of(const Exit& exit) {
  scheduling::Stopping& stopping = stopping_[index_of(exit.node)];
  return exit.preempted ? stopping.preempted : stopping.released;
}

bool ContainerCleanup::play_due(Millis now) {
  const std::size_t before = exits_.size();
  for (; !exits_.empty() && exits_.top().reported <= now; exits_.pop()) {
    const Exit& exit = exits_.top();
    room_of(exit) -= exit.size->resources();
    host_.set_stopping(exit.node, stopping_[index_of(exit.node)]);
  }
  return exits_.size() < before;
}

}  // namespace capsched::sim
