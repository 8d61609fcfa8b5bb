#include "simulator/host/container_cleanup.hpp"

#include "simulator/checked.hpp"

namespace capsched::sim {

void ContainerCleanup::add(const Container& container, const Amounts& size, Millis now, Millis told_from) {
  const Heartbeats heartbeats = nodes_.heartbeats_of(container.node);
  // The scheduler does not wait for a container whose launch the node has not reported.
  if (!container.adopted && heartbeats.from(container.starts + 1) > now) return;
  const Millis told = heartbeats.from(told_from);
  exits_.push({container.ends <= told ? told : told + heartbeats.interval, container.node, &size});
  const std::size_t node = index_of(container.node);
  if (node >= stopping_.size()) stopping_.resize(node + 1);
  checked(scheduler_.set_stopping(container.node, stopping_[node] += size.resources()));
}

[[gnu::noinline]] void ContainerCleanup::play_due(Millis now) {
  for (; !exits_.empty() && exits_.top().reported <= now; exits_.pop()) {
    const Exit& exit = exits_.top();
    checked(scheduler_.set_stopping(exit.node, stopping_[index_of(exit.node)] -= exit.size->resources()));
  }
}

}  // namespace capsched::sim
