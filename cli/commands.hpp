// The commands. Each is defined, with its options, in the file of its name.
#pragma once

#include "cli/command_line.hpp"

namespace capsched::cli {

void define_check(CommandLine& line);
void define_explain(CommandLine& line);
void define_place(CommandLine& line);
void define_show(CommandLine& line);
void define_diff(CommandLine& line);
void define_simulate(CommandLine& line);
void define_why(CommandLine& line);
void define_set(CommandLine& line);
void define_export(CommandLine& line);
void define_report(CommandLine& line);

}  // namespace capsched::cli
