#include "plan/capped_ams.hpp"

#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace capsched {

std::optional<Reason> capped_am(const NextMaster& am, const Capabilities& capabilities,
                                const SchedulerSettings& settings) {
  const bool is_part = am.share < 1;
  if (!is_part || am.held.is_zero()) return std::nullopt;
  for (std::size_t end = am.leaf.size(); end != std::string::npos; end = am.leaf.rfind('.', end - 1)) {
    const std::string_view path = am.leaf.substr(0, end);
    const Capability* capability = capabilities.find(path, am.label);
    if (capability == nullptr) continue;
    for (const auto& [type, cap] : *capability) {
      // Hadoop's own AM limit, with the cap for its base.
      const Amount most = settings.calculator.multiply_and_round_up(std::min(cap, kMaxAmount),
                                                                    std::max(am.share, 0.0F), type);
      if (am.needed[type] == 0 || am.needed[type] <= most - am.held[type]) continue;
      const ResourceTypes& types = settings.types;
      return Reason{
          reason::kCapability,
          fmt::format("{}{} has a capability of {}: the AMs of {} may hold {} of that, they hold {}, "
                      "and it needs {} more",
                      path, on_label(am.label), types.describe(type, cap), am.leaf,
                      types.describe(type, most), types.describe(type, am.held[type]),
                      types.describe(type, am.needed[type])),
          capability_key(path, am.label)};
    }
  }
  return std::nullopt;
}

}  // namespace capsched
