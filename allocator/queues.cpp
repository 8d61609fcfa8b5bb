#include "allocator/queues.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "allocator/apps.hpp"
#include "allocator/demand_index.hpp"
#include "allocator/ledger.hpp"

namespace capsched::alloc {
namespace {

void rank_priorities(std::vector<Queue>& queues) {
  std::map<std::int32_t, std::uint32_t, std::greater<>> ranks;
  for (const Queue& queue : queues) ranks[queue.spec.priority] = 0;
  std::uint32_t next = 0;
  for (auto& [priority, rank] : ranks) rank = next++;
  for (Queue& queue : queues) queue.priority_rank = ranks[queue.spec.priority];
}

void make_missing_queues(std::vector<Queue>& queues, std::span<const QueueSpec> specs) {
  const std::size_t known = queues.size();
  queues.resize(specs.size());
  for (std::size_t at = known; at < specs.size(); ++at) {
    queues[at].id = id_at<QueueId>(at);
    queues[at].spec = specs[at];
    if (at > 0) queues[index_of(specs[at].parent)].leaf = false;
  }
  rank_priorities(queues);
}

// Whether the new table is the old one with more queues at its end, none of them under an old leaf.
bool only_appends(const std::vector<Queue>& old, std::span<const QueueSpec> specs) {
  if (old.empty() || specs.size() < old.size()) return false;
  const auto under_old_leaf = [&](const QueueSpec& spec) {
    return index_of(spec.parent) < old.size() && old[index_of(spec.parent)].leaf;
  };
  return std::ranges::equal(old, specs.first(old.size()), {}, &Queue::spec) &&
         std::ranges::none_of(specs.subspan(old.size()), under_old_leaf);
}

// Queues made on demand come one by one, so this leaves what runs where it is.
void append_queues(Books& books, std::span<const QueueSpec> specs) {
  make_missing_queues(books.queues, specs);
  for (Queue& queue : books.queues) {
    for (QueueLane* lane : queue.lanes) lane->queue = &queue;
    for (auto& [name, user] : queue.users) user.queue = &queue;
  }
  for (const auto& partition : books.partitions) {
    if (!partition->lanes.empty()) partition->lanes.resize(specs.size());
    if (!partition->limits.empty()) partition->limits.resize(specs.size(), {.accessible = false});
    mark_lanes_stale(books, *partition);
  }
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

// A cap on a type that the calculator ignores can keep asks out of the search only if size classes know it.
void widen_size_classes(Books& books, Partition& partition, std::size_t known) {
  partition.sizes = SizeClasses(books.shares.counted(), known);
  partition.nodes_stale = true;
  for (const auto& [id, app] : books.apps) {
    for (auto& [key, ask] : app->asks) {
      if (ask.pending() == 0 || ask.lane->partition != &partition) continue;
      ask.size_class = partition.sizes.join(ask.size);
      if (ask.parked_in != nullptr) park(ask, *ask.parked_in, ask.parking.rank.value);
      seat_ask(ask);
    }
  }
}

}  // namespace

void set_queues(Books& books, std::span<const QueueSpec> specs) {
  if (only_appends(books.queues, specs)) return append_queues(books, specs);
  const std::map<QueueId, QueueId> new_ids = renumbering(books.queues, specs);
  std::vector<std::pair<App*, AppSpec>> detached;
  for (const auto& [id, app] : books.apps) {
    AppSpec spec = spec_of(*app);
    spec.queue = new_ids.at(spec.queue);
    detached.emplace_back(app.get(), std::move(spec));
    detach(books, *app);
  }
  books.unranked.clear();
  books.leaves_to_review.clear();
  for (const auto& partition : books.partitions) {
    partition->lanes.clear();
    if (partition->limits.empty()) continue;
    std::vector<QueueLimits> limits(specs.size(), {.accessible = false});
    for (const auto& [from, to] : new_ids)
      limits[index_of(to)] = std::move(partition->limits[index_of(from)]);
    partition->limits = std::move(limits);
  }
  books.queues.clear();
  make_missing_queues(books.queues, specs);
  for (const auto& [app, spec] : detached) attach(books, *app, spec);
}

void set_limits(Books& books, LabelId label, std::span<const QueueLimits> limits) {
  Partition& partition = partition_of(books, label);
  partition.limits.assign(limits.begin(), limits.end());
  std::size_t known = 0;
  for (const QueueLimits& queue : limits) {
    for (const ResourceCap& cap : queue.capability) known = std::max(known, cap.resource + 1);
  }
  if (known > partition.sizes.known_types()) widen_size_classes(books, partition, known);
  mark_lanes_stale(books, partition);
}

}  // namespace capsched::alloc
