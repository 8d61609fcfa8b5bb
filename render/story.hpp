// What happened to one application of a run, in the order of time.
#pragma once

#include <string>
#include <vector>

#include "commands/run.hpp"

namespace capsched::render {

struct StoryLine {
  Millis at = 0;
  std::string text;
};

/// `app` is a position in the workload. Unless `all`, the waits between two steps of the application are one
/// line, and so are its losses.
[[nodiscard]] std::vector<StoryLine> story_of(const commands::Run& run, std::size_t app, bool all);

}  // namespace capsched::render
