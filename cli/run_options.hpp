// The options that the commands with a workload share.
#pragma once

#include "cli/command_line.hpp"

namespace capsched::cli {

void take_load(CLI::App& command, commands::LoadOptions& load);

/// Call it after CONF has been declared.
void take_run(CLI::App& command, std::string& conf, commands::RunRequest& run,
              const std::vector<std::string>& schedulers);

}  // namespace capsched::cli
