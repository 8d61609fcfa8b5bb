// The parts of simulate's text. Unless the style lists all, each stays short however large the run is.
#pragma once

#include <cstddef>

#include "commands/simulate.hpp"
#include "render/text/printer.hpp"

namespace capsched::render {

/// With more queues or applications than these, a table has only the few that matter most.
inline constexpr std::size_t kMostQueuesListed = 16;
inline constexpr std::size_t kMostAppsListed = 20;
inline constexpr std::size_t kFewListed = 5;
inline constexpr std::string_view kSeeAll = "--all lists them all";

// queue_figures.cpp
void print_queue_times(Printer& out, const commands::Run& run);
void print_usage(Printer& out, const commands::Run& run);
void print_overdrafts(Printer& out, const commands::Run& run);
void print_container_waits(Printer& out, const commands::Run& run);

// applications.cpp
void print_longest_waits(Printer& out, const commands::Run& run);
void print_apps(Printer& out, const commands::Run& run);
void print_reasons(Printer& out, const commands::Run& run);
void print_story(Printer& out, const commands::Run& run, std::size_t app);

// side_by_side.cpp
/// The names are the columns' headings.
void print_side_by_side(Printer& out, const commands::Run& run, const commands::Run& other,
                        const std::string& name, const std::string& other_name);

// replay.cpp
void print_log(Printer& out, const commands::LogSummary& log);
void print_replay_check(Printer& out, const commands::SimulateResult& result);

// saturation.cpp
void print_saturation(Printer& out, const commands::Saturation& saturation);

}  // namespace capsched::render
