// Gathering and ordering diagnostics.
#pragma once

#include <algorithm>
#include <iterator>
#include <tuple>

#include "capsched/diagnostic.hpp"

namespace capsched {

inline void append(Diagnostics& to, Diagnostics more) { std::ranges::move(more, std::back_inserter(to)); }

/// There must be one.
[[nodiscard]] inline const Diagnostic& first_error(const Diagnostics& diagnostics) {
  return *std::ranges::find(diagnostics, Severity::kError, &Diagnostic::severity);
}

/// The gravest first, then by place.
inline void sort_for_reading(Diagnostics& diagnostics) {
  const auto rank = [](const Diagnostic& d) { return std::tie(d.severity, d.where.file, d.where.line); };
  std::ranges::stable_sort(diagnostics, {}, rank);
}

}  // namespace capsched
