#include "simulator/statistics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace capsched::sim {
namespace {

/// Each doubling of the wait is split into 2^kFineBits buckets; the shortest waits have one each.
constexpr unsigned kFineBits = 4;

std::size_t bucket_of(Millis wait) {
  const auto bits = static_cast<std::uint64_t>(wait);
  const std::size_t shift = std::bit_width(bits >> (kFineBits + 1));
  return (shift << kFineBits) + (bits >> shift);
}

Millis middle_of(std::size_t bucket) {
  const std::size_t shift = std::max<std::size_t>(bucket >> kFineBits, 1) - 1;
  const std::size_t start = (bucket - (shift << kFineBits)) << shift;
  return static_cast<Millis>(start + (std::size_t{1} << shift) / 2);
}

}  // namespace

void WaitHistogram::add(Millis wait) {
  const std::size_t bucket = bucket_of(wait);
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  ++buckets_[bucket];
  ++count_;
  shortest_ = std::min(shortest_, wait);
  longest_ = std::max(longest_, wait);
}

void WaitHistogram::merge(const WaitHistogram& other) {
  buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
  for (std::size_t bucket = 0; bucket < other.buckets_.size(); ++bucket)
    buckets_[bucket] += other.buckets_[bucket];
  count_ += other.count_;
  shortest_ = std::min(shortest_, other.shortest_);
  longest_ = std::max(longest_, other.longest_);
}

Millis WaitHistogram::quantile(double share) const {
  const double wanted = share * static_cast<double>(count_);
  std::int64_t seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (seen == count_ && buckets_[bucket] == 1) return longest_;
    if (static_cast<double>(seen) >= wanted) return std::clamp(middle_of(bucket), shortest_, longest_);
  }
  return 0;
}

Spread spread_of(std::vector<Millis> durations) {
  if (durations.empty()) return {};
  const std::size_t count = durations.size();
  const auto sorted_at = [&](std::size_t rank) {
    const auto place = durations.begin() + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(durations, place);
    return *place;
  };
  const double sum = std::accumulate(durations.begin(), durations.end(), 0.0, [](double so_far, Millis one) {
    return so_far + static_cast<double>(one);
  });
  const Millis lower_middle = sorted_at((count - 1) / 2);
  return {std::ssize(durations), std::llround(sum / static_cast<double>(count)),
          std::midpoint(lower_middle, sorted_at(count / 2)), sorted_at((count * 95 + 99) / 100 - 1)};
}

UsageMeter::UsageMeter(const QueueTree& tree, std::size_t labels)
    : labels_(labels), types_(tree.settings.types.size()) {
  follow_queues(tree, {});
}

void UsageMeter::follow_queues(const QueueTree& tree, const scheduling::Renumbering& moved) {
  const std::vector<Gauge> before = moved.empty() ? std::vector<Gauge>() : std::exchange(gauges_, {});
  gauges_.resize(tree.queues.size() * labels_ * types_);
  for (std::size_t old = 0; old < moved.size(); ++old) {
    const std::span<const Gauge> own(&before[first_gauge(id_at<QueueId>(old), kNoLabel)], labels_ * types_);
    if (const std::optional<QueueId> now = moved[old]) {
      std::ranges::copy(own, &gauges_[first_gauge(*now, kNoLabel)]);
    } else if (!paths_[old].empty()) {
      of_removed_[paths_[old]].assign(own.begin(), own.end());
    }
  }
  if (!moved.empty()) {
    paths_.clear();
    parents_.clear();
  }
  while (paths_.size() < tree.queues.size()) {
    const auto id = id_at<QueueId>(paths_.size());
    paths_.push_back(tree[id].shadowed ? "" : tree[id].path);
    parents_.push_back(tree[id].parent);
    if (const auto back = of_removed_.extract(paths_.back()))
      std::ranges::copy(back.mapped(), &gauges_[first_gauge(id, kNoLabel)]);
    Gauge* const own = &gauges_[first_gauge(id, kNoLabel)];
    const std::ptrdiff_t to_parent = &gauges_[first_gauge(tree[id].parent, kNoLabel)] - own;
    for (Gauge& gauge : std::span(own, labels_ * types_)) gauge.to_parent = to_parent;
  }
}

void UsageMeter::touch(QueueId leaf, LabelId label) {
  for (QueueId queue = leaf; !touched_.contains({queue, label}); queue = parents_[index_of(queue)])
    touched_[{queue, label}] = current(queue, label);
}

UsageMeter::Touched UsageMeter::take_touched() { return std::exchange(touched_, {}); }

void UsageMeter::add(QueueId leaf, LabelId label, std::span<const Amount> size, std::int64_t containers,
                     Millis now) {
  if (watched_) touch(leaf, label);
  for (Gauge* of_queue = &gauges_[first_gauge(leaf, label)];; of_queue += of_queue->to_parent) {
    Gauge* gauge = of_queue;
    for (const Amount amount : size) {
      const Amount change = amount * containers;
      gauge->moment += static_cast<double>(change) * static_cast<double>(now);
      gauge->current += change;
      gauge->peak = std::max(gauge->peak, gauge->current);
      ++gauge;
    }
    if (of_queue->to_parent == 0) return;
  }
}

Resources UsageMeter::current(QueueId queue, LabelId label) const {
  Resources held = Resources::filled(types_);
  for (std::size_t type = 0; type < types_; ++type)
    held.set(type, gauges_[first_gauge(queue, label) + type].current);
  return held;
}

Usage UsageMeter::summary(QueueId queue, LabelId label, Millis end) const {
  const Resources held = current(queue, label);
  Usage usage{held, held, held};
  for (std::size_t type = 0; type < types_; ++type) {
    const Gauge& gauge = gauges_[first_gauge(queue, label) + type];
    usage.peak.set(type, gauge.peak);
    if (end == 0) continue;
    usage.average.set(type, gauge.current - std::llround(gauge.moment / static_cast<double>(end)));
  }
  return usage;
}

}  // namespace capsched::sim
