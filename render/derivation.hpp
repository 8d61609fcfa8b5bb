// Each of a queue's figures in words, from the record that the resolution keeps.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/check.hpp"

namespace capsched::render {

struct Explanation {
  std::optional<std::string> label;  ///< none for a figure of the whole queue
  std::string figure;
  std::string value;
  std::vector<std::string> steps;
};

/// For an accepted configuration.
[[nodiscard]] std::vector<Explanation> explain_queue(const Checked& checked, QueueId queue);

}  // namespace capsched::render
