// How long containers have lived, on each label and of each ask. Nobody tells a scheduler how long one will.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "allocator/base/saturating.hpp"
#include "allocator/state/scheduler_state.hpp"

namespace capsched::alloc {

class Lifetimes {
 public:
  /// Four for each doubling of the seconds.
  static constexpr std::size_t kBuckets = 128;

  explicit Lifetimes(const SchedulerState& state) : state_(state) {}

  /// The container has ended by itself. Its lifetime is known at the next follow_time(): a release has no
  /// time.
  void follow_end(const Ask& ask, const Partition& partition, Second started) {
    if (ended_.size() == kMostEnded) follow_time();
    ended_.push_back({&partition, ask.row, knows_asks_ ? ask.serial : 0, started});
  }

  void follow_time() {
    if (!ended_.empty()) count_ended();
  }

  /// Until this is called, only the labels' are kept.
  void follow_asks() {
    follow_time();
    knows_asks_ = true;
  }

  /// Nothing while none has ended.
  [[nodiscard]] std::optional<Millis> longest_on(const Partition& partition) const {
    return labels_.of(partition).longest;
  }
  [[nodiscard]] std::optional<Millis> longest_of(const Ask& ask) const {
    const bool is_known = ask.row < asks_.size() && asks_[ask.row].serial == ask.serial;
    return is_known ? asks_[ask.row].longest : std::nullopt;
  }

  /// Says how much longer the containers of one label are likely to run, at most.
  class Forecast {
   public:
    /// A container of up to `young` may yet end, whatever has been seen.
    Forecast(const Lifetimes& lifetimes, const Partition& partition, Millis young)
        : lifetimes_(lifetimes),
          longest_(lifetimes.longest_on(partition).value_or(0)),
          overdue_(std::max(young, 2 * longest_)) {
      const auto& counts = lifetimes.labels_.of(partition).counts;
      std::int64_t longer = 0;  // that lived into this bucket
      std::int64_t beyond = 0;  // that lived past `most`
      for (std::size_t bucket = kBuckets, most = kBuckets - 1; bucket-- > 0;) {
        longer += counts.at(bucket);
        while (most > bucket && (beyond + counts.at(most)) * kOneIn <= longer) beyond += counts.at(most--);
        ends_.at(bucket) = std::min(end_of(most), longest_);
      }
    }

    /// kUnlimited if it is twice as old as any that has been seen to end.
    [[nodiscard]] Millis time_left(const Container& container) const {
      const Millis age = age_of(container, lifetimes_.state_.now());
      const std::optional<Millis> own = lifetimes_.longest_of(*container.ask);
      if (own && age <= *own) return *own - age;
      if (age > overdue_) return kUnlimited;
      return age <= longest_ ? std::max<Millis>(ends_.at(bucket_of(age)) - age, 0) : age;
    }

   private:
    // Of the containers that reach an age, one in this many outlives the forecast for it.
    static constexpr std::int64_t kOneIn = 10;

    const Lifetimes& lifetimes_;
    Millis longest_;
    Millis overdue_;
    std::array<Millis, kBuckets> ends_{};  // by the bucket of the age
  };

 private:
  struct Ended {
    const Partition* partition;
    Row ask;
    std::uint64_t serial;
    Second started;
  };
  struct OfLabel {
    std::array<std::int32_t, kBuckets> counts{};
    std::int32_t since_halving = 0;
    std::optional<Millis> longest;
  };
  struct OfAsk {
    std::uint64_t serial = 0;
    std::optional<Millis> longest;
  };

  // A host that only releases must not fill the memory.
  static constexpr std::size_t kMostEnded = 1 << 16;
  // A label's counts are halved after this many ends, so that they follow its work.
  static constexpr std::int32_t kEndsPerHalving = 4096;
  // The exponent of a float, and the first two bits after it, are the bucket.
  static constexpr int kShift = 21;
  static constexpr std::uint32_t kOne = std::bit_cast<std::uint32_t>(1.0F) >> kShift;

  static std::size_t bucket_of(Millis time) {
    const Millis seconds = time / kSecond + 1;
    return (std::bit_cast<std::uint32_t>(static_cast<float>(seconds)) >> kShift) - kOne;
  }
  static Millis end_of(std::size_t bucket) {
    const auto next = std::bit_cast<float>(static_cast<std::uint32_t>(bucket + 1 + kOne) << kShift);
    return (static_cast<Millis>(next) - 1) * kSecond;
  }

  [[gnu::noinline, gnu::flatten]] void count_ended() {
    const Millis now = state_.now();
    for (const Ended& ended : ended_) count(ended, time_since(ended.started, now));
    ended_.clear();
  }

  void count(const Ended& ended, Millis lifetime) {
    OfLabel& label = labels_[*ended.partition];
    ++label.counts.at(bucket_of(lifetime));
    label.longest = std::max(label.longest.value_or(0), lifetime);
    if (++label.since_halving == kEndsPerHalving) {
      for (std::int32_t& count : label.counts) count -= count / 2;
      label.since_halving = 0;
    }
    if (!knows_asks_) return;
    if (ended.ask >= asks_.size()) asks_.resize(ended.ask + 1);
    OfAsk& ask = asks_[ended.ask];
    ask = {ended.serial, std::max(ask.serial == ended.serial ? ask.longest.value_or(0) : 0, lifetime)};
  }

  const SchedulerState& state_;
  std::vector<Ended> ended_;
  SideTable<Partition, OfLabel> labels_;
  std::vector<OfAsk> asks_;  // by row; a later ask has another serial
  bool knows_asks_ = false;
};

}  // namespace capsched::alloc
