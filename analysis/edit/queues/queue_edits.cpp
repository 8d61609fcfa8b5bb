#include "analysis/edit/queues/queue_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/diff/changes.hpp"
#include "analysis/edit/apportion.hpp"
#include "analysis/edit/lists.hpp"
#include "analysis/edit/queues/queue_keys.hpp"
#include "analysis/edit/queues/rule_edits.hpp"
#include "analysis/edit/queues/sharing.hpp"
#include "config/java_values.hpp"
#include "core/text.hpp"
#include "engine/placement/access.hpp"
#include "engine/placement/targets.hpp"

namespace capsched::edit {
namespace {

std::vector<std::string_view> all_items(const std::vector<std::string>& lists) {
  std::vector<std::string_view> items;
  for (const std::string& list : lists) std::ranges::copy(split_list(list), std::back_inserter(items));
  return items;
}

/// The children of a split, with their percentages. Those that name none share the rest evenly.
struct Parts {
  std::vector<std::string> names;
  std::vector<double> percents;

  explicit Parts(const std::vector<std::string>& typed) {
    for (const std::string_view item : all_items(typed)) {
      const std::size_t equals = item.find('=');
      if (std::ranges::count(names, item.substr(0, equals)) > 0)
        refuse_change(quote(item.substr(0, equals)) + " is given twice");
      names.emplace_back(item.substr(0, equals));
      const std::optional<double> percent =
          equals == std::string_view::npos
              ? kRest
              : java::parse_double(replace_all(item.substr(equals + 1), "%", ""));
      if (!percent || (equals != std::string_view::npos && !(*percent >= 0 && *percent <= 100)))
        refuse_change(quote(item) + " is not NAME=PERCENT", "write it like batch=60");
      percents.push_back(*percent);
    }
    const auto open = static_cast<std::size_t>(std::ranges::count(percents, kRest));
    const double named = std::accumulate(percents.begin(), percents.end(), static_cast<double>(open));
    if (named > 100.001 || (open == 0 && named < 99.999))
      refuse_change(fmt::format("the children's percentages total {}, not 100", decimal(named, 4)));
    const std::vector<double> rest = apportion(std::vector<double>(open, 1), std::max(100 - named, 0.0), 2);
    auto next = rest.begin();
    for (double& percent : percents) percent = percent == kRest ? *next++ : percent;
  }

  static constexpr double kRest = -1;
};

class QueueEditor {
 public:
  QueueEditor(EditPlan& plan, const Checked& before, const QueueChange& change)
      : plan_(plan), tree_(before.tree), change_(change), capacities_(before, plan) {}

  QueueEdited run() {
    if (change_.action == QueueAction::kAdd) return add();
    const Queue& queue = named(change_.queue);
    if (queue.is_root() || tree_[queue.parent].kind == QueueKind::kPlan)
      refuse_change(queue.path + " is Hadoop's own, and cannot be changed so");
    if (change_.action == QueueAction::kRemove) return remove(queue);
    if (change_.action == QueueAction::kRename) return rename(queue);
    return change_.action == QueueAction::kMove ? move(queue) : split_leaf(queue);
  }

 private:
  QueueEdited add() {
    const SplitPath path(change_.queue);
    const Queue& parent = parent_named(path.parent.value_or("root"));
    check_new_name(tree_, parent, path.leaf);
    const Queue made{.path = parent.path + "." + path.leaf, .name = path.leaf};
    list_child(plan_, parent, made.name);
    take_capacities(made, parent);
    for (const auto& [key, entries] :
         {std::pair(Key::kSubmitAcl, &change_.submit), {Key::kAdministerAcl, &change_.administer}}) {
      for (const std::string_view entry : all_items(*entries))
        entry == "*" ? plan_.set(made.key(name_of(key)), "*")
                     : add_to_list(plan_, made.key(name_of(key)), entry);
    }
    carry_rules(plan_, tree_, {});
    for (const std::string_view who : all_items(change_.map)) add_rule(plan_, tree_, who, made.path);
    return {made.path};
  }

  QueueEdited remove(const Queue& queue) {
    const Queue* heir = change_.remap.empty() ? nullptr : &named(change_.remap);
    if (heir != nullptr && (!heir->is_leaf() || is_within(*heir, queue)))
      refuse_change(heir->path + " cannot take the submissions", "give --remap a leaf that stays");
    give_capacities(queue);
    unlist_child(plan_, tree_, queue);
    remove_keys(plan_, tree_, queue);
    carry_rules(plan_, tree_, {queue.path, heir != nullptr ? heir->path : "", true});
    return {tree_[queue.parent].path, {name_gone(queue, queue.name)}};
  }

  QueueEdited rename(const Queue& queue) {
    const Queue& parent = tree_[queue.parent];
    const SplitPath target(change_.target);
    if (target.parent && &named(*target.parent) != &parent)
      refuse_change(quote(change_.target) + " is under another parent", "use capsched queue move for that");
    check_new_name(tree_, parent, target.leaf);
    rename_in_list(plan_, tree_, queue, target.leaf);
    return {relocate(queue, parent.path + "." + target.leaf), {name_gone(queue, queue.name)}};
  }

  QueueEdited move(const Queue& queue) {
    const Queue& parent = parent_named(change_.target);
    if (is_within(parent, queue)) refuse_change(queue.path + " cannot go under itself");
    check_new_name(tree_, parent, queue.name);
    for (const LabelSettings& label : queue.labels) {
      if (label.min.source == nullptr || parent.can_access(label.label) || !queue.can_access(label.label))
        continue;
      refuse_change(fmt::format("{} has capacity on label {}, which {} may not use", queue.path, label.label,
                                parent.path),
                    "add it to " + parent.key(name_of(Key::kAccessibleLabels)) + " first",
                    label.min.source->where());
    }
    if (!change_.capacity.empty()) {
      give_capacities(queue);
      take_capacities(queue, parent);
    } else if (change_.from.empty() && change_.to.empty() && change_.labels.empty()) {
      carry_guarantee(capacities_, queue, parent);
    } else {
      refuse_change("--from, --to and --label go with --capacity",
                    "without them, every leaf keeps its guarantee");
    }
    unlist_child(plan_, tree_, queue);
    list_child(plan_, parent, queue.name);
    QueueEdited made{relocate(queue, parent.path + "." + queue.name), inherited_changes(queue, parent)};
    if (tree_.settings.has(Trait::kFullPaths)) made.remarks.push_back(name_gone(queue, ""));
    return made;
  }

  QueueEdited split_leaf(const Queue& leaf) {
    if (!leaf.is_leaf())
      refuse_change(leaf.path + " is no leaf", "give it another child with capsched queue add");
    const Parts parts(change_.children);
    for (const std::string& name : parts.names) {
      check_new_name(tree_, leaf, name);
      list_child(plan_, leaf, name);
    }
    hand_down_keys(plan_, tree_, leaf, parts.names, parts.percents);
    for (const LabelSettings& label : leaf.labels) {
      const std::vector<CapacityVector> vectors = divided(capacities_.of(leaf, label.label), parts.percents);
      for (std::size_t at = 0; at < vectors.size(); ++at)
        capacities_.put({.path = leaf.path + "." + parts.names[at]}, label.label, vectors[at]);
    }
    carry_rules(plan_, tree_, {leaf.path, leaf.path + "." + parts.names.front(), true});
    return {leaf.path, {name_gone(leaf, leaf.name)}};
  }

  /// The children get the kind of capacity that the leaf has.
  [[nodiscard]] std::vector<CapacityVector> divided(const CapacityVector& whole,
                                                    const std::vector<double>& percents) const {
    if (whole.empty()) return {};
    const CapacityKind kind = kind_of(whole).value_or(CapacityKind::kPercent);
    std::vector vectors(percents.size(), capacities_.uniform(kind, 0));
    for (std::size_t type = 0; type < whole.size(); ++type) {
      const std::vector<double> values =
          kind == CapacityKind::kAbsolute ? apportion(percents, whole[type].value, 0) : percents;
      // Under a percentage of 0, Hadoop wants children of 0.
      for (std::size_t at = 0; at < values.size(); ++at)
        vectors[at][type].value = kind == CapacityKind::kPercent && whole[type].value == 0 ? 0 : values[at];
    }
    return vectors;
  }

  /// A queue that moves keeps no capacity on a label that the request does not name.
  void take_capacities(const Queue& queue, const Queue& parent) {
    std::map<std::string, CapacityVector> wanted{{"", parse_capacity(change_.capacity, tree_.settings)}};
    for (const std::string& typed : change_.labels) {
      const std::size_t equals = typed.find('=');
      if (equals == 0 || equals == std::string::npos || typed.find_first_of(".[") < equals)
        refuse_change(quote(typed) + " is not LABEL=CAPACITY", "write it like gpu=20");
      wanted[typed.substr(0, equals)] = parse_capacity(typed.substr(equals + 1), tree_.settings);
    }
    for (const LabelSettings& label : queue.labels) {
      if (label.min.source == nullptr || wanted.contains(label.label)) continue;
      refuse_change(fmt::format("{} has capacity on label {} too", queue.path, label.label),
                    fmt::format("say what it gets there, with --label {}=CAPACITY", label.label));
    }
    for (const auto& [label, vector] : wanted) {
      const SiblingShares siblings{capacities_, parent, label, capacities_.children_of(parent),
                                   siblings_named(parent, change_.from)};
      capacities_.put(queue, label, siblings.take(vector));
    }
  }

  void give_capacities(const Queue& queue) {
    const Queue& parent = tree_[queue.parent];
    const QueueList heirs = siblings_named(parent, change_.to);
    if (std::ranges::count(heirs, &queue) > 0) refuse_change(queue.path + " cannot take its own share");
    for (const LabelSettings& label : queue.labels) {
      SiblingShares{capacities_, parent, label.label, capacities_.children_of(parent, &queue), heirs}.give(
          capacities_.of(queue, label.label));
    }
  }

  std::string relocate(const Queue& queue, std::string new_path) {
    move_keys(plan_, tree_, queue, new_path);
    carry_rules(plan_, tree_, {queue.path, new_path});
    return new_path;
  }

  /// `name` is the short one, if that goes too.
  [[nodiscard]] Diagnostic name_gone(const Queue& queue, std::string_view name) const {
    const bool has_variable_rules = std::ranges::any_of(tree_.placement.rules, has_variable, &Rule::target);
    return {Severity::kNote,
            std::string(code::kNameGone),
            fmt::format("a job that asks for {}{}{} will no longer get there{}", queue.path,
                        queue.is_leaf() ? "" : " or a path below it",
                        name.empty() || !queue.is_leaf() ? "" : " or " + quote(name),
                        has_variable_rules && !name.empty()
                            ? ", nor will a rule find it by a user's or a group's name"
                            : ""),
            "tell those who submit to it",
            {tree_.configuration->scheduler_file},
            queue.path};
  }

  [[nodiscard]] Diagnostics inherited_changes(const Queue& queue, const Queue& parent) const {
    Diagnostics found;
    const auto warn = [&](std::string_view what, std::string_view was, std::string_view now) {
      if (was == now) return;
      found.push_back({Severity::kWarning,
                       std::string(code::kInheritsOtherwise),
                       fmt::format("under {}, {} inherits other {}: {}, in place of {}", parent.path,
                                   queue.name, what, now, was),
                       "if that is not meant, give it its own with --set",
                       {tree_.configuration->scheduler_file},
                       queue.path});
    };
    for (const Right right : {Right::kSubmit, Right::kAdminister}) {
      warn(right == Right::kSubmit ? "submitters" : "administrators",
           effective_acl(tree_, queue.parent, right).describe(),
           effective_acl(tree_, tree_.by_path.at(parent.path), right).describe());
    }
    for (const diff::Change& change : diff::inherited_changes(tree_, queue, parent))
      warn(change.subject, change.before, change.after);
    return found;
  }

  [[nodiscard]] const Queue& named(const std::string& name) const {
    if (const std::optional<QueueId> found = tree_.find(name)) return tree_[*found];
    const Obstacle why = not_found(tree_, name);
    refuse_change(why.cause, why.fix);
  }

  [[nodiscard]] const Queue& parent_named(const std::string& name) const {
    const Queue& parent = named(name);
    if (parent.kind == QueueKind::kParent) return parent;
    refuse_change(parent.path + (parent.is_leaf() ? " is a leaf" : " makes its own children"),
                  parent.is_leaf() ? "make it a parent with capsched queue split" : "choose another parent");
  }

  [[nodiscard]] QueueList siblings_named(const Queue& parent, const std::vector<std::string>& names) const {
    QueueList siblings;
    for (const std::string_view name : all_items(names)) {
      const Queue* child = tree_.at_path(fmt::format("{}.{}", parent.path, name));
      if (child == nullptr) child = &named(std::string(name));
      if (child->is_root() || &tree_[child->parent] != &parent)
        refuse_change(fmt::format("{} is no child of {}", child->path, parent.path),
                      "a share passes only between siblings");
      if (std::ranges::count(siblings, child) == 0) siblings.push_back(child);
    }
    return siblings;
  }

  static bool is_within(const Queue& queue, const Queue& top) {
    return (queue.path + ".").starts_with(top.path + ".");
  }

  EditPlan& plan_;
  const QueueTree& tree_;
  const QueueChange& change_;
  Capacities capacities_;
};

}  // namespace

QueueEdited change_queue(EditPlan& plan, const Checked& before, const QueueChange& change) {
  for (const Queue& queue : before.tree.queues) {
    if (queue.shadowed)
      refuse_change(queue.path + " is listed twice, so its siblings' shares are unclear",
                    "list it once first", queue.declaration->where());
  }
  return QueueEditor(plan, before, change).run();
}

}  // namespace capsched::edit
