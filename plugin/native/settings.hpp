// What the engine makes of a configuration: warnings, errors, and the settings that it does not model.
#pragma once

#include <vector>

#include "plugin/native/report.hpp"

namespace capsched::yarn {

/// Adds a refusal for each setting that cannot work while the engine decides, and a warning for each that
/// then has no effect.
void report_unmodelled(const std::vector<ConfigProperty>& properties, const CapacityPlan& plan,
                       Report& report);

/// Adds the errors, and the warnings, as lines for a log.
void report_diagnostics(const Diagnostics& diagnostics, Report& report);

}  // namespace capsched::yarn
