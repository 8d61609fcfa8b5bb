// How an application stands when a run ends.
#pragma once

#include <span>

#include "capsched/scheduler.hpp"
#include "simulator/app_run.hpp"
#include "simulator/outcome.hpp"

namespace capsched::sim {

[[nodiscard]] AppOutcome outcome_of(const AppRun& app, std::span<const AskRun> asks,
                                    const Scheduler& scheduler);

}  // namespace capsched::sim
