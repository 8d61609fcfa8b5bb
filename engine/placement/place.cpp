#include "engine/placement/place.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/placement/access.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/creation.hpp"
#include "engine/placement/rule_run.hpp"
#include "engine/placement/templates.hpp"

namespace capsched {
namespace {

Diagnostic refusal(std::string_view code, SourceLocation where, Obstacle why, std::string queue = "") {
  return {Severity::kError,   std::string(code), std::move(why.cause),
          std::move(why.fix), std::move(where),  std::move(queue)};
}

/// For an auto-created queue, the key is the template's.
SourceLocation locate_setting(const QueueTree& tree, const Queue& parent, const Queue& queue, Key key) {
  SourceLocation where = tree.locate(queue, name_of(key));
  if (queue.created_from) where.key = key_behind(tree, parent, queue, name_of(key));
  return where;
}

/// Each step returns false once the submission is refused.
class Placer {
 public:
  Placer(const QueueTree& tree, const Submission& submission, Trace trace)
      : tree_(tree),
        submission_(submission),
        trace_(trace),
        old_(!tree.settings.has(Trait::kMappingRules)),
        name_(submission.queue),
        path_(submission.queue) {}

  Placement run() {
    if (apply_rules() && find_leaf() && check_acls() && check_priority()) check_states();
    return std::move(made_);
  }

 private:
  bool apply_rules() {
    if (name_.empty())
      return refuse(code::kNoSuchLeaf, {}, {"the queue's name is empty", "name a queue", true});
    if (tree_.placement.rules.empty()) return true;
    if (submission_.placed && (name_.starts_with("root.") || tree_.find(name_))) return true;
    std::optional<Ruling> ruling = submission_.placed ? rule_that_chose_the_name() : ruling_on(submission_);
    if (!ruling) return true;
    made_.rule = ruling->rule;
    if (const std::optional<Obstacle>& why = ruling->target.obstacle) {
      const Rule& rule = tree_.placement.rules[ruling->rule];
      return refuse(code::kRejectedByRule, rule.where,
                    {fmt::format("the rule {} rejects it: {}", quote(rule.text), why->cause), why->fix,
                     why->is_unknown_queue});
    }
    path_ = std::move(ruling->target.path);
    // Hadoop keeps the name as it was submitted if the rule's leaf has that name, in any case.
    const std::string leaf = ruling->target.name.empty() ? leaf_name() : ruling->target.name;
    has_parent_ = ruling->target.name != path_;
    if (to_lower(leaf) != to_lower(name_)) name_ = old_ ? leaf : path_;
    return true;
  }

  [[nodiscard]] std::optional<Ruling> ruling_on(const Submission& submission) const {
    return (old_ ? run_old_mappings : run_rules)(tree_, submission, trace_);
  }

  /// A short name does not say under which parent its queue was made.
  [[nodiscard]] std::optional<Ruling> rule_that_chose_the_name() const {
    Submission unnamed = submission_;
    unnamed.queue = kDefaultQueue;
    std::optional<Ruling> ruling = ruling_on(unnamed);
    return ruling && ruling->target.path.ends_with("." + name_) ? ruling : std::nullopt;
  }

  /// In older releases a user's name keeps its dots, so the leaf is all that follows the nearest queue.
  [[nodiscard]] std::string leaf_name() const {
    SplitPath parts(path_);
    for (SplitPath above = parts; old_ && above.parent && !tree_.find(*above.parent);) {
      above = SplitPath(*above.parent);
      parts.leaf = above.leaf + "." + parts.leaf;
    }
    return parts.leaf;
  }

  bool find_leaf() {
    const std::optional<QueueId> found = submission_.placed ? tree_.find(name_) : tree_.look_up(name_);
    if (!(found ? take_existing(*found) : plan_creation())) return false;
    made_.path = leaf().path;
    trace_.add(Step::Stage::kQueue, [&] {
      return fmt::format("{} {}", made_.path, made_.to_create.empty() ? "is a leaf" : "is auto-created");
    });
    const Queue& parent = at(leaf().parent);
    if (is_sent() || !leaf().created_from || parent.kind != QueueKind::kManagedParent) return true;
    return refuse(code::kCannotCreateQueue, tree_.locate(parent, name_of(Key::kAutoCreateLeaves)),
                  {fmt::format("the leaves that {} creates take only what a rule sends them", parent.path),
                   fmt::format("add a mapping such as u:%user:{}.%user, and name no queue", parent.path)});
  }

  bool take_existing(QueueId id) {
    made_.leaf = tree_[id].kind == QueueKind::kPlan ? tree_[id].children.front() : id;
    if (leaf().takes_applications()) return true;
    return refuse(code::kNoSuchLeaf, tree_.locate(leaf(), name_of(Key::kQueues)), not_a_leaf(tree_, leaf()));
  }

  bool plan_creation() {
    const bool unclear = tree_.is_ambiguous(name_) && !old_;
    if (unclear || !has_parent_ || path_.find('.') == std::string::npos ||
        (old_ && (!is_sent() || tree_.find(path_))))
      return refuse(code::kNoSuchLeaf, {}, not_found(tree_, name_));
    Result<std::vector<Queue>> plan = plan_queues(tree_, path_);
    if (!plan) {
      made_.refusal = plan.error();
      made_.is_unknown_queue = !lies_under_creating_parent();
      return false;
    }
    if (!old_ && !path_.starts_with("root.")) {
      return refuse(
          code::kCannotCreateQueue, {},
          {"Hadoop loses a new queue whose path starts with a short name, and fails the application",
           "write " + plan->back().path});
    }
    made_.to_create = std::move(*plan);
    made_.leaf = id_at<QueueId>(tree_.queues.size() + made_.to_create.size() - 1);
    return true;
  }

  [[nodiscard]] bool lies_under_creating_parent() const {
    for (SplitPath above(path_); above.parent; above = SplitPath(*above.parent)) {
      if (const std::optional<QueueId> found = tree_.find(*above.parent)) return tree_[*found].creates_queues;
    }
    return false;
  }

  /// A template's lists count only from Hadoop 3.4, and only for the submission that creates the queue.
  bool check_acls() {
    if (submission_.placed) return true;
    if (!tree_.placement.acls_enabled) {
      trace_.add(Step::Stage::kAccess, [] { return "not checked: yarn.acl.enable is off"; });
      return true;
    }
    Acl allowed;
    const bool by_template = !old_ && !made_.to_create.empty();
    for (const Queue* queue = &leaf();; queue = &at(queue->parent)) {
      const bool counts = !queue->created_from || (by_template && !tree_.find(queue->path));
      for (const Grant& grant : counts ? own_grants(*queue, Right::kSubmit) : std::vector<Grant>{}) {
        if (grant.acl->allows(submission_.user, submission_.groups)) return admit(grant);
        allowed.merge(*grant.acl);
      }
      if (queue->is_root()) break;
    }
    const Queue* declared = &leaf();
    while (declared->created_from) declared = &at(declared->parent);
    return refuse(code::kAccessDenied, tree_.locate(*declared, name_of(Key::kSubmitAcl)),
                  {fmt::format("{} may not submit to {}, which admits {}", quote(submission_.user),
                               made_.path, allowed.describe()),
                   fmt::format("add the user or one of their groups to {} of {}{}", name_of(Key::kSubmitAcl),
                               declared->path, declared->is_root() ? "" : " or of a parent")});
  }

  [[nodiscard]] bool admit(const Grant& grant) const {
    trace_.add(Step::Stage::kAccess, [&] {
      return fmt::format("allowed by {} of {}: {}{}", name_of(grant.key), grant.queue->path,
                         grant.acl->describe(), grant.acl->source == nullptr ? ", by default" : "");
    });
    return true;
  }

  /// Hadoop settles the priority before it creates a queue, so a template has no say.
  bool check_priority() {
    const bool exists = made_.to_create.empty();
    const bool guarded = tree_.placement.acls_enabled && !submission_.placed && !leaf().created_from &&
                         !leaf().acls.priorities.empty();
    const PriorityAcl* highest = nullptr;
    const PriorityAcl* lowest = nullptr;
    for (const PriorityAcl& acl : leaf().acls.priorities) {
      if (!guarded || !acl.who.allows(submission_.user, submission_.groups)) continue;
      if (highest == nullptr) highest = &acl;
      lowest = &acl;
    }
    const std::optional<int> unasked = lowest != nullptr ? lowest->default_priority
                                       : exists          ? leaf().default_app_priority
                                                         : 0;
    if (!submission_.priority && !unasked)
      return deny_priority("has no default_priority, so Hadoop fails on a submission without a priority",
                           "add default_priority to the bracket");
    made_.priority =
        std::min(submission_.priority.value_or(unasked.value_or(0)), tree_.settings.max_app_priority);
    if (!guarded || (highest != nullptr && made_.priority <= highest->max_priority)) return true;
    return deny_priority(fmt::format("may not use priority {}", made_.priority),
                         "add a bracket that allows it; a user who is in none cannot submit at all");
  }

  bool deny_priority(std::string_view complaint, std::string fix) {
    return refuse(code::kAccessDenied, tree_.locate(leaf(), name_of(Key::kPriorityAcl)),
                  {fmt::format("in {} of {}, {} {}", name_of(Key::kPriorityAcl), made_.path,
                               quote(submission_.user), complaint),
                   std::move(fix)});
  }

  /// A queue inherits STOPPED, so the leaf tells, and the highest stopped queue is to blame.
  void check_states() {
    const Queue* stopped = &leaf();
    if (stopped->state != QueueState::kStopped) return;
    while (!stopped->is_root() && at(stopped->parent).state == QueueState::kStopped)
      stopped = &at(stopped->parent);
    refuse(code::kQueueClosed, locate_setting(tree_, at(stopped->parent), *stopped, Key::kState),
           {stopped->path + " is STOPPED", "set its state to RUNNING, or use another queue"});
  }

  [[nodiscard]] bool is_sent() const { return made_.rule || submission_.placed; }
  [[nodiscard]] const Queue& at(QueueId id) const {
    return index_of(id) < tree_.queues.size() ? tree_[id]
                                              : made_.to_create[index_of(id) - tree_.queues.size()];
  }
  [[nodiscard]] const Queue& leaf() const { return at(made_.leaf); }

  bool refuse(std::string_view code, SourceLocation where, Obstacle why) {
    made_.is_unknown_queue = why.is_unknown_queue;
    made_.refusal = refusal(code, std::move(where), std::move(why), made_.path);
    return false;
  }

  const QueueTree& tree_;
  const Submission& submission_;
  Trace trace_;
  bool old_;
  bool has_parent_ = true;  ///< false if a mapping gave a name alone, whose dots are then no steps of a path
  std::string name_;        ///< what the scheduler looks up
  std::string path_;        ///< what it creates if that finds nothing
  Placement made_;
};

}  // namespace

Placement place(const QueueTree& tree, const Submission& submission, Trace trace) {
  return Placer(tree, submission, trace).run();
}

std::optional<Diagnostic> refusal_when_idle(const QueueTree& tree, const Resolution& resolution,
                                            QueueId leaf) {
  const Queue& queue = tree[leaf];
  const auto closed = [&](Key key, const std::string& cause, std::string fix) {
    return refusal(code::kQueueClosed, locate_setting(tree, tree[queue.parent], queue, key),
                   {fmt::format("{} takes no application: {}", queue.path, cause), std::move(fix)},
                   queue.path);
  };
  if (queue.created_from) {
    if (auto fault = check_created_amounts(tree, {&queue, 1}, resolution.labels)) return fault;
  }
  const ApplicationCounts& most = resolution.max_applications[index_of(leaf)];
  const std::optional<FullCount> full = full_count(tree, queue, most, {});
  if (!full) return std::nullopt;
  if (full->scope == FullCount::Scope::kCluster) {
    Diagnostic made =
        closed(Key::kMaxApplications, "the cluster's maximum-applications is not above 0", "raise it");
    made.where = tree.typed(Key::kSystemMaxApplications)->where();
    return made;
  }
  if (full->scope == FullCount::Scope::kQueue) {
    return closed(Key::kMaxApplications,
                  queue.max_applications < 0 ? "its share of the cluster's maximum-applications is 0"
                                             : "its limit is 0",
                  fmt::format("set {} above 0",
                              locate_setting(tree, tree[queue.parent], queue, Key::kMaxApplications).key));
  }
  return closed(Key::kUserLimitFactor,
                fmt::format("one user's share of its {} is 0", count_of(most.per_queue, "application")),
                "raise its user-limit-factor, minimum-user-limit-percent or maximum-applications");
}

}  // namespace capsched
