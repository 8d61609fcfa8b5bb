#include "engine/refresh/hierarchy.hpp"

#include <fmt/core.h>

#include <map>

#include "config/keys.hpp"
#include "core/text.hpp"
#include "engine/refresh/codes.hpp"
#include "engine/refresh/reread.hpp"

namespace capsched {
namespace {

/// A reservable queue's child, which a refresh holds to no rule.
bool is_reservation(const QueueTree& tree, const Queue& queue) {
  return tree[queue.parent].kind == QueueKind::kPlan;
}

class HierarchyChecker {
 public:
  HierarchyChecker(const QueueTree& running, const QueueTree& next) : running_(running), next_(next) {}

  Diagnostics run() {
    check_retired();
    for (const Queue& was : running_.queues) {
      if (const Queue* holder = new_holder_of_name(was)) report_moved(was, *holder);
      const Queue* now = next_.at_path(was.path);
      if (was.shadowed || now == nullptr || is_reservation(running_, was)) continue;
      if (!running_.has_lost_name(was)) check_kind(was, *now);
      if (was.is_leaf() && now->is_leaf()) note_lowered_allocation(was, *now);
    }
    for (const auto& [key, lowered] : lowered_) report_lowered(lowered);
    return std::move(found_);
  }

 private:
  /// The leaves whose largest container one key lowers.
  struct Lowered {
    SourceLocation where;
    std::string sizes;
    std::vector<std::string> leaves;
  };

  /// Where queues go by name alone: the queue of another path that has this one's name afterwards.
  [[nodiscard]] const Queue* new_holder_of_name(const Queue& was) const {
    if (was.created_from || is_reservation(running_, was) || running_.has_lost_name(was) ||
        !next_.has_lost_name(was))
      return nullptr;
    return &next_[next_.look_up(was.name).value()];
  }

  void report_moved(const Queue& was, const Queue& holder) {
    const std::string_view release = name_of(running_.settings.version);
    add(Severity::kError, code::kNameMoved, was, holder.declaration->where(),
        fmt::format("a refresh of Hadoop {} cannot pass the name of {} to {}", release, was.path,
                    holder.path),
        "give it another name; or remove it in one refresh and add it in the next; or restart");
    found_.back().gist =
        fmt::format("passes its name to another queue, which no refresh of Hadoop {} does", release);
  }

  /// One finding covers a queue and those below it.
  void check_retired() {
    std::vector<bool> refused(running_.queues.size());
    std::vector<bool> warned(running_.queues.size());
    for (const QueueId id : retired_queues(running_, next_)) {
      const Queue& was = running_[id];
      const bool refused_above = refused[index_of(id)] = refused[index_of(was.parent)];
      const bool warned_above = warned[index_of(id)] = warned[index_of(was.parent)];
      if (was.state == QueueState::kStopped || refused_above || running_.has_lost_name(was) ||
          new_holder_of_name(was) != nullptr)
        continue;
      if (!is_stopped_by(next_, was)) {
        refused[index_of(id)] = true;
        report_not_stopped(was);
      } else if (!warned_above) {
        warned[index_of(id)] = true;
        add(Severity::kWarning, code::kRemovedWhileRunning, was, locate_retirement(was),
            fmt::format("{} is stopped and {} in one refresh, so Hadoop does not look for applications that "
                        "still run in it",
                        was.path, fate_of(was)),
            "stop it in a refresh of its own, and make this change once it has drained");
      }
    }
  }

  void report_not_stopped(const Queue& was) {
    const Property* state = next_.configuration->properties.find(was.key(name_of(Key::kState)));
    const bool lower_case = state != nullptr && to_lower(state->value) == "stopped" &&
                            running_.settings.has(Trait::kStopAndRemoveAtOnce);
    add(Severity::kError, code::kQueueNotStopped, was, locate_retirement(was),
        fmt::format("{} cannot be {} while it is RUNNING{}", was.path, fate_of(was),
                    lower_case ? "; here Hadoop knows the new file's state only in capitals" : ""),
        fmt::format("first set {} to STOPPED and refresh; make this change once it has drained",
                    was.key(name_of(Key::kState))));
  }

  [[nodiscard]] std::string_view fate_of(const Queue& was) const {
    return next_.at_path(was.path) == nullptr ? "removed" : "turned into a parent";
  }

  /// The key that makes the queue a parent, or the nearest list of queues that has lost it.
  [[nodiscard]] SourceLocation locate_retirement(const Queue& was) const {
    if (const Queue* now = next_.at_path(was.path)) return locate_kind(*now);
    const Queue* above = &running_[was.parent];
    while (next_.at_path(above->path) == nullptr) above = &running_[above->parent];
    return next_.locate(*next_.at_path(above->path), name_of(Key::kQueues));
  }

  [[nodiscard]] SourceLocation locate_kind(const Queue& now) const {
    const Key key = now.kind == QueueKind::kManagedParent ? Key::kAutoCreateLeaves
                    : now.kind == QueueKind::kPlan        ? Key::kReservable
                    : now.children.empty()                ? Key::kAutoCreateFlexible
                                                          : Key::kQueues;
    return next_.locate(now, name_of(key));
  }

  void check_kind(const Queue& was, const Queue& now) {
    if (was.is_leaf()) return;
    const auto refuse = [&](Key key, std::string_view change) {
      add(Severity::kError, code::kQueueKindFixed, was, next_.locate(now, name_of(key)),
          fmt::format("a refresh cannot {}, as it would for {}", change, was.path),
          "restart the ResourceManager instead, or give the new queue another name");
    };
    if (was.kind == now.kind) {
      if (was.kind == QueueKind::kManagedParent) check_listed_children(was, now);
    } else if (now.kind == QueueKind::kManagedParent) {
      refuse(Key::kAutoCreateLeaves, "turn auto-create-child-queue on for an existing parent");
    } else if (was.kind == QueueKind::kManagedParent) {
      refuse(Key::kAutoCreateLeaves, "turn auto-create-child-queue off");
    } else if (was.kind == QueueKind::kPlan && !now.is_leaf()) {
      refuse(Key::kReservable, "turn a reservable queue into a parent");
    }
  }

  void check_listed_children(const Queue& was, const Queue& now) {
    if (!was.children.empty() && !running_[was.children.front()].created_from) {
      add(Severity::kError, code::kQueueKindFixed, was, running_.locate(was, name_of(Key::kQueues)),
          fmt::format("{} started with both a list of queues and auto-create-child-queue, which makes every "
                      "refresh fail",
                      was.path),
          "remove one of the two, and restart the ResourceManager");
    } else if (!now.children.empty()) {
      add(Severity::kWarning, code::kReadAtStart, was, next_.locate(now, name_of(Key::kQueues)),
          fmt::format("a refresh does not attach listed queues to {}, which has auto-create-child-queue",
                      was.path),
          "list them under another parent: after a restart they would make every refresh fail");
    }
  }

  void note_lowered_allocation(const Queue& was, const Queue& now) {
    const ResourceTypes& types = running_.settings.types;
    for (std::size_t type = 0; type < types.size(); ++type) {
      if (now.max_allocation[type] >= was.max_allocation[type]) continue;
      const Property* cause = allocation_source(next_, now, type);
      const Property* earlier = allocation_source(running_, was, type);
      const bool same = cause != nullptr && holds_same_value(*cause);
      if (cause == nullptr || (same && earlier != nullptr)) cause = earlier;
      const SourceLocation where =
          cause != nullptr ? cause->where() : next_.locate(now, name_of(Key::kQueueMaxAllocation));
      const std::string sizes =
          fmt::format("from {} to {}", types.describe_exactly(type, was.max_allocation[type]),
                      types.describe_exactly(type, now.max_allocation[type]));
      lowered_.try_emplace(where.key + sizes, Lowered{where, sizes}).first->second.leaves.push_back(was.path);
    }
  }

  [[nodiscard]] bool holds_same_value(const Property& property) const {
    const Property* earlier = running_.configuration->properties.find(property.key);
    return earlier != nullptr && earlier->value == property.value;
  }

  /// The key from which a queue has its largest container; null for Hadoop's default.
  static const Property* allocation_source(const QueueTree& tree, const Queue& leaf, std::size_t type) {
    for (const Queue* queue = &leaf;; queue = &tree[queue->parent]) {
      if (const Property* set = queue->typed_allocation(type, tree.settings.version)) return set;
      if (queue->is_root() || !tree.settings.has(Trait::kInheritedAllocation))
        return tree.configuration->properties.find(tree.allocation_key(type));
    }
  }

  void report_lowered(const Lowered& lowered) {
    found_.push_back({Severity::kError, std::string(code::kAllocationLowered),
                      fmt::format("a refresh cannot lower the largest container of {} {}",
                                  list_of(lowered.leaves), lowered.sizes),
                      "keep the size, or restart the ResourceManager instead", lowered.where,
                      lowered.leaves.front()});
  }

  void add(Severity severity, std::string_view code, const Queue& queue, SourceLocation where,
           std::string message, std::string fix) {
    found_.push_back(
        {severity, std::string(code), std::move(message), std::move(fix), std::move(where), queue.path});
  }

  const QueueTree& running_;
  const QueueTree& next_;
  std::map<std::string, Lowered> lowered_;
  Diagnostics found_;
};

}  // namespace

std::vector<QueueId> retired_queues(const QueueTree& running, const QueueTree& next) {
  std::vector<QueueId> retired;
  for (std::size_t index = 0; index < running.queues.size(); ++index) {
    const Queue& was = running.queues[index];
    if (was.shadowed || is_reservation(running, was) || was.created_from) continue;
    const Queue* now = next.at_path(was.path);
    if (now == nullptr || (was.is_leaf() && !now->is_leaf())) retired.push_back(id_at<QueueId>(index));
  }
  return retired;
}

const Queue* survivor(const QueueTree& running, const Queue& now) {
  const Queue* was = running.at_path(now.path);
  return was != nullptr && !now.shadowed && was->is_leaf() == now.is_leaf() ? was : nullptr;
}

Diagnostics check_hierarchy(const QueueTree& running, const QueueTree& next) {
  return HierarchyChecker(running, next).run();
}

bool is_stopped_by(const QueueTree& next, const Queue& was) {
  if (!next.settings.has(Trait::kStopAndRemoveAtOnce)) return false;
  const Queue* now = next.at_path(was.path);
  if (now != nullptr && next.settings.has(Trait::kRefreshReadsStateAsStartDoes))
    return now->state == QueueState::kStopped;
  // This reading of the key knows neither inheritance nor lower case.
  const Property* state = next.configuration->properties.find(was.key(name_of(Key::kState)));
  return state != nullptr && expanded(*next.configuration, *state) == "STOPPED";
}

}  // namespace capsched
