// More or less of the same load.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "simulator/workload.hpp"

namespace capsched::sim {

struct Scale {
  std::string queue;  ///< a leaf or a parent, by its path or its short name; "" for all
  double factor = 1;
};

/// The milliseconds that all of a request's tasks take together; 0 if they never end.
[[nodiscard]] double container_time(const Request& request);

/// Copies or drops whole applications, evenly over the small and the large ones of each queue. A copy is
/// submitted with its original. `queues` says where each application lands. Factors that meet are multiplied.
/// Throws InputError past a limit, and for a scale that meets no application.
void scale_load(std::span<const Scale> scales, std::span<const std::string> queues, Workload& workload);

}  // namespace capsched::sim
