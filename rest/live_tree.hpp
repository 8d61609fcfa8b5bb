// A ResourceManager's settings, and the queue tree that it is running with them.
#pragma once

#include <memory>

#include "engine/queues/queue_tree.hpp"
#include "engine/start_up/start_up.hpp"
#include "rest/manager.hpp"

namespace capsched::rest {

/// Where the keys that a ResourceManager does not publish come from. Either may be null.
struct Fallbacks {
  const Configuration* base = nullptr;   ///< what the user says is running
  const Configuration* guess = nullptr;  ///< fills in where that does not, and makes nothing known
};

/// Its diagnostics say where they come from, how fresh they are, and what is unknown: see config/gaps.hpp.
/// Throws InputError.
[[nodiscard]] std::shared_ptr<const Configuration> live_settings(Manager& manager, HadoopVersion version,
                                                                 const Fallbacks& fallbacks,
                                                                 const Environment& environment);

/// As start_up(), but as it stands now, after any refresh. A warning lists the figures that still differ.
[[nodiscard]] StartUp live_start_up(Manager& manager, std::shared_ptr<const Configuration> settings,
                                    HadoopVersion version);

/// As list_of(), without the scheduler's prefix.
[[nodiscard]] std::string list_of_keys(std::vector<std::string> keys, std::size_t most = 6);

}  // namespace capsched::rest
