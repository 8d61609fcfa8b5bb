// The fields that simulate's JSON shares with that of a log.
#pragma once

#include "commands/simulate.hpp"
#include "core/json_writer.hpp"

namespace capsched::render {

void write_spread(JsonWriter& json, std::string_view name, const sim::Spread& spread);
void write_log(JsonWriter& json, const commands::LogSummary& log);
void write_replay_check(JsonWriter& json, const sim::ReplayCheck& check);

}  // namespace capsched::render
