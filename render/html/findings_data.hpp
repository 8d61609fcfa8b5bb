// A page's verdict, diagnostics, goals and changes.
#pragma once

#include "commands/report.hpp"
#include "render/html/page_writer.hpp"

namespace capsched::render {

/// The fields of Findings. A diagnostic quotes its lines if they are in `sources`.
void write_findings(PageWriter& out, const commands::ReportResult& report, const Style& style,
                    commands::Sources sources);

}  // namespace capsched::render
