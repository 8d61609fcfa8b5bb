// Works out settings from a ResourceManager's report of its queues. With a file store, it publishes no
// others.
#pragma once

#include <string>
#include <vector>

#include "config/hadoop_version.hpp"
#include "config/layers.hpp"
#include "rest/live_queues.hpp"

namespace capsched::rest {

/// Sets the resource types, the largest container and the preemption switches in `site`, where the report
/// contradicts them.
void correct_site(Layers& site, const std::vector<LiveQueue>& queues, HadoopVersion version);

struct Rebuilt {
  Layers layers;
  std::vector<std::string> corrected;  ///< the full keys that are not as they were given
  std::vector<std::string> inferred;   ///< those of them that explain the report, which does not state them
};

/// Starts from `layers`, which hold a site and any guess at the scheduler's keys, and changes what the report
/// contradicts. What it does not show, such as placement rules, stays as guessed. Throws InputError.
[[nodiscard]] Rebuilt rebuild(const Layers& layers, const std::vector<LiveQueue>& queues,
                              HadoopVersion version);

}  // namespace capsched::rest
