// Makes a history of the facts: keeps what is whole, and counts the rest.
#pragma once

#include "simulator/logs/facts.hpp"

namespace capsched::sim::logs {

/// All but its files. The facts are used up on the way.
[[nodiscard]] ClusterHistory assemble(LogFacts& facts);

/// Adds "3 lines PHRASE" if the count is above 0.
void add_note(std::vector<LogNote>& notes, std::string_view kind, std::int64_t count, std::string_view noun,
              std::string_view phrase);

}  // namespace capsched::sim::logs
