// capsched convert: writes every capacity as a weight, a percentage or an amount, and moves no guarantee.
#pragma once

#include "commands/file_editor.hpp"

namespace capsched::commands {

struct ConvertRequest {
  Options options;
  std::string to;  ///< weights, percentages or absolute
  bool dry_run = false;
};

[[nodiscard]] EditResult run_convert(const ConvertRequest& request, Session& session);

}  // namespace capsched::commands
