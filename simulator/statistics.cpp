#include "simulator/statistics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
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
  const std::uint64_t start = std::uint64_t{bucket - (shift << kFineBits)} << shift;
  return static_cast<Millis>(start + (std::uint64_t{1} << shift) / 2);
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
  if (!moved.empty()) hand_up_moments();
  std::vector<std::optional<OfQueue>> kept(moved.empty() ? 0 : tree.queues.size());
  for (std::size_t old = 0; old < moved.size(); ++old) {
    const std::span gauges = std::span(gauges_).subspan(old * labels_, labels_);
    const std::span moments = std::span(moments_).subspan(old * labels_ * types_, labels_ * types_);
    OfQueue own{{gauges.begin(), gauges.end()}, {moments.begin(), moments.end()}};
    if (const std::optional<QueueId> now = moved[old]) {
      kept[index_of(*now)] = std::move(own);
    } else if (!paths_[old].empty()) {
      of_removed_[paths_[old]] = std::move(own);
    }
  }
  if (!moved.empty()) {
    paths_.clear();
    parents_.clear();
    gauges_.clear();
    moments_.clear();
  }
  gauges_.resize(tree.queues.size() * labels_, {0, Amounts(types_), Amounts(types_)});
  moments_.resize(gauges_.size() * types_);
  while (paths_.size() < tree.queues.size()) {
    const std::size_t at = paths_.size();
    const Queue& queue = tree.queues[at];
    paths_.push_back(queue.shadowed ? "" : queue.path);
    parents_.push_back(queue.parent);
    std::optional<OfQueue> before = at < kept.size() ? std::move(kept[at]) : std::nullopt;
    if (const auto back = of_removed_.extract(paths_.back())) before = std::move(back.mapped());
    if (before) {
      std::ranges::copy(before->gauges, &gauges_[at * labels_]);
      std::ranges::copy(before->moments, &moments_[at * labels_ * types_]);
    }
    for (Gauge& gauge : std::span(gauges_).subspan(at * labels_, labels_))
      gauge.to_parent = &gauges_[place_of(queue.parent, kNoLabel)] - &gauges_[at * labels_];
  }
}

/// Children come after their parents.
void UsageMeter::hand_up_moments() {
  for (std::size_t place = gauges_.size(); place-- > 0;) {
    const std::size_t above = place + gauges_[place].to_parent;
    for (std::size_t type = 0; type < types_; ++type) {
      Moment& moment = moments_[place * types_ + type];
      if (above != place) moments_[above * types_ + type].own += moment.own;
      moment.settled += std::exchange(moment.own, 0);
    }
  }
}

[[gnu::noinline]] void UsageMeter::touch(QueueId leaf, LabelId label) {
  for (QueueId queue = leaf; !touched_.contains({queue, label}); queue = parents_[index_of(queue)])
    touched_[{queue, label}] = current(queue, label);
}

UsageMeter::Touched UsageMeter::take_touched() { return std::exchange(touched_, {}); }

template <Amount kSign>
void UsageMeter::count(QueueId leaf, LabelId label, const Amounts& size, Millis now) {
  if (watched_) touch(leaf, label);
  with_usual_count(types_, [&](auto types) {
    const std::size_t place = place_of(leaf, label);
    Moment* const moments = &moments_[place * types];
    const auto weight = static_cast<double>(kSign * now);
    for_types(types,
              [&](std::size_t type) { moments[type].own += static_cast<double>(size[type]) * weight; });
    for (Gauge* gauge = &gauges_[place];; gauge += gauge->to_parent) {
      for_types(types, [&](std::size_t type) {
        const Amount current = gauge->current[type] += kSign * size[type];
        if (kSign > 0 && current > gauge->peak[type]) gauge->peak[type] = current;
      });
      if (gauge->to_parent == 0) return;
    }
  });
}

void UsageMeter::start(QueueId leaf, LabelId label, const Amounts& size, Millis now) {
  count<1>(leaf, label, size, now);
}

void UsageMeter::end(QueueId leaf, LabelId label, const Amounts& size, Millis now) {
  count<-1>(leaf, label, size, now);
}

Resources UsageMeter::current(QueueId queue, LabelId label) const {
  return gauges_[place_of(queue, label)].current.resources();
}

std::vector<std::vector<Usage>> UsageMeter::summaries(Millis end) {
  hand_up_moments();
  std::vector<std::vector<Usage>> all(paths_.size());
  for (std::size_t place = 0; place < gauges_.size(); ++place) {
    const Resources held = gauges_[place].current.resources();
    Usage& usage = all[place / labels_].emplace_back(Usage{held, gauges_[place].peak.resources(), held});
    for (std::size_t type = 0; end != 0 && type < types_; ++type) {
      usage.average.set(type, held[type] - std::llround(moments_[place * types_ + type].settled /
                                                        static_cast<double>(end)));
    }
  }
  return all;
}

}  // namespace capsched::sim
