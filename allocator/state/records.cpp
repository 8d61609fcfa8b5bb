#include "allocator/state/records.hpp"

#include <cmath>
#include <numbers>

namespace capsched::alloc {

float Queue::active_weight() const {
  auto sum = static_cast<double>(*active_users);
  for (const auto& [name, user] : weighted_users)
    sum += user->activity->active ? double{user->weight} - 1 : 0;
  return static_cast<float>(sum);
}

bool PartitionQueue::lies_in(const PartitionQueue& subtree) const {
  const PartitionQueue* above = this;
  while (above != nullptr && above != &subtree) above = above->parent;
  return above != nullptr;
}

double App::memory_by_size() const {
  if (memory() == 0) return 0;
  auto demand = static_cast<double>(memory());
  for (const auto& [key, ask] : asks) {
    if (ask.pending() > 0)
      demand += static_cast<double>(ask.size[kMemory]) * static_cast<double>(ask.pending());
  }
  return static_cast<double>(memory()) / (std::log1p(demand) / std::numbers::ln2);
}

RunningContainer describe(const Container& container) {
  return {container.id,
          {container.ask->app->id, container.ask->key, container.node->id, size_of(container).resources()}};
}

}  // namespace capsched::alloc
