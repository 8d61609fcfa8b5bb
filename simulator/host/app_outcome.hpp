// How an application stands when the run ends.
#pragma once

#include <span>

#include "capsched/scheduler.hpp"
#include "simulator/host/app_run.hpp"
#include "simulator/waits/wait_ledger.hpp"

namespace capsched::sim {

[[nodiscard]] AppOutcome outcome_of(const AppRun& app, std::span<const AskRun> asks,
                                    const Scheduler& scheduler, WaitLedger& ledger);

}  // namespace capsched::sim
