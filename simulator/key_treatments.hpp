// The key table, sorted by what the simulator makes of each key.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "config/keys.hpp"

namespace capsched::sim {

/// A key that changes what Hadoop does, and not the run.
struct Unmodelled {
  enum class Values : std::uint8_t {
    kNotDefault,
    kAny,
    kOwnClass,  ///< Hadoop's own names and classes are modelled
  };
  Key key;
  std::string_view what;
  Values values = Values::kNotDefault;
  bool needs_preemption = false;
};

// Each key of the table is in exactly one of these.
[[nodiscard]] std::span<const Key> modelled_keys();
[[nodiscard]] std::span<const Unmodelled> unmodelled_keys();
/// They change nothing that a cluster file and a workload can say, or only tune what an unmodelled key turns
/// on.
[[nodiscard]] std::span<const Key> keys_without_bearing();

}  // namespace capsched::sim
