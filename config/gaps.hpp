// Whether a configuration is known in full. One that is read from a ResourceManager may not be, and then a
// key that it lacks is unknown, not unset. Its own diagnostics say so, and go with it into whatever is laid
// over it.
#pragma once

#include <algorithm>
#include <string_view>

#include "config/configuration.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kLiveKeysUnknown = "LIVE_KEYS_UNKNOWN";
inline constexpr std::string_view kLiveSiteUnknown = "LIVE_SITE_UNKNOWN";
}  // namespace code

/// Null if it has none of that code.
[[nodiscard]] inline const Diagnostic* find_gap(const Configuration& files, std::string_view code) {
  const auto found = std::ranges::find(files.diagnostics, code, &Diagnostic::code);
  return found != files.diagnostics.end() ? &*found : nullptr;
}

/// Of capacity-scheduler.xml, only what the report of the queues shows is known.
[[nodiscard]] inline bool lacks_scheduler_keys(const Configuration& files) {
  return find_gap(files, code::kLiveKeysUnknown) != nullptr;
}

/// The same for yarn-site.xml.
[[nodiscard]] inline bool lacks_site(const Configuration& files) {
  return find_gap(files, code::kLiveSiteUnknown) != nullptr;
}

}  // namespace capsched
