#include "plan/scheduler/acceptance.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "plan/remedies.hpp"
#include "plan/scheduler/refusals.hpp"
#include "plan/scheduler/requests.hpp"

namespace capsched::scheduling {
namespace {

Reason too_many(std::string_view who, std::int64_t count, int limit, std::string key) {
  return {reason::kMaximumApplications,
          fmt::format("{} already has {}, and may have {}", who, count_of(count, "application"),
                      with_commas(limit)),
          std::move(key)};
}

std::optional<Reason> check_counts(const std::string& user, QueueId leaf, const HostedCluster& host,
                                   const AppTable& apps, const Activation& activation) {
  const QueueTree& tree = host.tree();
  if (const int most = tree.settings.max_applications; std::ssize(apps) >= most)
    return too_many("the cluster", std::ssize(apps), most, "yarn.scheduler.capacity.maximum-applications");
  const Queue& queue = tree[leaf];
  // From Hadoop 3.4, a managed parent's leaves have no limits of their own.
  if (queue.created_from && tree[queue.parent].kind == QueueKind::kManagedParent &&
      tree.settings.version != HadoopVersion::k33)
    return std::nullopt;
  const ApplicationCounts& most = host.resolution().max_applications[index_of(leaf)];
  if (const int count = activation.applications_in(leaf); count >= most.per_queue)
    return too_many(queue.path, count, most.per_queue, remedy::own(tree, queue, Key::kMaxApplications));
  if (const int count = activation.am_limits_of(leaf).applications_of(user); count >= most.per_user) {
    const Key key = queue.user_limit_percent > 0 ? Key::kUserLimitFactor : Key::kUserLimitPercent;
    return too_many(fmt::format("user {} in {}", user, queue.path), count, most.per_user,
                    remedy::own(tree, queue, key));
  }
  return std::nullopt;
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
  if (std::optional<Reason> full = check_counts(submission.user, leaf, host, apps, activation))
    return as_error(std::move(*full));
  add_gangs(app, submission, queue, host);
  return app;
}

}  // namespace capsched::scheduling
