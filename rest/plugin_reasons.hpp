// Reads the reasons that the plugin writes into a waiting application's diagnostics.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "plan/reasons.hpp"

namespace capsched::rest {

struct PluginReason {
  bool of_am = false;
  std::optional<std::int64_t> priority;  ///< of the containers; none for those of a gang that is still held
  std::int64_t containers = 0;
  Reason reason;
};

/// None if the diagnostics are not the plugin's.
[[nodiscard]] std::vector<PluginReason> plugin_reasons(std::string_view diagnostics);

}  // namespace capsched::rest
