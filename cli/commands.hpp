// Each command's options, and where its result goes.
#pragma once

#include "cli/command_line.hpp"

namespace capsched::cli {

void define_commands(CommandLine& line);

}  // namespace capsched::cli
