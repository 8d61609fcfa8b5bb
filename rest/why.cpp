#include "rest/why.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "config/gaps.hpp"
#include "config/keys.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "engine/capability.hpp"
#include "engine/limits/am_limit.hpp"
#include "engine/limits/application_counts.hpp"
#include "engine/limits/leaf_user_limit.hpp"
#include "engine/refresh/reread.hpp"
#include "labels/application_replies.hpp"
#include "labels/rest_replies.hpp"
#include "plan/remedies.hpp"
#include "rest/figures.hpp"
#include "rest/plugin_reasons.hpp"

namespace capsched::rest {
namespace {

constexpr std::int64_t kMostApplications = std::numeric_limits<int>::max();

/// As the ResourceManager reads it; "" if it is unset.
std::string setting_in(const QueueTree& tree, std::string_view key) {
  const Property* property = tree.configuration->properties.find(key);
  return property != nullptr ? std::string(trim(expanded(*tree.configuration, *property))) : "";
}

/// Those that count toward max-parallel-apps, of a leaf or of one of its users.
std::int64_t runnable_in(const JsonValue& holder) {
  std::int64_t sum = 0;
  for (const std::string_view field : {"numActiveApplications", "numPendingApplications"}) {
    if (const auto count = holder.optional(field))
      sum += count->integer(-kMostApplications, kMostApplications);
  }
  return sum;
}

/// Tries Hadoop's limits on one request, in the order in which Hadoop meets them.
class Obstacles {
 public:
  Obstacles(const Verdict& app, const PendingRequest& request, const std::vector<LiveQueue>& queues,
            const LiveQueue& leaf, const QueueTree& tree, const Cluster& cluster)
      : app_(app), request_(request), queues_(queues), leaf_(leaf), tree_(tree), cluster_(cluster) {}

  [[nodiscard]] Reason first(const UnmetRequest& unmet) const {
    for (const auto limit : {&Obstacles::activation, &Obstacles::label_access,
                             &Obstacles::nearest_node<WaitCause::kLargerThanNode>, &Obstacles::capability,
                             &Obstacles::queue_maximum, &Obstacles::user_limit,
                             &Obstacles::nearest_node<WaitCause::kNodesFull>}) {
      if (std::optional<Reason> reason = (this->*limit)()) return *reason;
    }
    if (!unmet.constraint.empty())
      return {reason::kNotYet,
              fmt::format("no limit binds, and a node has room; its placement constraint, {}, may "
                          "rule out every such node",
                          quote(unmet.constraint))};
    if (unmet.is_strict)
      return {reason::kPreferredNodesFull,
              "other nodes have room, but it accepts only the nodes or racks that it names"};
    return {reason::kNotYet,
            "no limit binds, and a node has room; it may be waiting for its turn or for a preferred node, or "
            "have that node on its blacklist"};
  }

 private:
  [[nodiscard]] const Queue& queue_of(const LiveQueue& live) const {
    return tree_[tree_.by_path.at(live.path)];
  }
  [[nodiscard]] Resources usage(const JsonValue& holder, std::string_view figure) const {
    return usage_of(holder, request_.label, figure, types_);
  }
  [[nodiscard]] Resources effective(const LiveQueue& queue, std::string_view figure) const {
    return resources_in(queue.partition(request_.label), figure, types_);
  }
  [[nodiscard]] std::vector<JsonValue> users() const { return listed_in(leaf_.json, "users", "user"); }
  [[nodiscard]] std::optional<JsonValue> own_user() const {
    for (const JsonValue& user : users()) {
      if (user.required("username").text() == app_.user) return user;
    }
    return std::nullopt;
  }

  /// The first counted resource in which one more container would pass the limit.
  [[nodiscard]] std::optional<std::size_t> excess(const Resources& held, const Resources& limit) const {
    return tree_.settings.calculator.excess_type(held + request_.size, limit);
  }

  [[nodiscard]] Reason in_words(WaitCause cause, const LiveQueue& queue, std::size_t type = kMemory,
                                Amount used = 0, Amount limit = 0) const {
    const Wait wait{.cause = cause,
                    .queue = tree_.by_path.at(queue.path),
                    .resource = type,
                    .needed = request_.size[type],
                    .used = used,
                    .limit = limit};
    return explain(wait, {}, app_.user, tree_, request_.label, effective(leaf_, "effectiveMinResource"));
  }

  [[nodiscard]] bool hadoop_says(std::string_view words) const {
    return app_.hadoop_says.find(words) != std::string::npos;
  }

  /// The diagnostics tell whether Hadoop has let an application try for its AM, unless those of an earlier
  /// attempt or the plugin's stand in their place. Then the counts of the leaf and of its user must.
  [[nodiscard]] std::optional<Reason> activation() const {
    if (!request_.is_am || hadoop_says("Application is Activated")) return std::nullopt;
    if (hadoop_says("not yet activated")) return am_limits();
    if (leaf_.count("numApplications") > runnable_in(leaf_.json)) {
      if (std::optional<Reason> reason = parallel_limit()) return reason;
    }
    const std::optional<JsonValue> user = own_user();
    const std::optional<JsonValue> inactive = user ? user->optional("numPendingApplications") : std::nullopt;
    return inactive && inactive->text() != "0" ? am_limits() : std::nullopt;
  }

  [[nodiscard]] std::optional<Reason> am_limits() const {
    for (const std::optional<JsonValue>& holder : {std::optional(leaf_.json), own_user()}) {
      if (!holder) continue;
      const bool of_queue = !holder->find("username");
      const Resources held = usage(*holder, "amUsed");
      const Resources limit = usage(*holder, "amLimit");
      const std::optional<std::size_t> type =
          am_excess(tree_.settings.calculator, held, request_.size, limit);
      if (type)
        return am_limit(
            {queue_of(leaf_), request_.label, of_queue ? "" : app_.user, *type, held, request_.size, limit,
             effective(leaf_, "effectiveMinResource"), effective(leaf_, "effectiveMaxResource")},
            tree_);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Reason> parallel_limit() const {
    std::map<const LiveQueue*, std::int64_t> runnable;
    std::int64_t of_user = 0;
    for (const LiveQueue& queue : queues_) {
      for (const LiveQueue* above : path_from(queue)) runnable[above] += runnable_in(queue.json);
      for (const JsonValue& user : listed_in(queue.json, "users", "user"))
        of_user += user.required("username").text() == app_.user ? runnable_in(user) : 0;
    }
    const auto at_limit = [](const std::string& who, std::int64_t count, std::int64_t limit,
                             std::string key) {
      return Reason{
          reason::kMaxParallelApps,
          fmt::format("{} runs {}, and its limit is {}", who, count_of(count, "application"), limit),
          std::move(key)};
    };
    for (const LiveQueue* live : path_from(leaf_)) {
      const Queue& queue = queue_of(*live);
      const std::int64_t limit =
          live->text("maxParallelApps") ? live->count("maxParallelApps") : queue.max_parallel_apps;
      if (runnable[live] < limit) continue;
      return at_limit(queue.path, runnable[live], limit, remedy::parallel_apps(tree_, queue));
    }
    const int limit = max_parallel_apps_of(tree_.settings, app_.user);
    if (of_user >= limit)
      return at_limit("user " + app_.user, of_user, limit, max_parallel_apps_key(app_.user));
    // An application that Hadoop has let run is counted for its user.
    if (const std::optional<JsonValue> user = own_user();
        (user && runnable_in(*user) > 0) || !lacks_scheduler_keys(*tree_.configuration))
      return std::nullopt;
    return Reason{
        reason::kMaxParallelApps,
        "a max-parallel-apps that the ResourceManager does not publish holds it back; to see which, give "
        "its configuration folder with --base"};
  }

  [[nodiscard]] std::vector<const LiveQueue*> path_from(const LiveQueue& queue) const {
    std::vector path{&queue};
    while (path.back() != &queues_.front()) path.push_back(&queues_[path.back()->parent]);
    return path;
  }

  [[nodiscard]] std::optional<Reason> label_access() const {
    for (const LiveQueue* queue : path_from(leaf_)) {
      if (!queue_of(*queue).can_access(request_.label)) return in_words(WaitCause::kNoLabelAccess, *queue);
    }
    return std::nullopt;
  }

  /// How near the best node comes, in the resource that it lacks. Nothing if one has enough.
  template <WaitCause kCause>
  [[nodiscard]] std::optional<Reason> nearest_node() const {
    std::optional<std::pair<std::size_t, Amount>> nearest;
    for (const Node& node : cluster_.nodes) {
      if (!takes_containers(node.state) || cluster_.labels[index_of(node.label)].name != request_.label)
        continue;
      const Resources room = kCause == WaitCause::kNodesFull ? node.resources - node.in_use : node.resources;
      const std::optional<std::size_t> type = excess({}, room);
      if (!type) return std::nullopt;
      nearest = std::max(nearest, std::optional(std::pair(*type, room[*type])));
    }
    return nearest ? in_words(kCause, leaf_, nearest->first, 0, nearest->second)
                   : in_words(WaitCause::kNoUsableNode, leaf_);
  }

  /// Only the plugin enforces one.
  [[nodiscard]] std::optional<Reason> capability() const {
    const std::string mode = setting_in(tree_, name_of(Key::kPluginMode));
    if (!setting_in(tree_, name_of(Key::kSchedulerClass)).starts_with("capsched.") ||
        !(mode.empty() || mode == "active"))
      return std::nullopt;
    const Capabilities capabilities(tree_);
    for (const LiveQueue* queue : path_from(leaf_)) {
      const Capability* caps = capabilities.find(queue_of(*queue), request_.label);
      const Resources used = usage(queue->json, "used");
      for (const auto& [type, cap] : caps != nullptr ? *caps : Capability()) {
        if (request_.size[type] > 0 && request_.size[type] > cap - std::max<Amount>(used[type], 0))
          return in_words(WaitCause::kCapability, *queue, type, used[type], cap);
      }
    }
    return std::nullopt;
  }

  /// The highest queue that is at its maximum: raising a lower one's would gain nothing. A maximum that is
  /// the parent's whole is no limit of the queue's own.
  [[nodiscard]] std::optional<Reason> queue_maximum() const {
    std::optional<Reason> highest;
    for (const LiveQueue* queue : path_from(leaf_)) {
      const Resources used = usage(queue->json, "used");
      const Resources max = effective(*queue, "effectiveMaxResource");
      const std::optional<std::size_t> type = excess(used, max);
      if (type && max[*type] != effective(queues_[queue->parent], "effectiveMaxResource")[*type])
        highest = in_words(WaitCause::kQueueMaximum, *queue, *type, used[*type], max[*type]);
    }
    return highest;
  }

  /// Hadoop reports only the limit of whichever label it looked at last, so it is worked out again.
  [[nodiscard]] std::optional<Reason> user_limit() const {
    const std::optional<JsonValue> own = own_user();
    if (!own) return std::nullopt;
    const auto weight_of = [](const JsonValue& user) {
      return user.optional("userWeight") ? float_of(user.required("userWeight").text()) : 1.0F;
    };
    const ResourceCalculator& calculator = tree_.settings.calculator;
    const auto amounts = [&](const Resources& resources) { return calculator.amounts(resources); };
    const Amounts total = amounts(effective(queues_.front(), "effectiveMaxResource"));
    UserLoad load{.active_used = amounts({})};
    float active_weight = 0;
    for (const JsonValue& user : users()) {
      const Amounts used = amounts(usage(user, "used"));
      load.ratio_sum += usage_ratio(calculator, used, total);
      if (user.required("username").text() != app_.user && text_in(user, "isActive") != "true") continue;
      load.active_used.add(used);
      active_weight += weight_of(user);
    }
    const UserLimitTerms terms =
        user_limit_terms(calculator, user_limit_settings(tree_.settings, queue_of(leaf_)),
                         amounts(effective(leaf_, "effectiveMinResource")),
                         amounts(effective(leaf_, "effectiveMaxResource")), total);
    const Amounts limit = weighted_user_limit(
        calculator, compute_user_limit(calculator, terms, load, active_weight, total), weight_of(*own));
    const Amounts used = amounts(usage(*own, "used"));
    const Amounts cluster = amounts(cluster_total(live_totals(queues_, types_)));
    if (!calculator.less(limit, used, cluster)) return std::nullopt;
    const std::size_t type = calculator.exceeding_type(used, limit, cluster);
    return in_words(WaitCause::kUserLimit, leaf_, type, used[type], limit[type]);
  }

  const Verdict& app_;
  const PendingRequest& request_;
  const std::vector<LiveQueue>& queues_;
  const LiveQueue& leaf_;
  const QueueTree& tree_;
  const ResourceTypes& types_ = tree_.settings.types;
  const Cluster& cluster_;
};

/// The plugin's account of a request, which knows of gangs, capabilities and preemption.
const PluginReason* plugin_reason_for(const std::vector<PluginReason>& reasons, const UnmetRequest& request,
                                      bool is_am) {
  const PluginReason* best = nullptr;
  for (const PluginReason& one : reasons) {
    if (one.of_am != is_am || (!is_am && one.priority.value_or(request.priority) != request.priority))
      continue;
    if (best == nullptr || (one.containers == request.containers && best->containers != request.containers))
      best = &one;
  }
  return best;
}

std::string unseen_demand(const JsonValue& app, const QueueTree& tree) {
  const std::vector<LabelUsage> pending = usage_by_label(app, "pending", tree.settings.types);
  if (!pending.empty())
    return fmt::format("It waits for {}{}, but the reply lists no request, so the cause is unknown.",
                       tree.settings.types.describe(pending.front().amounts),
                       on_label(pending.front().label));
  if (setting_in(tree, name_of(Key::kConstraintsHandler)) == "placement-processor")
    return "It has no request with the scheduler. Any SchedulingRequest is with the placement processor, "
           "which publishes none.";
  return "";
}

}  // namespace

Verdict why(const JsonValue& app, const std::vector<LiveQueue>& queues, const QueueTree& tree,
            const Cluster& cluster) {
  const auto text = [&app](std::string_view field) { return std::string(trim(text_in(app, field))); };
  Verdict verdict{text("user"), text("queue"), text("state"), text("diagnostics")};
  if (const std::optional<QueueId> id = tree.find(verdict.queue)) verdict.queue = tree[*id].path;
  if (verdict.state != "ACCEPTED" && verdict.state != "RUNNING") return verdict;
  if (is_hidden(app)) {
    throw InputError(
        code::kApplicationsHidden, {app.where().file},
        fmt::format("Hadoop hid the requests of this application (startedTime is 0), as the account "
                    "that asked may not view it; it is {} in {}",
                    verdict.state, verdict.queue),
        account_needed({&app, 1}));
  }
  const std::vector<UnmetRequest> requests = unmet_requests(app, tree.settings.types);
  if (requests.empty()) {
    verdict.unseen = unseen_demand(app, tree);
    return verdict;
  }
  const auto leaf = std::ranges::find(queues, verdict.queue, &LiveQueue::path);
  if (leaf == queues.end() || !tree.by_path.contains(verdict.queue))
    app.required("queue").fail("is " + quote(verdict.queue) +
                               ", whose settings the ResourceManager does not report");

  const std::vector<PluginReason> told = plugin_reasons(verdict.hadoop_says);
  const std::string default_label = tree[tree.by_path.at(verdict.queue)].default_label.value_or("");
  for (const UnmetRequest& unmet : requests) {
    PendingRequest request{unmet.containers, unmet.size, unmet.label.value_or(default_label),
                           verdict.state == "ACCEPTED"};
    const PluginReason* known = plugin_reason_for(told, unmet, request.is_am);
    const Obstacles obstacles(verdict, request, queues, *leaf, tree, cluster);
    request.reason = known != nullptr ? known->reason : obstacles.first(unmet);
    verdict.waiting.push_back(std::move(request));
  }
  return verdict;
}

}  // namespace capsched::rest
