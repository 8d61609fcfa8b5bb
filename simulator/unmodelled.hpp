// Warnings on the settings that a run leaves out.
#pragma once

#include <set>
#include <string_view>

#include "config/keys.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched::code {
inline constexpr std::string_view kNotSimulated = "NOT_SIMULATED";
}  // namespace capsched::code

namespace capsched::sim {

[[nodiscard]] Diagnostic not_simulated(std::string_view what, SourceLocation where);

/// Adds a warning for each unmodelled key that bears on `tree`, unless it is among the `reported`.
void find_unmodelled(const QueueTree& tree, std::set<Key>& reported, Diagnostics& findings);

}  // namespace capsched::sim
