// The most of its guarantee that a queue lends to other queues.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/own_queue_keys.hpp"

namespace capsched {

/// Either a share of the guarantee, or amounts.
struct LendingLimit {
  std::optional<std::int64_t> billionths;  ///< of the guarantee
  NamedAmounts amounts;                    ///< a type that is not named is lent in full

  /// The share, out of 100.
  [[nodiscard]] std::optional<double> percent() const;
  /// What the limit leaves of `guarantee`. What is lent is rounded down.
  [[nodiscard]] Resources unlent(const Resources& guarantee) const;
  bool operator==(const LendingLimit&) const = default;
};

class LendingLimits : public OwnQueueSettings<LendingLimit> {
 public:
  LendingLimits() = default;
  /// A key that cannot be read limits nothing, nor does the root's. `tree` need not outlive this.
  explicit LendingLimits(const QueueTree& tree);
};

[[nodiscard]] std::string lending_limit_key(std::string_view path, std::string_view label);

/// "25% of its guarantee", or "4 GiB, 0 vcores".
[[nodiscard]] std::string describe(const LendingLimit& limit, const ResourceTypes& types);

}  // namespace capsched
