// Gathering and ordering diagnostics.
#pragma once

#include <algorithm>
#include <iterator>
#include <string_view>
#include <tuple>

#include "capsched/diagnostic.hpp"

namespace capsched {

inline void append(Diagnostics& to, Diagnostics more) { std::ranges::move(more, std::back_inserter(to)); }

/// There must be one.
[[nodiscard]] inline const Diagnostic& first_error(const Diagnostics& diagnostics) {
  return *std::ranges::find(diagnostics, Severity::kError, &Diagnostic::severity);
}

/// Puts words in brackets after its message, and after its gist.
inline void add_aside(Diagnostic& diagnostic, std::string_view words) {
  for (std::string* text : {&diagnostic.message, &diagnostic.gist}) {
    if (!text->empty()) text->append(" (").append(words).append(")");
  }
}

/// Makes one diagnostic of those of that severity that share a code and a gist. It is true of each queue that
/// it names.
[[nodiscard]] Diagnostics grouped_by_cause(Diagnostics diagnostics, Severity severity);

/// The gravest first, then by place.
inline void sort_for_reading(Diagnostics& diagnostics) {
  const auto rank = [](const Diagnostic& d) { return std::tie(d.severity, d.where.file, d.where.line); };
  std::ranges::stable_sort(diagnostics, {}, rank);
}

}  // namespace capsched
