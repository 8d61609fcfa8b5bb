// Works out settings from a ResourceManager's report of its queues. With a file store, it publishes no
// others.
#pragma once

#include <memory>
#include <vector>

#include "config/hadoop_version.hpp"
#include "config/layers.hpp"
#include "live/live_queues.hpp"

namespace capsched::live {

/// Sets the resource types and the largest container in `site` to those of the root queue, where they differ.
void correct_site(Layers& site, const LiveQueue& root, HadoopVersion version);

/// Starts from `layers`, which hold a site and any guess at the scheduler's keys, and changes what the report
/// contradicts. What it does not show, such as placement rules, stays as guessed. Throws InputError.
[[nodiscard]] Layers rebuild(const Layers& layers, const std::vector<LiveQueue>& queues,
                             HadoopVersion version);

}  // namespace capsched::live
