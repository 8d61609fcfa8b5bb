// Reads one file's lines into the facts.
#pragma once

#include <string>

#include "simulator/logs/facts.hpp"
#include "simulator/logs/text_stream.hpp"

namespace capsched::sim::logs {

/// Returns whether it is a ResourceManager's; if not, its lines are not counted. Throws InputError.
bool read_log_file(TextStream& text, const std::string& path, LogFacts& facts);

/// Whether a ResourceManager's line is among these.
[[nodiscard]] bool has_manager_line(std::string_view lines, const std::string& path);

}  // namespace capsched::sim::logs
