// The keys that the simulator leaves out, and the warnings on them.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string_view>

#include "config/keys.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched::code {
inline constexpr std::string_view kNotSimulated = "NOT_SIMULATED";
}  // namespace capsched::code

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

[[nodiscard]] std::span<const Unmodelled> unmodelled_keys();

[[nodiscard]] Diagnostic not_simulated(std::string_view what, SourceLocation where);

/// Adds a warning for each unmodelled key that bears on `tree`, unless it is among the `reported`.
void find_unmodelled(const QueueTree& tree, std::set<Key>& reported, Diagnostics& findings);

}  // namespace capsched::sim
