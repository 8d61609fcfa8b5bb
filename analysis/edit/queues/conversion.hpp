// Writes every capacity in one kind, so that each queue keeps its guarantee.
#pragma once

#include "analysis/check.hpp"
#include "analysis/edit/edit_plan.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kNotConverted = "NOT_CONVERTED";
}  // namespace code

namespace edit {

/// `before` is accepted. Returns a warning for each parent whose children stay as they are. Throws
/// InputError.
[[nodiscard]] Diagnostics convert_capacities(EditPlan& plan, const Checked& before, CapacityKind kind);

/// Both are accepted, and on one cluster. Throws InputError if a guarantee or a maximum has moved by more
/// than rounding, in a resource that the calculator counts.
void require_same_figures(const Checked& before, const Checked& after);

}  // namespace edit
}  // namespace capsched
