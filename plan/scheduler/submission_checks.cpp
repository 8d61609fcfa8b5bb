#include "plan/scheduler/submission_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "engine/placement/codes.hpp"
#include "plan/reasons.hpp"
#include "plan/remedies.hpp"

namespace capsched::scheduling {
namespace {

Diagnostic as_error(Reason refusal) {
  return {.code = std::string(refusal.code),
          .message = std::move(refusal.message),
          .fix = std::move(refusal.fix),
          .where = {.key = std::move(refusal.key)}};
}

Resources largest_in(const Queue& leaf, const SchedulerSettings& settings) {
  Resources most;
  for (std::size_t type = 0; type < settings.types.size(); ++type) {
    most.set(type, std::clamp<Amount>(std::min(leaf.max_allocation[type], settings.max_allocation[type]), 0,
                                      AllocatorSettings::kMaxAmount));
  }
  return most;
}

/// A label, and the setting that chose it if the application did not.
struct ChosenLabel {
  std::string name;
  std::optional<Key> by;
};

/// Every resource counts here, whatever the calculator. `cap` is what rounding up stops at.
Result<AskSpec> normalize(const Resources& size, const Resources& cap, const ChosenLabel& label,
                          const Queue& leaf, const HostedCluster& host) {
  const SchedulerSettings& settings = host.tree().settings;
  const Resources most = largest_in(leaf, settings);
  const Resources rounded = settings.calculator.normalize(size, cap);
  for (std::size_t type = 0; type < settings.types.size(); ++type) {
    if (size[type] <= most[type] && (type != kMemory || rounded[kMemory] > 0)) continue;
    return as_error(
        with_keys(reason::kMaximumAllocation,
                  fmt::format("it asks for {}, and the largest container in {} is {}",
                              settings.types.describe_exactly(type, size[type]), leaf.path,
                              settings.types.describe_exactly(type, most[type])),
                  remedy::largest_container(host.tree(), leaf, type, std::max<Amount>(size[type], 1))));
  }
  const std::optional<LabelId> id = host.find_label(label.name);
  if (!id) {
    Reason unknown{reason::kUnknownLabel, fmt::format("the cluster has no label {}", quote(label.name))};
    if (label.by == Key::kDefaultLabel) unknown.key = remedy::default_label(host.tree(), leaf);
    if (label.by == Key::kAmLabel) unknown.key = name_of(Key::kAmLabel);
    return as_error(std::move(unknown));
  }
  return AskSpec{.size = rounded, .label = *id};
}

ChosenLabel label_or_default(const std::optional<std::string>& label, const Queue& leaf) {
  return label ? ChosenLabel{*label} : ChosenLabel{leaf.default_label.value_or(""), Key::kDefaultLabel};
}

Result<AskSpec> normalize_am(const Resources& size, const std::optional<std::string>& app_label,
                             const Queue& leaf, const HostedCluster& host) {
  ChosenLabel label{std::string(trim(host.am_label())), Key::kAmLabel};
  if (label.name.empty()) label = label_or_default(app_label, leaf);
  Result<AskSpec> ask = normalize(size, largest_in(leaf, host.tree().settings), label, leaf, host);
  if (ask && !leaf.can_access(label.name)) return as_error(no_label_access(host.tree(), leaf, label.name));
  return ask;
}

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
    app.spec.minimum.push_back({ask->size, ask->label, ask->gang->min, true, *ask->gang});
    app.asks[request.key] = {std::move(*ask), app.spec.minimum.size() - 1};
  }
}

}  // namespace

Result<App> accept(const AppSubmission& submission, QueueId leaf, int priority, const HostedCluster& host,
                   const ApplicationsPresent& present) {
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
      refusal.message = "its AM is refused: " + refusal.message;
      return refusal;
    }
    app.unsent_blacklist.swap(app.spec.blacklist);
    app.am_size = am->size;
    app.am_label = am->label;
    app.spec.minimum.push_back({am->size, am->label});
    app.asks[kMasterKey] = {std::move(*am)};
  }
  if (const auto full = full_count(host.tree(), queue, host.max_applications(leaf), present))
    return as_error(too_many(*full, host.tree(), queue, submission.user));
  add_gangs(app, submission, queue, host);
  return app;
}

Result<AskSpec> normalize_request(const ContainerRequest& request,
                                  const std::optional<std::string>& app_label, const Queue& leaf,
                                  const HostedCluster& host) {
  Result<AskSpec> ask =
      normalize(request.size, host.tree().settings.max_allocation,
                label_or_default(request.label ? request.label : app_label, leaf), leaf, host);
  if (ask) {
    if (!host.predicts_hadoop()) ask->gang = request.gang;
    ask->prefer = request.prefer;
  }
  return ask;
}

std::optional<Reason> as_refusal(const Diagnostic& error) {
  using namespace reason;
  static constexpr std::array kCodes{kUnknownQueue,      kRejectedByRule, kCannotCreateQueue,
                                     kAccessDenied,      kQueueStopped,   kMaximumApplications,
                                     kMaximumAllocation, kUnknownLabel,   kNoLabelAccess};
  const auto found = std::ranges::find(kCodes, error.code);
  if (found == kCodes.end()) return std::nullopt;
  return Reason{*found, error.message, error.where.key, error.fix};
}

Diagnostic with_reason_code(Diagnostic refusal) {
  refusal.code = refusal.code == code::kNoSuchLeaf       ? reason::kUnknownQueue
                 : refusal.code == code::kQueueClosed    ? reason::kQueueStopped
                 : refusal.code == code::kAccessDenied   ? reason::kAccessDenied
                 : refusal.code == code::kRejectedByRule ? reason::kRejectedByRule
                                                         : reason::kCannotCreateQueue;
  return refusal;
}

}  // namespace capsched::scheduling
