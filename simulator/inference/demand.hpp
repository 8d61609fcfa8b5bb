// What one application of a log asked for, and when.
#pragma once

#include <cstdint>
#include <vector>

#include "simulator/inference/stages.hpp"

namespace capsched::sim {

struct Demand {
  /// A stage, and its place among the others.
  struct Step {
    Stage stage;
    std::vector<std::uint32_t> follows;  ///< earlier steps
    Millis after = 0;                    ///< them, or the AM's start
  };

  std::vector<Step> steps;
  Millis linger = 0;  ///< how long its AM ran on after them
};

[[nodiscard]] Demand demand_of(const LoggedApplication& app, const ClusterHistory& history,
                               const RoomOf& room);

}  // namespace capsched::sim
