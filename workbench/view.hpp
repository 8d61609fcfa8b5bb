// The report's data for one label and one queue, with what the workbench needs to edit them.
#pragma once

#include "commands/report.hpp"

namespace capsched::workbench {

struct ViewRequest : commands::ReportRequest {
  std::string label;  ///< the default label stands in for one that has no figures
  std::string queue;  ///< a path
};

[[nodiscard]] std::string view_json(const ViewRequest& request, commands::Session& session);

}  // namespace capsched::workbench
