// The scheduler's keys whose values differ between two trees' files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/queue_tree.hpp"

namespace capsched::diff {

struct KeyChange {
  std::string queue;    ///< the deepest queue of either tree that the key names, or ""
  std::string setting;  ///< the rest of the key
  std::optional<std::string> before;
  std::optional<std::string> after;
};

/// Values are compared with their variables replaced.
[[nodiscard]] std::vector<KeyChange> changed_keys(const QueueTree& before, const QueueTree& after);

}  // namespace capsched::diff
