#include "allocator/stock/state/queue_order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "allocator/stock/state/arithmetic.hpp"

namespace capsched::stock {
namespace {

/// Up to this length, a binary search is the slower one.
constexpr std::size_t kShortOrder = 32;

float ratio_of(const ResourceCalculator& calculator, const Amounts& part, const Amounts& whole,
               const Amounts& total) {
  if (calculator.kind() == Calculator::kMemoryOnly)
    return part[kMemory] == 0 ? 0 : static_cast<float>(part[kMemory]) / static_cast<float>(whole[kMemory]);
  return static_cast<float>(calculator.dominant_share(part, total) / calculator.dominant_share(whole, total));
}

/// Floats that are not negative are ordered as their bits are. As in Java, a NaN is the greatest.
std::uint32_t bits_of(float number) {
  return std::isnan(number) ? std::numeric_limits<std::uint32_t>::max()
                            : std::bit_cast<std::uint32_t>(std::max(number, 0.0F) + 0.0F);
}

auto position_in(std::vector<RankedQueue>& order, const QueueRank& rank) {
  return std::partition_point(order.begin(), order.end(),
                              [&](const RankedQueue& other) { return other.rank < rank; });
}

}  // namespace

float absolute_capacity(const ResourceCalculator& calculator, const PartitionQueue& queue) {
  const Amounts& total = queue.partition->total;
  return queue.stated_capacity ? *queue.stated_capacity
                               : static_cast<float>(calculator.dominant_share(queue.min, total));
}

QueueRank rank_of(const ResourceCalculator& calculator, const PartitionQueue& queue) {
  const Amounts& total = queue.partition->total;
  const float capacity = absolute_capacity(calculator, queue);
  const Amounts& least = calculator.minimum_allocation();
  const Amounts& whole = capacity <= 0                        ? total
                         : fits(calculator, least, queue.min) ? queue.min
                                                              : calculator.greater(queue.min, least, total);
  const float usage = has_any(calculator, total) ? ratio_of(calculator, queue.used, whole, total) : 0;
  const std::uint64_t group = (queue.accessible ? 0U : 4U) | (capacity > 0 ? 0U : 2U) | (usage < 1 ? 0U : 1U);
  const auto lower_priority = static_cast<std::uint64_t>(
      std::int64_t{std::numeric_limits<std::int32_t>::max()} - queue.queue->spec.priority);
  return {group << 32U | lower_priority, std::uint64_t{bits_of(usage)} << 32U | ~bits_of(capacity),
          queue.queue->id};
}

void enter_order(const ResourceCalculator& calculator, PartitionQueue& queue) {
  queue.rank = rank_of(calculator, queue);
  std::vector<RankedQueue>& order = queue.parent->asking;
  order.insert(position_in(order, queue.rank), {queue.rank, &queue});
}

void leave_order(const PartitionQueue& queue) {
  std::vector<RankedQueue>& order = queue.parent->asking;
  order.erase(position_in(order, queue.rank));
}

[[gnu::flatten]] void reorder(const ResourceCalculator& calculator, PartitionQueue& queue) {
  const QueueRank rank = rank_of(calculator, queue);
  std::vector<RankedQueue>& order = queue.parent->asking;
  auto at = order.size() > kShortOrder ? position_in(order, queue.rank)
                                       : std::ranges::find(order, &queue, &RankedQueue::queue);
  for (; at != order.begin() && rank < at[-1].rank; --at) *at = at[-1];
  for (; at + 1 != order.end() && at[1].rank < rank; ++at) *at = at[1];
  at->rank = {rank.standing, rank.usage, rank.id};
  at->queue = &queue;
  queue.rank = {rank.standing, rank.usage, rank.id};
}

}  // namespace capsched::stock
