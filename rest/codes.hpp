// The diagnostic codes of reading a running ResourceManager. Each has a section in docs/diagnostics/live.md.
#pragma once

#include <string_view>

namespace capsched::code {

inline constexpr std::string_view kLiveSettings = "LIVE_SETTINGS";
inline constexpr std::string_view kLiveInferred = "LIVE_INFERRED";
inline constexpr std::string_view kNotCompared = "NOT_COMPARED";
inline constexpr std::string_view kLiveFiguresDiffer = "LIVE_FIGURES_DIFFER";
inline constexpr std::string_view kApplicationsRunning = "APPLICATIONS_RUNNING";
inline constexpr std::string_view kOverNewMaximum = "OVER_NEW_MAXIMUM";

}  // namespace capsched::code
