// The times that inference needs, also where the log lacks their lines.
#pragma once

#include <algorithm>

#include "simulator/logs/history.hpp"

namespace capsched::sim {

/// YARN's default for NodeManagers, and MapReduce's for its AM. A log's times are no finer than this.
inline constexpr Millis kLoggedHeartbeat = 1000;
/// One heartbeat of an AM and one of a node. A request takes up to this long to be served on an idle cluster,
/// and a stage can seem to overlap the one before it by as much.
inline constexpr Millis kRoundTrip = 2 * kLoggedHeartbeat;

[[nodiscard]] inline Millis wanted_by(const LoggedContainer& container) {
  return container.reserved == kNotLogged ? container.allocated : container.reserved;
}

[[nodiscard]] inline Millis end_of(const LoggedApplication& app, const ClusterHistory& history) {
  const Millis end = std::max(app.finished, app.vanished);
  return std::max(app.submitted, end == kNotLogged ? history.end : end);
}

[[nodiscard]] inline Millis end_of(const LoggedContainer& container, const LoggedApplication& app,
                                   const ClusterHistory& history) {
  return std::max(container.allocated,
                  container.ended == kNotLogged ? end_of(app, history) : container.ended);
}

}  // namespace capsched::sim
