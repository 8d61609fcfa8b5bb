// Changes of guarantees, maximums, user and AM limits, and application counts.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/diff/changes.hpp"
#include "core/text.hpp"
#include "engine/capacity/capacity_limits.hpp"
#include "engine/limits/leaf_user_limit.hpp"

namespace capsched::diff {
namespace {

/// On the made-up cluster, a share that moves by less than this many units has only been rounded anew.
constexpr Amount kShareNoise = 500;
constexpr Amount kMixedNoise = 2;

/// One queue on one label of one side. Where either is missing, every figure is 0.
struct Cell {
  const Side& side;
  std::optional<QueueId> queue;
  std::optional<LabelId> label;

  [[nodiscard]] Figure figure(ChangeKind kind, const std::string& resource) const {
    const std::optional<std::size_t> type = side.tree.settings.types.find(resource);
    if (!queue || !label || !type) return {};
    if (kind == ChangeKind::kGuarantee) return min(*queue, *label, *type);
    if (kind == ChangeKind::kMaximum) return max(*queue, *label, *type);
    if (!side.tree[*queue].is_leaf()) return {};
    if (kind == ChangeKind::kUserLimit) return user_limit(*queue, *label, *type);
    return {(*label == kNoLabel ? max(*queue, *label, *type) : min(*queue, *label, *type)).basis,
            side.figures.at(*queue, *label).am_limit[*type]};
  }

  /// The leaf at or below the queue in which one user can hold most memory; the queue itself if it has none.
  [[nodiscard]] Cell roomiest_leaf() const {
    if (!queue) return *this;
    std::optional<QueueId> best;
    Amount most = -1;
    for (const QueueId child : side.tree[*queue].children) {
      const Cell leaf = Cell{side, child, label}.roomiest_leaf();
      const Amount limit = leaf.figure(ChangeKind::kUserLimit, side.tree.settings.types[kMemory].name).value;
      if (!leaf.is_leaf() || limit <= most) continue;
      best = leaf.queue;
      most = limit;
    }
    return {side, best ? best : queue, label};
  }

  [[nodiscard]] bool is_leaf() const { return queue && side.tree[*queue].is_leaf(); }
  [[nodiscard]] std::string path() const { return queue ? side.tree[*queue].path : ""; }
  [[nodiscard]] bool is_lent() const {
    return side.cluster != nullptr && label && label != kNoLabel &&
           !side.cluster->labels[index_of(*label)].exclusive;
  }

 private:
  [[nodiscard]] Figure min(QueueId id, LabelId on, std::size_t type) const {
    return {side.shares != nullptr ? side.shares->min_basis(id, on, type) : Basis::kAmount,
            side.figures.at(id, on).min[type]};
  }
  [[nodiscard]] Figure max(QueueId id, LabelId on, std::size_t type) const {
    return {side.shares != nullptr ? side.shares->max_basis(id, on, type) : Basis::kAmount,
            side.figures.at(id, on).max[type]};
  }

  /// The highest that a user's limit can be, but no more than the maximums above leave room for. An amount is
  /// in whole minimum allocations, as Hadoop's limit is; a share is of a cluster of any size, so not rounded.
  [[nodiscard]] Figure user_limit(QueueId id, LabelId on, std::size_t type) const {
    const QueueTree& tree = side.tree;
    const LabelTotal& nodes = side.figures.labels[index_of(on)];
    if (!tree[id].can_access(nodes.name)) return {};
    Figure most = max(lowest_maximum(tree, side.figures, id, on, type), on, type);
    if (most.basis == Basis::kAmount)
      most.value = hadoop::round_down(most.value, tree.settings.min_allocation[type]);
    const Partition& own = side.figures.at(id, on);
    if (!factor_caps_users(tree.settings, tree[id], own.min)) return most;
    const UserCeiling ceiling = user_ceiling(tree.settings, tree[id], own.min, own.max, nodes.total);
    const Basis basis = ceiling.base == own.min ? min(id, on, type).basis : Basis::kAmount;
    const Amount limit =
        std::max<Amount>(0, (basis == Basis::kAmount ? ceiling.limit : ceiling.unrounded)[type]);
    return limit < most.value ? Figure{basis, limit} : most;
  }
};

bool differ(const Figure& before, const Figure& after) {
  if (before.value == 0 || after.value == 0) return before.value != after.value;
  if (before.basis != after.basis) return true;
  const Amount noise = after.basis == Basis::kShare   ? kShareNoise
                       : after.basis == Basis::kMixed ? kMixedNoise
                                                      : 0;
  return std::abs(after.value - before.value) > noise;
}

class FigureComparer {
 public:
  FigureComparer(const Side& before, const Side& after)
      : before_(before), after_(after), types_(after.tree.settings.types) {
    const ResourceTypes& earlier = before.tree.settings.types;
    for (std::size_t type = 0; type < earlier.size(); ++type) {
      if (!types_.find(earlier[type].name)) types_.add(earlier[type]);
    }
    for (const Side* side : {&before, &after}) {
      for (std::size_t label = 0; label < side->figures.cluster_labels; ++label) {
        const std::string& name = side->figures.labels[label].name;
        if (side == &before || !before.label(name))
          labels_.push_back({name, before.label(name), after.label(name)});
      }
    }
    for (const std::string& name : types_.names())
      totals_.push_back(std::max({total_of(before, name), total_of(after, name), 1.0}));
  }

  std::vector<Change> run() {
    for (const Queue& queue : before_.tree.queues) {
      if (!queue.shadowed) compare_queue(queue.path);
    }
    for (const Queue& queue : after_.tree.queues) {
      if (!queue.shadowed && !before_.queue(queue.path)) compare_queue(queue.path);
    }
    return std::move(changes_);
  }

 private:
  struct SharedLabel {
    std::string name;
    std::optional<LabelId> before;
    std::optional<LabelId> after;
  };

  static double total_of(const Side& side, const std::string& resource) {
    const std::optional<std::size_t> type = side.tree.settings.types.find(resource);
    return type ? static_cast<double>(cluster_total(side.figures.labels)[*type]) : 0;
  }

  /// Of a queue that goes, only the guarantee is told.
  void compare_queue(const std::string& path) {
    const std::optional<QueueId> was = before_.queue(path);
    const std::optional<QueueId> now = after_.queue(path);
    for (const SharedLabel& label : labels_) {
      const Cell from{before_, was, label.before};
      const Cell to{after_, now, label.after};
      const auto row = [&](ChangeKind kind) {
        return Change{.kind = kind, .queue = path, .label = label.name};
      };
      compare_cells(row(ChangeKind::kGuarantee), from, to);
      if (!now) continue;
      if (now != kRootQueue) compare_cells(row(ChangeKind::kMaximum), from, to);
      if (to.is_leaf()) compare_cells(row(ChangeKind::kAmLimit), from, to);
      if (to.is_leaf() || from.is_leaf()) compare_user_limits(row(ChangeKind::kUserLimit), from, to);
    }
    if (now && after_.tree[*now].is_leaf()) compare_counts(was, *now);
  }

  /// Where a leaf is split, or leaves are merged, the best of the several stands against the one.
  void compare_user_limits(Change change, const Cell& from, const Cell& to) {
    const Cell old_leaf = from.roomiest_leaf();
    const Cell new_leaf = to.roomiest_leaf();
    if (!to.is_leaf() && new_leaf.is_leaf()) change.subject = "at best, in " + new_leaf.path();
    if (!from.is_leaf() && old_leaf.is_leaf()) change.subject = "at best, once in " + old_leaf.path();
    compare_cells(std::move(change), old_leaf, new_leaf);
  }

  void compare_cells(Change change, const Cell& from, const Cell& to) {
    const bool is_limit = change.kind == ChangeKind::kUserLimit || change.kind == ChangeKind::kAmLimit;
    std::vector<std::size_t> moved;
    for (std::size_t type = 0; type < types_.size(); ++type) {
      const std::string& name = types_[type].name;
      const bool counted = after_.tree.settings.calculator.counts(type);
      const Figure before = from.figure(change.kind, name);
      const Figure after = to.figure(change.kind, name);
      if ((is_limit && !counted) || !differ(before, after)) continue;
      const double size =
          (static_cast<double>(after.value) - static_cast<double>(before.value)) / totals_[type];
      if (counted && std::abs(size) > std::abs(change.size)) change.size = size;
      change.movements.push_back({name, before, after, counted});
      moved.push_back(type);
    }
    if (moved.empty()) return;
    const auto words = [&](const Cell& cell, Figure Movement::*side) {
      if (!cell.queue) return std::string(kNoQueue);
      return is_limit && !cell.is_leaf() ? "set by each leaf" : describe(change.movements, moved, side);
    };
    change.before = words(from, &Movement::before);
    change.after = words(to, &Movement::after);
    if (is_limit && !to.is_leaf()) change.movements.clear();  // its leaves are still to be made
    if (to.is_lent() && (change.kind == ChangeKind::kMaximum || change.kind == ChangeKind::kUserLimit))
      change.remark = "borrowing ignores it";
    changes_.push_back(std::move(change));
  }

  /// The same share of every resource is said once.
  [[nodiscard]] std::string describe(const std::vector<Movement>& movements,
                                     const std::vector<std::size_t>& types, Figure Movement::*side) const {
    std::vector<std::string> shares;
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < types.size(); ++index) {
      const Figure& figure = movements[index].*side;
      if (figure.basis == Basis::kAmount) {
        parts.push_back(types_.describe(types[index], figure.value));
        continue;
      }
      shares.push_back(figure.basis == Basis::kShare
                           ? decimal(Shares::percent(static_cast<double>(figure.value)), 3) + "%"
                           : "?");
      parts.push_back(fmt::format("{} of {}", shares.back(), types_.short_name(types[index])));
    }
    const bool alike = !shares.empty() && shares.size() == types.size() &&
                       std::ranges::count(shares, shares.front()) == std::ssize(shares);
    return alike && (types.size() > 1 || types.front() == kMemory)
               ? shares.front()
               : fmt::format("{}", fmt::join(parts, ", "));
  }

  /// Without a cluster, a count that follows from an amount is not known.
  static bool count_is_known(const Side& side, QueueId leaf) {
    return side.shares == nullptr || side.tree[leaf].max_applications >= 0 ||
           side.shares->min_basis(leaf, kNoLabel, kMemory) == Basis::kShare;
  }

  static std::string describe_counts(const Side& side, std::optional<QueueId> queue) {
    if (!queue) return std::string(kNoQueue);
    if (!side.tree[*queue].is_leaf()) return "set by each leaf";
    if (!count_is_known(side, *queue)) return "?";
    const ApplicationCounts& counts = side.figures.max_applications[index_of(*queue)];
    if (counts.per_queue <= 0) return "none";
    return with_commas(counts.per_queue) + (counts.per_user == counts.per_queue
                                                ? ""
                                                : fmt::format(" ({} a user)", with_commas(counts.per_user)));
  }

  void compare_counts(std::optional<QueueId> was, QueueId now) {
    Change change{.kind = ChangeKind::kApplications,
                  .queue = after_.tree[now].path,
                  .before = describe_counts(before_, was),
                  .after = describe_counts(after_, now)};
    if (change.before == change.after) return;
    change.size = static_cast<double>(after_.figures.max_applications[index_of(now)].per_queue) -
                  (was ? before_.figures.max_applications[index_of(*was)].per_queue : 0);
    changes_.push_back(std::move(change));
  }

  const Side& before_;
  const Side& after_;
  ResourceTypes types_;         ///< of either side
  std::vector<double> totals_;  ///< by type: the larger cluster's
  std::vector<SharedLabel> labels_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> figure_changes(const Side& before, const Side& after) {
  return FigureComparer(before, after).run();
}

}  // namespace capsched::diff
