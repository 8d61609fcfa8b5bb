// Hadoop's checks on a submission and on a request. A refusal is an error with the code of its Reason.
#pragma once

#include <optional>
#include <string>

#include "capsched/reason.hpp"
#include "engine/limits/application_counts.hpp"
#include "plan/scheduler/app.hpp"
#include "plan/scheduler/hosted_cluster.hpp"

namespace capsched::scheduling {

/// The record of an application that has been placed in `leaf`, in which no ask wants anything yet. It is
/// refused for its AM, or by maximum-applications.
[[nodiscard]] Result<App> accept(const AppSubmission& submission, QueueId leaf, int priority,
                                 const HostedCluster& host, const ApplicationsPresent& present);

/// What the allocator is asked for, with a count of 0. `app_label` is the one that the submission names. A
/// label that the leaf may not use passes, and then waits in the allocator.
[[nodiscard]] Result<AskSpec> normalize_request(const ContainerRequest& request,
                                                const std::optional<std::string>& app_label,
                                                const Queue& leaf, const HostedCluster& host);

/// Nothing for an error that is no refusal: misuse, bad input or a size limit.
[[nodiscard]] std::optional<Reason> as_refusal(const Diagnostic& error);

/// Gives a refusal of place() the code of its reason.
[[nodiscard]] Diagnostic with_reason_code(Diagnostic refusal);

}  // namespace capsched::scheduling
