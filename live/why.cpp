#include "live/why.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "allocator/shares.hpp"
#include "core/text.hpp"
#include "labels/rest_replies.hpp"
#include "live/figures.hpp"

namespace capsched::live {
namespace {

/// Tries Hadoop's limits on one request, in the order in which Hadoop meets them.
class Obstacles {
 public:
  Obstacles(const Verdict& app, const PendingRequest& request, const std::vector<LiveQueue>& queues,
            const LiveQueue& leaf, const QueueTree& tree, const Cluster& cluster)
      : app_(app),
        request_(request),
        queues_(queues),
        leaf_(leaf),
        tree_(tree),
        types_(tree.settings.types),
        cluster_(cluster) {}

  [[nodiscard]] Reason first(bool is_strict) const {
    for (const auto limit : {&Obstacles::activation, &Obstacles::label_access, &Obstacles::usable_nodes,
                             &Obstacles::queue_maximum, &Obstacles::user_limit, &Obstacles::room}) {
      if (std::optional<Reason> reason = (this->*limit)()) return *reason;
    }
    if (is_strict)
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
    const Resources wanted = held + request_.size;
    const std::size_t counted = tree_.settings.calculator == Calculator::kMemoryOnly ? 1 : types_.size();
    for (std::size_t type = 0; type < counted; ++type) {
      if (wanted[type] > limit[type]) return type;
    }
    return std::nullopt;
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

  /// Only the diagnostics tell whether Hadoop has let an application try for its master.
  [[nodiscard]] std::optional<Reason> activation() const {
    if (!request_.is_master || app_.hadoop_says.find("Application is Activated") != std::string::npos)
      return std::nullopt;
    if (app_.hadoop_says.find("not yet activated") == std::string::npos) return parallel_limit();
    for (const std::optional<JsonValue>& holder : {std::optional(leaf_.json), own_user()}) {
      if (!holder) continue;
      const bool of_queue = !holder->find("username");
      const Resources held = usage(*holder, "amUsed");
      const Resources limit = usage(*holder, "amLimit");
      const std::optional<std::size_t> type = held.is_zero() ? std::nullopt : excess(held, limit);
      if (type)
        return master_limit(
            {queue_of(leaf_), request_.label, of_queue ? "" : app_.user, *type, held, request_.size, limit},
            types_);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Reason> parallel_limit() const {
    std::map<const LiveQueue*, std::int64_t> runnable;
    for (const LiveQueue& queue : queues_) {
      const std::int64_t own = queue.count("numActiveApplications") + queue.count("numPendingApplications");
      for (const LiveQueue* above : path_from(queue)) runnable[above] += own;
    }
    for (const LiveQueue* queue : path_from(leaf_)) {
      if (!queue->text("maxParallelApps") || runnable[queue] < queue->count("maxParallelApps")) continue;
      return Reason{reason::kMaxParallelApps,
                    fmt::format("{} runs {}, and its limit is {}", queue->path,
                                count_of(runnable[queue], "application"), queue->count("maxParallelApps")),
                    queue_of(*queue).key("max-parallel-apps")};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<const LiveQueue*> path_from(const LiveQueue& queue) const {
    std::vector path{&queue};
    while (path.back() != &queues_.front()) path.push_back(&queues_[path.back()->parent]);
    return path;
  }

  [[nodiscard]] std::optional<Reason> label_access() const {
    for (const LiveQueue* queue : path_from(leaf_)) {
      if (!queue_of(*queue).can_access(request_.label))
        return no_label_access(queue_of(*queue), request_.label);
    }
    return std::nullopt;
  }

  /// How near the best node comes, in the resource that it lacks. Nothing if one has enough.
  [[nodiscard]] std::optional<Reason> nearest_node(WaitCause cause) const {
    std::optional<std::pair<std::size_t, Amount>> nearest;
    for (const Node& node : cluster_.nodes) {
      if (!takes_containers(node.state) || cluster_.labels[index_of(node.label)].name != request_.label)
        continue;
      const Resources room = cause == WaitCause::kNodesFull ? node.resources - node.in_use : node.resources;
      const std::optional<std::size_t> type = excess({}, room);
      if (!type) return std::nullopt;
      nearest = std::max(nearest, std::optional(std::pair(*type, room[*type])));
    }
    return nearest ? in_words(cause, leaf_, nearest->first, 0, nearest->second)
                   : in_words(WaitCause::kNoUsableNode, leaf_);
  }
  [[nodiscard]] std::optional<Reason> usable_nodes() const {
    return nearest_node(WaitCause::kLargerThanNode);
  }
  [[nodiscard]] std::optional<Reason> room() const { return nearest_node(WaitCause::kNodesFull); }

  /// A maximum that is the parent's whole is no limit of the queue's own.
  [[nodiscard]] std::optional<Reason> queue_maximum() const {
    for (const LiveQueue* queue : path_from(leaf_)) {
      const Resources used = usage(queue->json, "used");
      const Resources max = effective(*queue, "effectiveMaxResource");
      const std::optional<std::size_t> type = excess(used, max);
      if (!type) continue;
      const bool is_inherited =
          queue != &queues_.front() &&
          max[*type] == effective(queues_[queue->parent], "effectiveMaxResource")[*type];
      if (!is_inherited) return in_words(WaitCause::kQueueMaximum, *queue, *type, used[*type], max[*type]);
    }
    return std::nullopt;
  }

  /// Hadoop reports only the limit of whichever label it looked at last, so it is worked out again.
  [[nodiscard]] std::optional<Reason> user_limit() const {
    const std::optional<JsonValue> own = own_user();
    if (!own) return std::nullopt;
    const auto amounts = [this](const Resources& resources) {
      alloc::Amounts made(resources, types_.size());
      made.cap(alloc::kMaxAmount);
      return made;
    };
    const auto weight_of = [](const JsonValue& user) {
      return user.optional("userWeight") ? float_of(user.required("userWeight").text()) : 1.0F;
    };
    const alloc::Shares shares({.resource_types = types_.size(),
                                .calculator = tree_.settings.calculator,
                                .minimum_allocation = tree_.settings.min_allocation});
    const alloc::Amounts total = amounts(effective(queues_.front(), "effectiveMaxResource"));
    alloc::UserLoad load{.active_used = amounts({})};
    float active_weight = 0;
    for (const JsonValue& user : users()) {
      const alloc::Amounts used = amounts(usage(user, "used"));
      load.ratio_sum += shares.usage_ratio(used, total);
      const auto active = user.optional("isActive");
      if (user.required("username").text() != app_.user && (!active || active->text() != "true")) continue;
      load.active_used.add(used);
      active_weight += weight_of(user);
    }
    const Queue& queue = queue_of(leaf_);
    const alloc::UserLimitTerms terms =
        shares.user_limit_terms({.minimum_user_limit_percent = queue.user_limit_percent,
                                 .user_limit_factor = queue.user_limit_factor},
                                amounts(effective(leaf_, "effectiveMinResource")),
                                amounts(effective(leaf_, "effectiveMaxResource")), total);
    const alloc::Amounts limit =
        shares.weighted(shares.user_limit(terms, load, active_weight, total), weight_of(*own));
    const alloc::Amounts used = amounts(usage(*own, "used"));
    const alloc::Amounts cluster = amounts(cluster_total(live_totals(queues_, types_)));
    if (!shares.less(limit, used, cluster)) return std::nullopt;
    const std::size_t type = shares.exceeding_type(used, limit, cluster);
    return in_words(WaitCause::kUserLimit, leaf_, type, used[type], limit[type]);
  }

  const Verdict& app_;
  const PendingRequest& request_;
  const std::vector<LiveQueue>& queues_;
  const LiveQueue& leaf_;
  const QueueTree& tree_;
  const ResourceTypes& types_;
  const Cluster& cluster_;
};

std::string text_in(const JsonValue& object, std::string_view field) {
  const std::optional<JsonValue> value = object.optional(field);
  return std::string(value ? trim(value->text()) : "");
}

}  // namespace

Verdict why(const JsonValue& app, const std::vector<LiveQueue>& queues, const QueueTree& tree,
            const Cluster& cluster) {
  Verdict verdict{text_in(app, "user"), text_in(app, "queue"), text_in(app, "state"),
                  text_in(app, "diagnostics")};
  if (const std::optional<QueueId> id = tree.find(verdict.queue)) verdict.queue = tree[*id].path;
  const std::optional<JsonValue> requests = app.optional("resourceRequests");
  if (!requests || (verdict.state != "ACCEPTED" && verdict.state != "RUNNING")) return verdict;
  const auto leaf = std::ranges::find(queues, verdict.queue, &LiveQueue::path);
  if (leaf == queues.end() || !tree.by_path.contains(verdict.queue))
    app.required("queue").fail("is " + quote(verdict.queue) +
                               ", whose settings the ResourceManager does not report");

  for (const JsonValue& json : requests->as_list()) {
    // Requests for a node or a rack are counted again in the one for anywhere.
    if (text_in(json, "resourceName") != "*" || json.required("numContainers").integer(-kUnlimited) <= 0)
      continue;
    PendingRequest request{json.required("numContainers").integer(),
                           read_reply_resources(json.required("capability"), tree.settings.types),
                           text_in(json, "nodeLabelExpression"), verdict.state == "ACCEPTED"};
    request.reason = Obstacles(verdict, request, queues, *leaf, tree, cluster)
                         .first(text_in(json, "relaxLocality") == "false");
    verdict.waiting.push_back(std::move(request));
  }
  return verdict;
}

}  // namespace capsched::live
