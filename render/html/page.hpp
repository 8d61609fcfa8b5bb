// The report: one page, with its style, its scripts and its data inside.
#pragma once

#include <string>

#include "commands/report.hpp"
#include "render/style.hpp"

namespace capsched::render {

/// The build makes it of web/. The data takes the place of %DATA%.
extern const std::string_view kReportPage;

[[nodiscard]] std::string to_html(const commands::ReportResult& report, const Style& style,
                                  commands::Sources sources);

}  // namespace capsched::render
