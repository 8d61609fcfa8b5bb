// One workload under two configurations.
#pragma once

#include "commands/run.hpp"
#include "render/text/printer.hpp"

namespace capsched::render {

void print_side_by_side(Printer& out, const commands::Run& run, const commands::Run& other);

}  // namespace capsched::render
