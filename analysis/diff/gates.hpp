// What makes a change fail in CI although Hadoop takes it.
#pragma once

#include <span>
#include <string_view>

#include "analysis/diff/changes.hpp"
#include "capsched/diagnostic.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kGuaranteeLoss = "GUARANTEE_LOSS";
}  // namespace code

namespace diff {

/// Reads "10%" or "10" as 0.1. Throws InputError.
[[nodiscard]] double parse_loss(std::string_view text);

/// A warning for each guarantee that shrinks by more than `most`, where 1 is all of it, before any rounding.
/// Throws InputError if that cannot be told without a cluster.
[[nodiscard]] Diagnostics excessive_losses(std::span<const Change> changes, double most, const Side& before,
                                           const Side& after);

/// Turns each warning that `earlier` already has into a note.
void demote_known_warnings(Diagnostics& diagnostics, const Diagnostics& earlier);

}  // namespace diff
}  // namespace capsched
