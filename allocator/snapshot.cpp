#include "allocator/snapshot.hpp"

#include <algorithm>
#include <utility>

#include "allocator/apps.hpp"
#include "allocator/preferences.hpp"

namespace capsched::alloc {

AllocatorSnapshot take_snapshot(const Books& books) {
  AllocatorSnapshot snapshot{.settings = books.settings,
                             .containers_issued = books.containers.issued(),
                             .locality_delay = books.locality_delay};
  for (const Partition* lender : books.lenders) snapshot.non_exclusive.insert(lender->label);
  for (const Queue& queue : books.queues) snapshot.queues.push_back(queue.spec);
  for (const auto& [label, partition] : books.labels) {
    if (!partition->limits.empty()) snapshot.labels.push_back({label, partition->limits});
  }
  for (const auto& node : books.nodes) {
    if (!node) continue;
    snapshot.nodes.push_back(
        {node->id,
         {node->name, node->rack, node->partition->label, node->capacity.resources(), node->state}});
  }
  for (const auto& [id, app] : books.apps) {
    snapshot.apps.push_back({id, spec_of(*app)});
    for (const auto& [key, ask] : app->asks) {
      if (ask.lane == nullptr) continue;
      snapshot.apps.back().asks.push_back(
          {key,
           {ask.size.resources(), ask.lane->partition->label, ask.count, ask.gang, preferences_of(ask)}});
    }
    for (RunningContainer& container : running_containers(books, *app))
      snapshot.containers.push_back(std::move(container));
  }
  // Booked in this order, each node and ask gets its list back as it was.
  std::sort(snapshot.containers.begin(), snapshot.containers.end(),
            [](const RunningContainer& a, const RunningContainer& b) { return a.id < b.id; });
  return snapshot;
}

}  // namespace capsched::alloc
