#include "plan/capped_masters.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace capsched {
namespace {

/// Like Hadoop's own AM limit, it is rounded up to a multiple of the smallest container.
Amount masters_part(Amount cap, float share, Amount smallest) {
  const Amount step = std::max<Amount>(smallest, 1);
  const auto part = static_cast<Amount>(static_cast<double>(cap) * std::max(share, 0.0F));
  return part + (step - part % step) % step;
}

}  // namespace

std::optional<Reason> capped_master(const NextMaster& master, const Capabilities& capabilities,
                                    const SchedulerSettings& settings) {
  const bool is_part = master.share < 1;
  if (!is_part || master.held.is_zero()) return std::nullopt;
  for (std::size_t end = master.leaf.size(); end != std::string::npos;
       end = master.leaf.rfind('.', end - 1)) {
    const std::string_view path = master.leaf.substr(0, end);
    const Capability* capability = capabilities.find(path, master.label);
    if (capability == nullptr) continue;
    for (const auto& [type, cap] : *capability) {
      const Amount most = masters_part(cap, master.share, settings.min_allocation[type]);
      if (master.needed[type] == 0 || master.needed[type] <= most - master.held[type]) continue;
      const ResourceTypes& types = settings.types;
      return Reason{
          reason::kCapability,
          fmt::format("{}{} has a capability of {}: the masters of {} may hold {} of that, they hold {}, "
                      "and it needs {} more",
                      path, on_label(master.label), types.describe(type, cap), master.leaf,
                      types.describe(type, most), types.describe(type, master.held[type]),
                      types.describe(type, master.needed[type])),
          capability_key(path, master.label)};
    }
  }
  return std::nullopt;
}

}  // namespace capsched
