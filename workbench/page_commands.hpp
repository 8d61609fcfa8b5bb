// The commands that only the workbench's page gives. web/src/workbench/engine/replies.ts describes their
// JSON.
#pragma once

#include "cli/command_line.hpp"

namespace capsched::workbench {

void define_page_commands(cli::CommandLine& line);

}  // namespace capsched::workbench
