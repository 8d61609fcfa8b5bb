// Whether Hadoop accepts a submission that has been placed in a queue.
#pragma once

#include "capsched/result.hpp"
#include "capsched/scheduler_types.hpp"
#include "plan/scheduler/activation.hpp"
#include "plan/scheduler/app.hpp"
#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

/// The application's record, in which no ask wants anything yet, or why it is rejected: for its AM, or by
/// maximum-applications. `apps` are those that have been accepted.
[[nodiscard]] Result<App> accept(const AppSubmission& submission, QueueId leaf, int priority,
                                 const HostedCluster& host, const AppTable& apps,
                                 const Activation& activation);

}  // namespace capsched::scheduling
