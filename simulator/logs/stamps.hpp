// Times as they are read. A local time alone does not tell when a line was written, as the clock may have
// been changed. So each comes with its stretch, and clock.hpp gives each stretch its correction once all
// files are read.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "simulator/logs/line_time.hpp"

namespace capsched::sim::logs {

inline constexpr Millis kMinute = 60'000;
inline constexpr Millis kHour = 60 * kMinute;
/// How far the lines of a file may be out of order, as threads take their times before they write.
inline constexpr Millis kDisorder = kMinute;

/// Lines that follow each other in one file, with no long silence and no step back between them.
struct Stretch {
  Millis first = 0;
  Millis last = 0;
  bool follows = false;  ///< whether the stretch before it is of the same file
  std::optional<Millis> zone;
};

/// Ordered by local time. One that is not set is after all others, so std::min keeps the earliest that is.
class Stamp {
 public:
  Stamp() = default;
  Stamp(Millis local, std::size_t stretch)
      : bits_(static_cast<std::uint64_t>(local) << kStretchBits | stretch) {}

  explicit operator bool() const { return bits_ != kNotSet; }
  [[nodiscard]] Millis local() const { return static_cast<Millis>(bits_ >> kStretchBits); }
  [[nodiscard]] std::size_t stretch() const { return bits_ & ((std::uint64_t{1} << kStretchBits) - 1); }
  void keep_earliest(Stamp other) { bits_ = other.bits_ < bits_ ? other.bits_ : bits_; }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees the 0 in the generated comparison.
  auto operator<=>(const Stamp&) const = default;

 private:
  static constexpr unsigned kStretchBits = 22;  // the other 42 hold times until 2109
  static constexpr std::uint64_t kNotSet = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t bits_ = kNotSet;
};

class Stretches {
 public:
  void start_file() { is_new_file_ = true; }

  [[nodiscard]] Stamp stamp(const LineTime& time) {
    constexpr Millis kSilence = 5 * kMinute;
    if (is_new_file_ || time.zone != all_.back().zone || time.local < all_.back().last - kDisorder ||
        time.local > all_.back().last + kSilence)
      all_.push_back({time.local, time.local, !is_new_file_, time.zone});
    is_new_file_ = false;
    Stretch& open = all_.back();
    open.first = time.local < open.first ? time.local : open.first;
    open.last = time.local > open.last ? time.local : open.last;
    return {time.local, all_.size() - 1};
  }

  [[nodiscard]] const std::vector<Stretch>& all() const { return all_; }

 private:
  std::vector<Stretch> all_;
  bool is_new_file_ = true;
};

}  // namespace capsched::sim::logs
