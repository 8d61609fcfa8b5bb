// What the program can reach on a machine: its files, its network, the terminal and Ctrl-C.
#pragma once

#include "commands/session.hpp"

namespace capsched::cli {

[[nodiscard]] commands::Io machine_io();

}  // namespace capsched::cli
