// capsched export: any input as a capacity-scheduler.xml.
#pragma once

#include "commands/session.hpp"
#include "commands/verdict.hpp"

namespace capsched::commands {

struct ExportRequest {
  Options options;
};

struct ExportResult {
  Verdict verdict;
  /// Settings that Hadoop would reject are still exported, to be mended. A file that it cannot read is not.
  std::optional<std::string> xml;
};

[[nodiscard]] ExportResult run_export(const ExportRequest& request, Session& session);

}  // namespace capsched::commands
