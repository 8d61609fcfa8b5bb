// The log, on standard error. It is silent unless --verbose is given.
#pragma once

#include <string_view>

namespace capsched::cli {

void start_log();

/// The text may be a user's: it is escaped here.
void log(std::string_view text);

}  // namespace capsched::cli
