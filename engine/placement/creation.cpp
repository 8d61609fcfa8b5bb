#include "engine/placement/creation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/diagnostic_list.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/capacity/capacity_checks.hpp"
#include "engine/placement/access.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/targets.hpp"
#include "engine/placement/templates.hpp"
#include "engine/queues/capacity_parser.hpp"
#include "engine/queues/codes.hpp"
#include "engine/queues/queue_settings.hpp"

namespace capsched {
namespace {

/// How far past its guarantee a managed parent may hand out guarantees.
constexpr float kSlack = 0.0001F;

float share_on(const std::string& label, const Queue& parent, const Queue& leaf) {
  const LabelSettings* settings = leaf.settings_for(label);
  return settings != nullptr ? share_of_parent(parent, *settings) : 0;
}

float share_in_use(const QueueTree& tree, const Queue& parent, const std::string& label) {
  float sum = 0;
  for (const QueueId child : parent.children) sum += share_on(label, parent, tree[child]);
  return sum;
}

bool children_have_weights(const QueueTree& tree, const Queue& parent) {
  return parent.children.empty() || std::ranges::any_of(parent.children, [&](QueueId child) {
           return std::ranges::any_of(tree[child].labels, [&](const LabelSettings& label) {
             return label.min.weight >= 0 && parent.settings_for(label.label) != nullptr;
           });
         });
}

Diagnostic cannot_create(const std::string& path, Diagnostic cause) {
  cause.code = code::kCannotCreateQueue;
  cause.message = fmt::format("{} cannot be created: {}", quote(path), cause.message);
  return cause;
}

/// A fault in the keys of one of `created`, each the child of the one before, is its template's.
Diagnostic blame_template(const QueueTree& tree, std::span<const Queue> created, Diagnostic fault) {
  for (std::size_t at = created.size(); at-- > 0;) {
    const Queue& queue = created[at];
    const Queue& parent = at > 0 ? created[at - 1] : tree[queue.parent];
    const std::string prefix = queue.key("");
    if (fault.queue != queue.path) continue;
    if (fault.where.key.starts_with(prefix)) {
      fault.where.key = key_behind(tree, parent, queue, fault.where.key.substr(prefix.size()));
    } else if (fault.code == code::kBadLabel) {
      fault.where.key = key_behind(tree, parent, queue, name_of(Key::kDefaultLabel));
    }
    break;
  }
  return fault;
}

/// A tree of nothing but these queues, each the child of the one before, and their ancestors.
QueueTree branch_to(const QueueTree& tree, std::span<const Queue> created) {
  QueueTree branch{tree.configuration, tree.settings};
  for (const Queue* above = &created.front(); !above->is_root();) {
    above = &tree[above->parent];
    branch.queues.insert(branch.queues.begin(), *above);
  }
  branch.queues.insert(branch.queues.end(), created.begin(), created.end());
  for (Queue& queue : branch.queues) {
    queue.parent = id_at<QueueId>(static_cast<std::size_t>(std::max(queue.depth - 1, 0)));
    queue.children.clear();
  }
  return branch;
}

/// Any fault becomes an error among `faults_`, and ends the planning.
class Planner {
 public:
  Planner(const QueueTree& tree, const std::string& path)
      : tree_(tree),
        path_(path),
        substitution_(tree.configuration->properties, tree.configuration->environment),
        scheduler_(tree.scheduler_keys(), tree.settings.version, substitution_, faults_) {}

  Result<std::vector<Queue>> plan() {
    if (const std::optional<QueueId> start = find_start(); start && has_room(tree_[*start])) {
      for (const std::string& name : names_) {
        if (!has_errors(faults_)) add(*start, name);
      }
    }
    if (has_errors(faults_)) return cannot_create(path_, blame_template(tree_, made_, first_error(faults_)));
    if (auto fault = check_created_amounts(tree_, made_, {})) return std::move(*fault);
    return std::move(made_);
  }

  /// A managed parent's leaf again, with no guarantee on the labels in `withheld`.
  Queue remake(const Queue& leaf, std::vector<std::string> withheld) {
    names_ = {leaf.name};
    exhausted_ = std::move(withheld);
    add(leaf.parent, leaf.name);
    return std::move(made_.back());
  }

  [[nodiscard]] std::vector<LabelSettings> template_of(const Queue& parent) const {
    return read_template_capacities(keys_of(parent), tree_.settings.types);
  }

 private:
  /// The nearest queue above that exists. Fills `names_` with the parts below it.
  std::optional<QueueId> find_start() {
    if (SplitPath(path_).has_empty_part() || path_.size() > limits::kKeyBytes / 2) {
      refuse({}, {"the path has an empty part, or is too long", "write names with one dot between them"});
      return std::nullopt;
    }
    std::string above = path_;
    for (SplitPath parts(above); parts.parent; parts = SplitPath(above)) {
      names_.insert(names_.begin(), parts.leaf);
      above = *parts.parent;
      if (const std::optional<QueueId> found = tree_.find(above)) return found;
    }
    refuse({}, not_found(tree_, above));
    return std::nullopt;
  }

  bool has_room(const Queue& parent) {
    if (!parent.creates_queues) {
      refuse(tree_.locate(parent, name_of(Key::kQueues)),
             not_creatable(tree_, parent.path + "." + names_.front()));
    } else if (parent.kind == QueueKind::kManagedParent) {
      check_managed(parent);
    } else {
      check_flexible(parent);
    }
    if (tree_.queues.size() + names_.size() > limits::kQueues)
      refuse({}, {fmt::format("that passes our limit of {} queues", with_commas(limits::kQueues))});
    return !has_errors(faults_);
  }

  void check_managed(const Queue& parent) {
    if (tree_.settings.has(Trait::kDotsInCreatedNames)) names_ = {fmt::format("{}", fmt::join(names_, "."))};
    if (names_.size() > 1) {
      return refuse_for(
          parent, Key::kAutoCreateLeaves,
          {parent.path + " creates only leaves, directly under it", "name a leaf directly under it"});
    }
    check_count(parent, Key::kMaxManagedLeaves);
    const KeyReader keys = keys_of(parent);
    for (const LabelSettings& leaf : template_of(parent)) {
      if (share_in_use(tree_, parent, leaf.label) + share_of_parent(parent, leaf) > 1 + kSlack)
        exhausted_.push_back(leaf.label);
    }
    if (!exhausted_.empty() && exhausted_.front().empty() && keys.boolean(Key::kFailPastParentCapacity)) {
      refuse_for(
          parent, Key::kFailPastParentCapacity,
          {fmt::format("the guarantee of {} is used up", parent.path), "lower the template's capacity"});
    }
  }

  void check_flexible(const Queue& parent) {
    const Queue* declared = &parent;
    while (declared->created_from) declared = &tree_[declared->parent];
    const auto levels = parent.depth - declared->depth + std::ssize(names_);
    if (const int most = max_created_depth(scheduler_, keys_of(*declared)); levels > most) {
      refuse_for(
          *declared, Key::kMaxQueueDepth,
          {fmt::format("it is {} below {}, which allows {}", count_of(levels, "level"), declared->path, most),
           "raise " + declared->key(name_of(Key::kMaxQueueDepth))});
    }
    if (tree_.settings.legacy_mode && !children_have_weights(tree_, parent)) {
      refuse_for(parent, Key::kAutoCreateFlexible,
                 {fmt::format("in legacy mode the children of {} must have weights", parent.path),
                  "give them capacities such as 2w"});
    }
  }

  void check_count(const Queue& parent, Key key) {
    const int most = keys_of(parent).integer(key);
    if (std::ssize(parent.children) < most) return;
    refuse_for(parent, key,
               {fmt::format("{} has reached its limit of {}", parent.path, count_of(most, "queue")),
                "raise " + parent.key(name_of(key))});
  }

  void add(QueueId start, const std::string& name) {
    const Queue& parent = made_.empty() ? tree_[start] : made_.back();
    if (parent.kind == QueueKind::kParent) check_count(parent, Key::kMaxFlexibleChildren);
    Queue child{.path = fmt::format("{}.{}", parent.path, name),
                .name = name,
                .parent = made_.empty() ? start : id_at<QueueId>(tree_.queues.size() + made_.size() - 1),
                .depth = parent.depth + 1,
                .kind = made_.size() + 1 == names_.size() ? QueueKind::kLeaf : QueueKind::kParent,
                .declaration = parent.created_from ? parent.declaration : switch_of(parent)};
    const CreatedKeys created = keys_from_templates(tree_, parent, child, scheduler_, exhausted_);
    child.created_from = created.keys;
    child.keys = child.created_from->root().at(kSchedulerPrefix).at(child.path);
    const KeyReader keys = keys_of(child);
    read_queue_settings({child, &parent, keys, tree_.settings, *tree_.defaults});
    read_queue_acls(child, keys, tree_.settings);
    child.creates_queues = !child.is_leaf();
    if (parent.kind == QueueKind::kParent && tree_.settings.legacy_mode) give_weights(parent, child);
    if (parent.kind == QueueKind::kParent && !tree_.settings.legacy_mode)
      reset_maximums(child, created.defaulted);
    if (parent.kind == QueueKind::kManagedParent && !tree_.settings.legacy_mode)
      check_maximums(parent, child);
    made_.push_back(std::move(child));
  }

  /// With its default capacity of 1w Hadoop gives a queue a maximum of 100%, whatever maximum-capacity says.
  /// Unlike an inherited maximum, that can lose a unit to rounding.
  void reset_maximums(Queue& child, const std::vector<std::string>& defaulted) const {
    for (LabelSettings& label : child.labels) {
      if (std::ranges::count(defaulted, label.label) > 0)
        label.max.vector = percentage_setting(100, tree_.settings.types).vector;
    }
  }

  /// A declared queue falls back on its parent's maximum. A managed parent's leaf has no such default.
  void check_maximums(const Queue& parent, const Queue& child) {
    for (const LabelSettings& label : child.labels) {
      if (label.max.source == nullptr || label.max.refused || !label.max.vector.empty() ||
          label.min.vector.empty() || parent.settings_for(label.label) == nullptr)
        continue;
      refuse(label.max.source->where(),
             {fmt::format("outside legacy mode the ResourceManager fails on its maximum-capacity {}",
                          quote(label.max.text)),
              "write 100"});
    }
  }

  /// On each of the parent's labels Hadoop adds a weight of 1 where there is none, even beside a capacity.
  void give_weights(const Queue& parent, Queue& child) {
    for (const LabelSettings& above : parent.labels) {
      if (child.settings_for(above.label) != nullptr) continue;
      child.labels.insert(std::ranges::lower_bound(child.labels, above.label, {}, &LabelSettings::label),
                          {.label = above.label});
    }
    for (LabelSettings& label : child.labels) {
      CapacitySetting& min = label.min;
      if (min.weight >= 0) continue;
      min.weight = 1;
      if (parent.settings_for(label.label) == nullptr || !(min.is_absolute || min.fraction > 0)) continue;
      refuse(
          min.source->where(),
          {fmt::format("its capacity {} is no weight, and in legacy mode the ResourceManager fails on that",
                       quote(min.text)),
           "write a weight such as 2w"});
    }
  }

  static const Property* switch_of(const Queue& parent) {
    const bool managed = parent.kind == QueueKind::kManagedParent;
    return parent.keys.find(name_of(managed ? Key::kAutoCreateLeaves : Key::kAutoCreateFlexible));
  }

  [[nodiscard]] KeyReader keys_of(const Queue& queue) const {
    return scheduler_.for_queue(queue.keys, queue.path);
  }

  void refuse_for(const Queue& queue, Key key, Obstacle obstacle) {
    refuse(tree_.locate(queue, name_of(key)), std::move(obstacle));
  }

  void refuse(SourceLocation where, Obstacle obstacle) {
    scheduler_.report(Severity::kError, code::kCannotCreateQueue, std::move(where), std::move(obstacle.cause),
                      std::move(obstacle.fix));
  }

  const QueueTree& tree_;
  const std::string& path_;
  Diagnostics faults_;
  Substitution substitution_;
  KeyReader scheduler_;
  std::vector<std::string> names_;
  std::vector<std::string> exhausted_;  ///< the labels on which the parent's guarantee is used up
  std::vector<Queue> made_;
};

}  // namespace

Result<std::vector<Queue>> plan_queues(const QueueTree& tree, const std::string& path) {
  return Planner(tree, path).plan();
}

std::optional<Diagnostic> check_created_amounts(const QueueTree& tree, std::span<const Queue> created,
                                                const LabelTotals& cluster) {
  for (Diagnostic& fault : check_capacities(branch_to(tree, created), cluster)) {
    // The queues above were judged at start, on an empty cluster, and Hadoop does not judge them again.
    if (std::ranges::count(created, fault.queue, &Queue::path) == 0) continue;
    if (fault.code == code::kMaxAboveParent || fault.code == code::kMinAboveMax)
      return cannot_create(created.back().path, blame_template(tree, created, std::move(fault)));
  }
  return std::nullopt;
}

std::vector<std::pair<QueueId, Queue>> share_guarantee(const QueueTree& tree, const Queue& parent,
                                                       std::span<const QueueId> busy) {
  const std::set<QueueId> is_busy(busy.begin(), busy.end());
  std::map<QueueId, std::vector<std::string>> withheld;
  std::set<QueueId> changed;
  for (const LabelSettings& each : Planner(tree, parent.path).template_of(parent)) {
    const auto share_of = [&](QueueId leaf) { return share_on(each.label, parent, tree[leaf]); };
    const float wanted = share_of_parent(parent, each);
    if (!(wanted > 0)) continue;
    float in_use = 0;
    for (const QueueId leaf : busy) in_use += share_of(leaf);
    for (const QueueId leaf : busy) {
      if (share_of(leaf) > 0) continue;
      in_use += wanted;
      if (in_use > 1 + kSlack) {
        withheld[leaf].push_back(each.label);
      } else {
        changed.insert(leaf);
      }
    }
    for (const QueueId leaf : parent.children) {
      if (is_busy.contains(leaf)) continue;
      withheld[leaf].push_back(each.label);
      if (share_of(leaf) > 0) changed.insert(leaf);
    }
  }
  std::vector<std::pair<QueueId, Queue>> remade;
  remade.reserve(changed.size());
  for (const QueueId leaf : changed)
    remade.emplace_back(leaf, Planner(tree, tree[leaf].path).remake(tree[leaf], std::move(withheld[leaf])));
  return remade;
}

QueueTree with_queues(QueueTree tree, std::vector<Queue> plan) {
  for (Queue& queue : plan) {
    const auto id = id_at<QueueId>(tree.queues.size());
    tree.queues[index_of(queue.parent)].children.push_back(id);
    // A path that starts with a short name makes Hadoop overlook a queue that exists, and replace it.
    if (const auto [entry, is_new] = tree.by_path.try_emplace(queue.path, id); !is_new) {
      tree.queues[index_of(entry->second)].shadowed = true;
      std::erase(tree.by_name[queue.name], std::exchange(entry->second, id));
    }
    if (queue.name != "root") tree.by_name[queue.name].push_back(id);
    tree.queues.push_back(std::move(queue));
  }
  return tree;
}

QueueTree without_queues(QueueTree tree, const std::set<QueueId>& gone) {
  std::vector<QueueId> moved;
  std::vector<Queue> kept;
  for (Queue& queue : tree.queues) {
    moved.push_back(id_at<QueueId>(kept.size()));
    if (!gone.contains(id_at<QueueId>(moved.size() - 1))) kept.push_back(std::move(queue));
  }
  const auto renumber = [&](std::vector<QueueId>& ids) {
    std::erase_if(ids, [&](QueueId id) { return gone.contains(id); });
    for (QueueId& id : ids) id = moved[index_of(id)];
  };
  for (Queue& queue : kept) {
    queue.parent = moved[index_of(queue.parent)];
    renumber(queue.children);
  }
  tree.queues = std::move(kept);
  std::erase_if(tree.by_path, [&](const auto& entry) { return gone.contains(entry.second); });
  for (auto& [path, id] : tree.by_path) id = moved[index_of(id)];
  for (auto& [name, ids] : tree.by_name) renumber(ids);
  std::erase_if(tree.by_name, [](const auto& entry) { return entry.second.empty(); });
  return tree;
}

}  // namespace capsched
