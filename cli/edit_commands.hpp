// The options of the commands that change capacity-scheduler.xml.
#pragma once

#include "cli/command_line.hpp"

namespace capsched::cli {

void define_set(CommandLine& line);
void define_queue(CommandLine& line);
void define_convert(CommandLine& line);

}  // namespace capsched::cli
