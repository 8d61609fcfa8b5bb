// The keys that the simulator leaves out, and the warnings on them.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string_view>

#include "config/keys.hpp"
#include "engine/queues/queue_tree.hpp"
#include "simulator/scheduler_choice.hpp"

namespace capsched::code {
inline constexpr std::string_view kNotSimulated = "NOT_SIMULATED";
}  // namespace capsched::code

namespace capsched::sim {

/// A key that changes what Hadoop does, and not the run.
struct Unmodelled {
  enum class Values : std::uint8_t {
    kNotDefault,
    kOwnClass,  ///< Hadoop's own names and classes are modelled
  };
  enum class When : std::uint8_t {
    kAlways,
    kUnderCapsched,
    kPreemptingUnderCapsched,
  };
  Key key;
  std::string_view what;
  When when = When::kAlways;
  Values values = Values::kNotDefault;
};

[[nodiscard]] std::span<const Unmodelled> unmodelled_keys();

[[nodiscard]] Diagnostic not_simulated(std::string_view what, SourceLocation where);

/// Adds a warning for each unmodelled key that bears on a run of `tree` under `scheduler`, unless it is among
/// the `reported`.
void find_unmodelled(const QueueTree& tree, SchedulerKind scheduler, std::set<Key>& reported,
                     Diagnostics& findings);

/// Warns if the stock model is that of a later release than the tree's.
void note_unmodelled_release(const QueueTree& tree, SchedulerKind scheduler, Diagnostics& findings);

}  // namespace capsched::sim
