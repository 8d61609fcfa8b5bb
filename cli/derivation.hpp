// Each of a queue's figures in words, from the record that the resolution keeps.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/context.hpp"

namespace capsched::cli {

struct Explanation {
  std::optional<std::string> label;  ///< none for a figure of the whole queue
  std::string figure;
  std::string value;
  std::vector<std::string> steps;
};

/// For an accepted configuration.
[[nodiscard]] std::vector<Explanation> explain_queue(const Context& context, QueueId queue);

}  // namespace capsched::cli
