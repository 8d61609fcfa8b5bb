// Records by number, where the numbers mostly come in rising order and with few holes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace capsched::sim::logs {

template <class Record>
class Numbered {
 public:
  using Entry = std::pair<std::int64_t, Record>;

  /// The record, which is valid until the next call, and whether it is new. `number` is not negative.
  [[nodiscard]] std::pair<Record*, bool> find_or_add(std::int64_t number) {
    if (rising_.empty() || number > rising_.back().first)
      return {&rising_.emplace_back(number, Record()).second, true};
    // It is no further from the end than its number is.
    const auto furthest =
        rising_.end() - 1 - std::min<std::int64_t>(rising_.back().first - number, std::ssize(rising_) - 1);
    const auto found = furthest->first == number
                           ? furthest
                           : std::ranges::lower_bound(furthest, rising_.end(), number, {}, &Entry::first);
    if (found->first == number) return {&found->second, false};
    const auto [late, is_new] = late_.try_emplace(number);
    return {&late->second, is_new};
  }

  /// Makes all() complete.
  void settle() {
    const auto middle = std::ssize(rising_);
    rising_.insert(rising_.end(), late_.begin(), late_.end());
    late_.clear();
    std::ranges::inplace_merge(rising_, rising_.begin() + middle, {}, &Entry::first);
  }

  /// By number.
  [[nodiscard]] std::span<const Entry> all() const { return rising_; }

 private:
  std::vector<Entry> rising_;
  std::map<std::int64_t, Record> late_;  ///< those that came after a higher number
};

}  // namespace capsched::sim::logs
