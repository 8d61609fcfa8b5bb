// Which resource and which queue to name when containers wait. Both models explain themselves with these.
#pragma once

#include <algorithm>
#include <optional>

#include "capsched/allocator_types.hpp"
#include "core/amounts.hpp"

namespace capsched::alloc {

/// In Wait::apps.
inline constexpr std::size_t kMostAppsNamed = 3;

/// How many times `room` holds `size` in that resource.
inline double coverage(const Amounts& room, const Amounts& size, std::size_t type) {
  return size[type] == 0 ? static_cast<double>(kUnlimited)
                         : static_cast<double>(room[type]) / static_cast<double>(size[type]);
}

/// Names the resource, of the first `counted`, of which `room` covers the least of `size`.
inline Wait shortage(std::size_t counted, const Amounts& size, WaitCause cause, const Amounts& room) {
  std::size_t scarcest = kMemory;
  for (std::size_t type = 1; type < counted; ++type) {
    if (coverage(room, size, type) < coverage(room, size, scarcest)) scarcest = type;
  }
  return {.cause = cause, .resource = scarcest, .needed = size[scarcest], .limit = room[scarcest]};
}

/// Nothing if one of the `capacities` of the usable nodes is large enough. Otherwise it names the closest.
inline std::optional<Wait> no_node_would_do(std::size_t counted, const Amounts& size, auto&& capacities) {
  Wait closest{.cause = WaitCause::kNoUsableNode};
  double best = -1;
  for (const Amounts& capacity : capacities) {
    const Wait wait = shortage(counted, size, WaitCause::kLargerThanNode, capacity);
    if (wait.needed <= wait.limit) return std::nullopt;
    const double covered = coverage(capacity, size, wait.resource);
    if (covered > best) closest = wait;
    best = std::max(best, covered);
  }
  return closest;
}

template <class Queue>
struct FullQueue {
  const Queue* queue = nullptr;
  std::size_t resource = kMemory;
};

/// The queue to name, of those from `lowest` up whose `max` has no room for `needed` on a label of that
/// `total`. A lower queue gains nothing from a larger max while one above it is full. So this is the highest
/// queue that refuses with less than the whole label, or else the highest of all. One that would refuse even
/// if it were empty goes before the others.
template <class Queue>
std::optional<FullQueue<Queue>> binding_maximum(const Queue& lowest, std::size_t counted,
                                                const Amounts& needed, const Amounts& total,
                                                const auto& used_by) {
  std::optional<FullQueue<Queue>> below_total;
  std::optional<FullQueue<Queue>> any;
  bool is_lasting = false;
  for (const Queue* queue = &lowest; queue != nullptr; queue = queue->parent) {
    for (std::size_t type = counted; type-- > 0;) {
      if (needed[type] <= queue->max[type] - used_by(*queue, type)) continue;
      any = FullQueue<Queue>{queue, type};
      if (queue->parent == nullptr || queue->max[type] >= total[type]) continue;
      const bool even_if_empty = needed[type] > queue->max[type];
      if (even_if_empty || !is_lasting) below_total = any;
      is_lasting |= even_if_empty;
    }
  }
  return below_total ? below_total : any;
}

}  // namespace capsched::alloc
