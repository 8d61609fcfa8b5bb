// Changes of guarantees, maximums, user and master limits, and application counts.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "diff/changes.hpp"

namespace capsched::diff {
namespace {

/// On the made-up cluster, a share that moves by less than this many units has only been rounded anew.
constexpr Amount kShareNoise = 500;
constexpr Amount kMixedNoise = 2;

std::optional<QueueId> queue_in(const Side& side, const std::string& path) {
  const auto found = side.tree.by_path.find(path);
  return found != side.tree.by_path.end() ? std::optional(found->second) : std::nullopt;
}

/// Without a cluster every label that a key names counts; with one, only those that it has.
std::optional<LabelId> label_in(const Side& side, const std::string& name) {
  for (std::size_t label = 0; label < side.figures.cluster_labels; ++label) {
    if (side.figures.labels[label].name == name) return id_at<LabelId>(label);
  }
  return std::nullopt;
}

/// One queue on one label of one side. Where either is missing, every figure is 0.
struct Cell {
  const Side& side;
  std::optional<QueueId> queue;
  std::optional<LabelId> label;

  [[nodiscard]] Figure figure(ChangeKind kind, const std::string& resource) const {
    const std::optional<std::size_t> type = side.tree.settings.types.find(resource);
    if (!queue || !label || !type) return {};
    const Partition& partition = side.figures.at(*queue, *label);
    const Shares* shares = side.shares;
    const Figure min{shares != nullptr ? shares->min_basis(*queue, *label, *type) : Basis::kAmount,
                     partition.min[*type]};
    const Figure max{shares != nullptr ? shares->max_basis(*queue, *label, *type) : Basis::kAmount,
                     partition.max[*type]};
    if (kind == ChangeKind::kGuarantee) return min;
    if (kind == ChangeKind::kMaximum) return max;
    if (kind == ChangeKind::kUserLimit) return user_limit(min, max, side.tree[*queue].user_limit_factor);
    return {*label == kNoLabel ? max.basis : min.basis, partition.master_limit[*type]};
  }

  /// The most that one user can hold.
  static Figure user_limit(const Figure& min, const Figure& max, float factor) {
    const double limit = std::max(0.0, static_cast<double>(min.value) * factor);
    if (factor == -1 || !(limit < static_cast<double>(max.value))) return max;
    return {min.basis, static_cast<Amount>(limit)};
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
    for (const ResourceType& type : missing_types()) types_.add(type);
    for (const Side* side : {&before, &after}) {
      for (std::size_t label = 0; label < side->figures.cluster_labels; ++label) {
        const std::string& name = side->figures.labels[label].name;
        if (side == &before || !label_in(before, name))
          labels_.push_back({name, label_in(before, name), label_in(after, name)});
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
      if (!queue.shadowed && !queue_in(before_, queue.path)) compare_queue(queue.path);
    }
    return std::move(changes_);
  }

 private:
  struct SharedLabel {
    std::string name;
    std::optional<LabelId> before;
    std::optional<LabelId> after;
  };

  [[nodiscard]] std::vector<ResourceType> missing_types() const {
    const ResourceTypes& earlier = before_.tree.settings.types;
    std::vector<ResourceType> missing;
    for (std::size_t type = 0; type < earlier.size(); ++type) {
      if (!types_.find(earlier[type].name)) missing.push_back(earlier[type]);
    }
    return missing;
  }

  static double total_of(const Side& side, const std::string& resource) {
    const std::optional<std::size_t> type = side.tree.settings.types.find(resource);
    return type ? static_cast<double>(cluster_total(side.figures.labels)[*type]) : 0;
  }

  /// Of a queue that comes or goes, only the guarantee is told.
  void compare_queue(const std::string& path) {
    const std::optional<QueueId> was = queue_in(before_, path);
    const std::optional<QueueId> now = queue_in(after_, path);
    const bool leaves = was && now && before_.tree[*was].is_leaf() && after_.tree[*now].is_leaf();
    for (const SharedLabel& label : labels_) {
      const Cell from{before_, was, label.before};
      const Cell to{after_, now, label.after};
      const auto compare = [&](ChangeKind kind) {
        compare_cells({.kind = kind, .queue = path, .label = label.name}, from, to);
      };
      compare(ChangeKind::kGuarantee);
      if (was && now && now != kRootQueue) compare(ChangeKind::kMaximum);
      if (!leaves) continue;
      compare(ChangeKind::kUserLimit);
      compare(ChangeKind::kMasterLimit);
    }
    if (leaves) compare_counts(*was, *now);
  }

  void compare_cells(Change change, const Cell& from, const Cell& to) {
    const bool is_limit = change.kind == ChangeKind::kUserLimit || change.kind == ChangeKind::kMasterLimit;
    std::vector<std::size_t> moved;
    for (std::size_t type = 0; type < types_.size(); ++type) {
      const std::string& name = types_[type].name;
      const bool counted = type == kMemory || after_.tree.settings.calculator == Calculator::kDominant;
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
    change.before = from.queue ? describe(change.movements, moved, &Movement::before) : "no queue";
    change.after = to.queue ? describe(change.movements, moved, &Movement::after) : "no queue";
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

  void compare_counts(QueueId was, QueueId now) {
    if (!count_is_known(before_, was) || !count_is_known(after_, now)) return;
    const ApplicationCounts& from = before_.figures.max_applications[index_of(was)];
    const ApplicationCounts& to = after_.figures.max_applications[index_of(now)];
    if (from.per_queue == to.per_queue && from.per_user == to.per_user) return;
    const auto words = [](const ApplicationCounts& counts) {
      if (counts.per_queue <= 0) return std::string("none");
      return with_commas(counts.per_queue) +
             (counts.per_user == counts.per_queue
                  ? ""
                  : fmt::format(" ({} a user)", with_commas(counts.per_user)));
    };
    if (words(from) == words(to)) return;
    changes_.push_back({.kind = ChangeKind::kApplications,
                        .queue = after_.tree[now].path,
                        .before = words(from),
                        .after = words(to),
                        .size = static_cast<double>(to.per_queue) - from.per_queue});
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
