// Diagnostics for code review tools. Both forms have those that text output shows.
#pragma once

#include "commands/check.hpp"
#include "render/style.hpp"

namespace capsched::render {

/// SARIF 2.1.0.
[[nodiscard]] std::string to_sarif(const commands::CheckResult& result, const Style& style);

/// Workflow commands, which GitHub Actions turns into annotations, and the verdict.
[[nodiscard]] std::string to_github(const commands::CheckResult& result, const Style& style);

}  // namespace capsched::render
