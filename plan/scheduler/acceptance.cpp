#include "plan/scheduler/acceptance.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "engine/limits/application_counts.hpp"
#include "plan/remedies.hpp"
#include "plan/scheduler/refusals.hpp"
#include "plan/scheduler/requests.hpp"

namespace capsched::scheduling {
namespace {

Reason too_many(const FullCount& full, const QueueTree& tree, const Queue& leaf, const std::string& user) {
  std::string who = "the cluster";
  std::string key = "yarn.scheduler.capacity.maximum-applications";
  if (full.scope == FullCount::Scope::kQueue) {
    who = leaf.path;
    key = remedy::own(tree, leaf, Key::kMaxApplications);
  } else if (full.scope == FullCount::Scope::kUser) {
    who = fmt::format("user {} in {}", user, leaf.path);
    key =
        remedy::own(tree, leaf, leaf.user_limit_percent > 0 ? Key::kUserLimitFactor : Key::kUserLimitPercent);
  }
  return {reason::kMaximumApplications,
          fmt::format("{} already has {}, and may have {}", who, count_of(full.present, "application"),
                      with_commas(full.limit)),
          std::move(key)};
}

/// A gang that Hadoop would refuse is left out here, and refused when it is requested.
void add_gangs(App& app, const AppSubmission& submission, const Queue& leaf, const HostedCluster& host) {
  for (const ContainerRequest& request : submission.gangs) {
    Result<AskSpec> ask = normalize_request(request, submission.label, leaf, host);
    if (!ask || !ask->gang) continue;
    app.spec.minimum.push_back({ask->size, ask->label, ask->gang->min, true});
    app.asks[request.key] = {std::move(*ask), app.spec.minimum.size() - 1};
  }
}

}  // namespace

Result<App> accept(const AppSubmission& submission, QueueId leaf, int priority, const HostedCluster& host,
                   const AppTable& apps, const Activation& activation) {
  const Queue& queue = host.tree()[leaf];
  if (!queue.is_leaf()) {
    return as_error(
        {reason::kUnknownQueue, queue.path + " belongs to the reservation system, which is not simulated"});
  }
  App app{.spec = {.queue = leaf,
                   .user = submission.user,
                   .runnable = false,
                   .priority = priority,
                   .admitted = submission.admitted,
                   .blacklist = submission.blacklist},
          .label = submission.label,
          .am_size = host.tree().settings.min_allocation};
  if (queue.default_lifetime_s > 0) app.lifetime_seconds = queue.default_lifetime_s;
  if (submission.am) {
    Result<AskSpec> am = normalize_am(*submission.am, submission.label, queue, host);
    if (!am) {
      Diagnostic refusal = am.error();
      refusal.message = "its master is refused: " + refusal.message;
      return refusal;
    }
    app.am_size = am->size;
    app.am_label = am->label;
    app.spec.minimum.push_back({am->size, am->label});
    app.asks[kMasterKey] = {std::move(*am)};
  }
  const ApplicationsPresent present{std::ssize(apps), activation.applications_in(leaf),
                                    activation.am_limits_of(leaf).applications_of(submission.user)};
  if (const auto full =
          full_count(host.tree(), queue, host.resolution().max_applications[index_of(leaf)], present))
    return as_error(too_many(*full, host.tree(), queue, submission.user));
  add_gangs(app, submission, queue, host);
  return app;
}

}  // namespace capsched::scheduling
