// The wording of a policy's goals, and of what a tuning has done for them, for all formats.
#pragma once

#include <string>

#include "commands/tune.hpp"

namespace capsched::render {

/// A span or, for a finish, the time of day of the application that is latest. `value` is as in Figure.
[[nodiscard]] std::string describe_value(const policy::Goal& goal, Millis value);
/// The same, or "never".
[[nodiscard]] std::string describe_figure(const policy::Goal& goal, const policy::Figure& figure);
[[nodiscard]] std::string describe_limit(const policy::Goal& goal);

/// "Policy FILE: 2 of 7 rules are broken; 3 goals are met." Empty if none has been judged.
[[nodiscard]] std::string policy_line(const commands::Verdict& verdict);

/// Such as "root.bi: mean turnaround 4 min, not 9 min".
[[nodiscard]] std::string describe_benefit(const tuning::Benefit& benefit, const commands::Tuned& tuned);

}  // namespace capsched::render
