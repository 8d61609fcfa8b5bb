// The lines of a file of each queue's usage over a run.
#pragma once

#include <string>

#include "simulator/simulation.hpp"

namespace capsched::render {

[[nodiscard]] std::string csv_heading(const ResourceTypes& types);
[[nodiscard]] std::string csv_line(const sim::UsageChange& change, const ResourceTypes& types);
[[nodiscard]] std::string json_line(const sim::UsageChange& change, const ResourceTypes& types);

}  // namespace capsched::render
