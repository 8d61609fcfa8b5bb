// What holds an application back, in words.
#pragma once

#include <vector>

#include "capsched/reason.hpp"
#include "plan/scheduler/state.hpp"

namespace capsched::scheduling {

/// As Scheduler::waiting(). The limits must be current.
[[nodiscard]] std::vector<Reason> why_waiting(const State& state, AppId id);

}  // namespace capsched::scheduling
