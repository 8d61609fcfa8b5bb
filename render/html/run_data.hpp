// A page's simulation: usage over time, and what the applications waited for.
#pragma once

#include "commands/report.hpp"
#include "render/html/page_writer.hpp"

namespace capsched::render {

/// A Simulation, of a report that has a run.
void write_simulation(PageWriter& out, const commands::ReportResult& report);

}  // namespace capsched::render
