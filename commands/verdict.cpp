#include "commands/verdict.hpp"

#include <algorithm>

#include "analysis/lint/ignore_list.hpp"
#include "core/diagnostic_list.hpp"

namespace capsched::commands {

void settle(Diagnostics& diagnostics, const Options& options) {
  lint::IgnoreList(options.ignore).remove_from(diagnostics);
  sort_for_reading(diagnostics);
}

Verdict verdict_on(Diagnostics diagnostics, const Options& options) {
  const bool warned = std::ranges::count(diagnostics, Severity::kWarning, &Diagnostic::severity) > 0;
  const bool passed = !has_errors(diagnostics) && !(options.strict && warned);
  return {options.version(), std::move(diagnostics), passed};
}

}  // namespace capsched::commands
