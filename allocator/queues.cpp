#include "allocator/queues.hpp"

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "allocator/apps.hpp"
#include "allocator/ledger.hpp"

namespace capsched::alloc {
namespace {

std::vector<Queue> make_queues(std::span<const QueueSpec> specs) {
  std::vector<Queue> queues(specs.size());
  for (std::size_t at = 0; at < specs.size(); ++at) {
    queues[at].id = id_at<QueueId>(at);
    queues[at].spec = specs[at];
    if (at > 0) queues[index_of(specs[at].parent)].leaf = false;
  }
  return queues;
}

// From each surviving queue's old id to its new one.
std::map<QueueId, QueueId> renumbering(const std::vector<Queue>& old, std::span<const QueueSpec> specs) {
  std::map<std::string_view, QueueId> old_ids;
  for (const Queue& queue : old) old_ids.emplace(queue.spec.path, queue.id);
  std::map<QueueId, QueueId> new_ids;
  for (std::size_t at = 0; at < specs.size(); ++at) {
    const auto found = old_ids.find(specs[at].path);
    if (found != old_ids.end()) new_ids.emplace(found->second, id_at<QueueId>(at));
  }
  return new_ids;
}

}  // namespace

void set_queues(Books& books, std::span<const QueueSpec> specs) {
  const std::map<QueueId, QueueId> new_ids = renumbering(books.queues, specs);
  std::vector<std::pair<App*, AppSpec>> detached;
  for (const auto& [id, app] : books.apps) {
    AppSpec spec = spec_of(*app);
    spec.queue = new_ids.at(spec.queue);
    detached.emplace_back(app.get(), std::move(spec));
    detach(books, *app);
  }
  books.leaves_to_review.clear();
  for (const auto& partition : books.partitions) {
    partition->lanes.clear();
    if (partition->limits.empty()) continue;
    std::vector<QueueLimits> limits(specs.size(), {.accessible = false});
    for (const auto& [from, to] : new_ids)
      limits[index_of(to)] = std::move(partition->limits[index_of(from)]);
    partition->limits = std::move(limits);
  }
  books.queues = make_queues(specs);
  for (const auto& [app, spec] : detached) attach(books, *app, spec);
}

void set_limits(Books& books, LabelId label, std::span<const QueueLimits> limits) {
  Partition& partition = partition_of(books, label);
  partition.limits.assign(limits.begin(), limits.end());
  mark_lanes_stale(books, partition);
}

}  // namespace capsched::alloc
