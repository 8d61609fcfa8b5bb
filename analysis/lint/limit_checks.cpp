// Limits that leave a leaf unable to do what its capacity promises.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/lint/checks.hpp"
#include "core/text.hpp"
#include "engine/capacity/capacity_limits.hpp"
#include "engine/limits/am_limit.hpp"
#include "engine/limits/leaf_user_limit.hpp"

namespace capsched::lint {
namespace {

/// A user who can reach this much of the maximum is as good as unlimited.
constexpr double kNearlyAll = 0.95;
constexpr double kMostForAms = 0.5;

bool lends_any(const Cluster* cluster) {
  return cluster != nullptr && std::ranges::any_of(cluster->labels, [](const Label& label) {
           return !label.name.empty() && !label.exclusive;
         });
}

/// One running leaf on one label.
class LeafAudit {
 public:
  LeafAudit(const Subject& subject, QueueId id, LabelId label, const LabelSettings& settings,
            Findings& findings)
      : subject_(subject),
        tree_(subject.tree),
        id_(id),
        label_id_(label),
        leaf_(tree_[id]),
        label_(settings),
        figures_(subject.figures->at(id, label)),
        smallest_(tree_.settings.min_allocation),
        am_limit_(tree_.settings, leaf_, settings.label, figures_.min),
        findings_(findings) {}

  /// Returns whether it takes any.
  bool check_applications() {
    const ApplicationCounts& counts = subject_.figures->max_applications[index_of(id_)];
    if (leaf_.max_applications == 0)
      return closed(Key::kMaxApplications, "is 0", "raise it, or remove the key");
    if (leaf_.max_parallel_apps <= 0)
      return closed(Key::kMaxParallelApps, "lets none of them start", "raise it, or remove the key");
    if (leaf_.user_limit_factor <= 0 && counts.per_user <= 0 && counts.per_queue > 0) {
      return closed(Key::kUserLimitFactor, "leaves each user none",
                    "write a number above 0; from Hadoop 3.4 on, -1 means no limit");
    }
    if (counts.per_user > 0 || (leaf_.max_applications < 0 && !is_share_known())) return true;
    if (counts.per_queue > 0) {
      return closed(Key::kUserLimitPercent, "and user-limit-factor round each user's share of them down to 0",
                    leaf_.user_limit_percent > 0 ? "raise either, or the queue's maximum-applications"
                                                 : "write a number from 1 to 100");
    }
    // A capacity warning, or the note on the class path, has already said so.
    const bool said = figures_.min[kMemory] == 0 ||
                      (!tree_.settings.legacy_mode && tree_.settings.legacy_mode_on_class_path);
    const bool shares_out = tree_.settings.max_applications > 0;
    return closed(Key::kMaxApplications, "is not set, and its share of the scheduler's rounds down to 0",
                  shares_out ? "set it for this queue, or raise the queue's capacity"
                             : fmt::format("set it for this queue, or raise {}.{}", kSchedulerPrefix,
                                           name_of(Key::kSystemMaxApplications)),
                  said ? Severity::kNote : Severity::kWarning);
  }

  void check_partition() {
    if (!leaf_.can_access(label_.label) || !check_room() || figures_.max[kMemory] == 0) return;
    check_omitted_resources();
    if (figures_.min[kMemory] > 0 && figures_.min[kMemory] < smallest_[kMemory])
      return report_small_guarantee();
    check_am_limits();
    check_user_limit();
  }

 private:
  /// Without a cluster, an amount is an unknown share of it; with no usable node, so is any capacity.
  [[nodiscard]] bool is_share_known() const {
    if (subject_.shares == nullptr) return subject_.figures->labels.front().total[kMemory] > 0;
    for (std::size_t label = 0; label < subject_.figures->labels.size(); ++label) {
      if (subject_.shares->min_basis(id_, id_at<LabelId>(label), kMemory) != Basis::kShare) return false;
    }
    return true;
  }

  [[nodiscard]] std::optional<LowMaximums> keys_below(const Resources& needed) const {
    return low_maximums(tree_, *subject_.figures, id_, label_id_, needed);
  }

  /// Whether the leaf's requests come here unless they name a label.
  [[nodiscard]] bool is_home() const { return label_.label == leaf_.default_label.value_or(""); }

  /// Opening a leaf whose maximum holds no container would only let applications in to wait for ever.
  bool closed(Key key, std::string_view why, std::string_view fix, Severity severity = Severity::kWarning) {
    const std::optional<LowMaximums> low = is_home() ? keys_below(smallest_container(tree_)) : std::nullopt;
    const std::string cause = fmt::format("{}{}", why, low ? low->where.key : "");
    findings_.add({code::kTakesNoApplications, cause, leaf_.path, nullptr, severity}, [&] {
      return Advice{fmt::format("{} can run no applications: its {} {}{}", leaf_.path, name_of(key), why,
                                low ? "; and " + low->cause : ""),
                    fmt::format("{}{}", fix, low ? "; and " + low->remedy : ""), source_of(key)};
    });
    return false;
  }

  /// Returns whether the maximum holds a container, as far as keys decide that.
  bool check_room() {
    const std::optional<LowMaximums> low = keys_below(smallest_container(tree_));
    if (!low) return true;
    if (!is_home() && figures_.min[kMemory] == 0) return false;  // that is how a label is barred
    const bool runs_elsewhere = figures_.min[kMemory] == 0 && subject_.figures->has_guarantee(id_);
    findings_.add({code::kMaximumBelowContainer, low->where.key, leaf_.path, nullptr,
                   runs_elsewhere ? Severity::kNote : Severity::kWarning},
                  [&] {
                    return advice(fmt::format("{} accepts applications, but its maximum has no room for the "
                                              "smallest container: {}",
                                              who(), low->cause),
                                  low->remedy + (is_home() ? ". To close it, set its state to STOPPED" : ""),
                                  low->where);
                  });
    return false;
  }

  /// It is plainly meant where the resource is guaranteed to others, or the leaf refuses requests for it.
  void check_omitted_resources() {
    for (std::size_t type = kVcores + 1; type < tree_.settings.types.size(); ++type) {
      Resources one;
      one.set(type, 1);
      const std::optional<LowMaximums> low = keys_below(one);
      if (!low || !low->omits || leaf_.max_allocation[type] == 0) continue;
      const bool meant = std::ranges::any_of(tree_[kRootQueue].children, [&](QueueId queue) {
        return subject_.figures->at(queue, label_id_).min[type] > 0;
      });
      const std::string& name = tree_.settings.types[type].name;
      findings_.add({code::kMaximumBelowContainer, low->where.key + name, leaf_.path, nullptr,
                     meant ? Severity::kNote : Severity::kWarning},
                    [&] {
                      return advice(
                          fmt::format("requests for {} in {} wait for ever: {}", name, who(), low->cause),
                          fmt::format("{}; write {}=0 there if that is meant", low->remedy, name),
                          low->where);
                    });
    }
  }

  void report_small_guarantee() {
    findings_.add({code::kGuaranteeBelowContainer, label_.label, leaf_.path}, [&] {
      const ResourceTypes& types = tree_.settings.types;
      const Queue* highest = &leaf_;
      while (!highest->is_root() &&
             subject_.figures->at(highest->parent, label_id_).min[kMemory] < smallest_[kMemory])
        highest = &tree_[highest->parent];
      return advice(fmt::format("{} is guaranteed {}, less than the smallest container of {}", who(),
                                types.describe_exactly(kMemory, figures_.min[kMemory]),
                                types.describe_exactly(kMemory, smallest_[kMemory])),
                    highest == &leaf_ ? "raise its capacity or its parent's, or merge it with a sibling"
                    : highest->is_root()
                        ? fmt::format("add nodes, or lower {}", name_of(Key::kMinAllocationMb))
                        : fmt::format("raise {}: that queue has too little itself",
                                      highest->key(name_of(Key::kCapacity), label_.label)),
                    tree_.locate(leaf_, name_of(Key::kCapacity), label_.label))
          .with_figures();
    });
  }

  /// Hadoop starts a queue's first AM whatever the limits, and a second only within them.
  void check_am_limits() {
    if (leaf_.max_parallel_apps == 1 || leaf_.max_applications == 1) return;
    if (figures_.min[kMemory] == 0 && (!label_.label.empty() || leaf_.labels.size() > 1)) return;
    const Resources of_user =
        am_limit_.of_user(1, 1, figures_.am_limit, cluster_total(subject_.figures->labels));
    for (const std::size_t type : {kMemory, kVcores}) {
      if (!tree_.settings.calculator.counts(type)) continue;
      if (figures_.am_base[type] > 0 && figures_.am_limit[type] <= smallest_[type])
        return report_one_am("", type, static_cast<double>(figures_.am_base[type]));
      const double user_base = static_cast<double>(figures_.min[type]) * am_limit_.user_factor();
      if (user_base > 0 && of_user[type] <= smallest_[type])
        return report_one_am(" for each user", type, user_base);
    }
  }

  void report_one_am(std::string_view whom, std::size_t type, double base) {
    const std::string cause = fmt::format("{} {} {}", whom, type, label_.am_share);
    findings_.add(
        {code::kOneApplicationAtATime, cause, leaf_.path, nullptr, Severity::kWarning, label_.label}, [&] {
          return advice(fmt::format("{} runs one application at a time{}: AMs may take {}% of {}, too little "
                                    "for two of {}",
                                    who(), whom, decimal(100.0 * label_.am_share),
                                    label_.am_share > 0
                                        ? tree_.settings.types.describe(type, static_cast<Amount>(base))
                                        : "it",
                                    tree_.settings.types.describe(type, smallest_[type])),
                        room_for_two_ams(), source_of(Key::kAmShare))
              .with_figures();
        });
  }

  /// The share of `base` that two of the smallest containers take, in the resource where that is most.
  [[nodiscard]] double share_of_two(const Resources& base) const {
    return 2 *
           tree_.settings.calculator.dominant_share(Resources{smallest_[kMemory], smallest_[kVcores]}, base);
  }

  /// Both the queue's limit and a user's must hold two. AMs should leave half the queue to their tasks, so
  /// past that share something else has to grow.
  [[nodiscard]] std::string room_for_two_ams() const {
    const auto hundredths = [](double number) { return std::ceil(100 * number) / 100; };
    const std::string key = leaf_.key(name_of(Key::kAmShare), label_.label);
    const double for_queue = share_of_two(figures_.am_base);
    if (for_queue > kMostForAms) return grow_for_ams(key);
    if (subject_.shares != nullptr && label_.am_share <= 0) return "raise " + key;
    const double for_user = share_of_two(figures_.min) / am_limit_.user_factor();
    const bool by_share = for_user <= kMostForAms;
    const double share = hundredths(std::max(for_queue, by_share ? for_user : 0));
    std::vector<std::string> steps;
    if (share > label_.am_share) steps.push_back(fmt::format("set {} to at least {}", key, decimal(share)));
    if (!by_share) {
      const double factor = share_of_two(figures_.min) / std::max<double>(share, label_.am_share);
      steps.push_back(fmt::format("set {} to at least {}", leaf_.key(name_of(Key::kUserLimitFactor)),
                                  decimal(hundredths(factor))));
    }
    return list_of(steps) + ", and more for larger AMs";
  }

  /// Without a label the limit follows the maximum, and with one the guarantee.
  [[nodiscard]] std::string grow_for_ams(const std::string& key) const {
    Resources four;
    for (const std::size_t type : {kMemory, kVcores}) four.set(type, 4 * smallest_container(tree_)[type]);
    const LabelTotal& nodes = subject_.figures->labels[index_of(label_id_)];
    if (!tree_.settings.calculator.fits_in(four, nodes.total)) return "add nodes, and raise " + key;
    const std::optional<LowMaximums> low = keys_below(four);
    return fmt::format("{}raise its capacity and {}", low ? low->remedy + "; then " : "", key);
  }

  /// Most files leave the factor alone, so it is a warning only where a maximum was typed and no factor.
  void check_user_limit() {
    if (leaf_.user_limit_factor <= 0 || figures_.min[kMemory] == 0) return;
    const QueueId tightest = lowest_maximum(tree_, *subject_.figures, id_, label_id_, kMemory);
    const Shares* shares = subject_.shares;
    const Basis basis = shares != nullptr ? shares->min_basis(id_, label_id_, kMemory) : Basis::kAmount;
    if (shares != nullptr &&
        (basis == Basis::kMixed || basis != shares->max_basis(tightest, label_id_, kMemory)))
      return;
    const UserCeiling ceiling = user_ceiling(tree_.settings, leaf_, figures_.min, figures_.max,
                                             subject_.figures->labels[index_of(label_id_)].total);
    const auto min = static_cast<double>(ceiling.base[kMemory]);
    const auto max = static_cast<double>(subject_.figures->at(tightest, label_id_).max[kMemory]);
    const auto limit =
        static_cast<double>((basis == Basis::kAmount ? ceiling.limit : ceiling.unrounded)[kMemory]);
    if (limit >= max * kNearlyAll) return;
    const bool overlooked = label_.max.source != nullptr && label_.max.typed != 0 &&
                            leaf_.user_limit_factor == 1 && typed(Key::kUserLimitFactor) == nullptr;
    findings_.add(
        {code::kUserBelowMaximum, decimal(leaf_.user_limit_factor), leaf_.path, nullptr,
         overlooked ? Severity::kWarning : Severity::kNote, label_.label},
        [&] {
          const auto amount = [&](double figure) {
            return basis == Basis::kShare
                       ? decimal(Shares::percent(figure)) + "%"
                       : tree_.settings.types.describe(kMemory, static_cast<Amount>(figure));
          };
          return advice(fmt::format(
                            "{} may grow to {}, but one user stops at {} even on an idle cluster, because "
                            "user-limit-factor is {}{}",
                            who(), amount(max), amount(limit), decimal(leaf_.user_limit_factor),
                            lends_any(subject_.cluster)
                                ? "; what is borrowed from a non-exclusive label comes on top"
                                : ""),
                        fmt::format("set {} to {}{}", leaf_.key(name_of(Key::kUserLimitFactor)),
                                    decimal(std::ceil(10 * max / min - 0.01) / 10),
                                    overlooked ? ", or to 1 if that is meant" : ""),
                        overlooked ? label_.max.source->where() : source_of(Key::kUserLimitFactor))
              .with_figures();
        });
  }

  /// The leaf's own key, or else the scheduler's default for it.
  [[nodiscard]] const Property* typed(Key key) const {
    if (const Property* own = leaf_.typed(key)) return own;
    return key == Key::kMaxApplications ? nullptr : tree_.scheduler_keys().find(name_of(key));
  }

  [[nodiscard]] SourceLocation source_of(Key key) const {
    const Property* property =
        label_.label.empty()
            ? nullptr
            : leaf_.keys.at(name_of(Key::kAccessibleLabels)).at(label_.label).find(name_of(key));
    if (property == nullptr) property = typed(key);
    return property != nullptr ? property->where() : tree_.locate(leaf_, name_of(key));
  }

  [[nodiscard]] Advice advice(std::string message, std::string fix, SourceLocation where) const {
    return {std::move(message), std::move(fix), std::move(where), label_.label};
  }
  [[nodiscard]] std::string who() const { return leaf_.path + on_label(label_.label); }

  const Subject& subject_;
  const QueueTree& tree_;
  QueueId id_;
  LabelId label_id_;
  const Queue& leaf_;
  const LabelSettings& label_;
  const Partition& figures_;
  const Resources& smallest_;
  AmLimit am_limit_;
  Findings& findings_;
};

}  // namespace

void check_limits(const Subject& subject, Findings& findings) {
  const LabelTotals& labels = subject.figures->labels;
  for (std::size_t index = 0; index < subject.tree.queues.size(); ++index) {
    const auto id = id_at<QueueId>(index);
    const Queue& leaf = subject.tree[id];
    if (!leaf.is_leaf() || leaf.shadowed || leaf.state == QueueState::kStopped) continue;
    if (!LeafAudit(subject, id, kNoLabel, leaf.labels.front(), findings).check_applications()) continue;
    for (std::size_t label = 0; label < labels.size(); ++label) {
      if (const LabelSettings* settings = leaf.settings_for(labels[label].name))
        LeafAudit(subject, id, id_at<LabelId>(label), *settings, findings).check_partition();
    }
  }
}

}  // namespace capsched::lint
