// The lines of a file of each queue's usage over a run.
#pragma once

#include "commands/simulate.hpp"

namespace capsched::render {

/// Gives `write` CSV with a heading, or else JSON lines.
[[nodiscard]] commands::StartTimeline timeline(bool as_json,
                                               const std::function<void(std::string_view)>& write);

}  // namespace capsched::render
