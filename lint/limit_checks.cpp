// Limits that leave a leaf unable to do what its capacity promises.
#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "engine/capacity_checks.hpp"
#include "lint/checks.hpp"

namespace capsched::lint {
namespace {

/// A user who can reach this much of the maximum is as good as unlimited.
constexpr double kNearlyAll = 0.95;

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
                    "raise either, or the queue's maximum-applications");
    }
    // A capacity warning, or the note on the class path, has already said so.
    const bool said = figures_.min[kMemory] == 0 ||
                      (!tree_.settings.legacy_mode && tree_.settings.legacy_mode_on_class_path);
    return closed(Key::kMaxApplications, "is not set, and its share of the scheduler's rounds down to 0",
                  "set it for this queue, or raise the queue's capacity",
                  said ? Severity::kNote : Severity::kWarning);
  }

  void check_partition() {
    if (figures_.max[kMemory] == 0 || !leaf_.can_access(label_.label)) return;
    if (figures_.min[kMemory] > 0 && figures_.min[kMemory] < smallest_[kMemory])
      return report_small_guarantee();
    check_masters();
    check_user_reach();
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

  bool closed(Key key, std::string_view why, std::string_view fix, Severity severity = Severity::kWarning) {
    findings_.add({code::kTakesNoApplications, why, leaf_.path, nullptr, severity}, [&] {
      return Advice{fmt::format("{} can run no applications: its {} {}", leaf_.path, name_of(key), why),
                    std::string(fix), source_of(key)};
    });
    return false;
  }

  void report_small_guarantee() {
    findings_.add({code::kGuaranteeBelowContainer, label_.label, leaf_.path}, [&] {
      return advice(
          fmt::format("{} is guaranteed {}, less than the smallest container of {}", who(),
                      exactly(kMemory, figures_.min[kMemory]), exactly(kMemory, smallest_[kMemory])),
          "raise its capacity or its parent's, or merge it with a sibling",
          tree_.locate(leaf_, name_of(Key::kCapacity), label_.label));
    });
  }

  /// Hadoop starts a queue's first master whatever the limits, and a second only within them.
  void check_masters() {
    if (leaf_.max_parallel_apps == 1 || leaf_.max_applications == 1) return;
    if (figures_.min[kMemory] == 0 && (!label_.label.empty() || leaf_.labels.size() > 1)) return;
    const std::size_t counted = tree_.settings.calculator == Calculator::kMemoryOnly ? 1 : 2;
    for (std::size_t type = 0; type < counted; ++type) {
      const auto step = static_cast<double>(smallest_[type]);
      if (figures_.master_base[type] > 0 && figures_.master_limit[type] <= smallest_[type])
        return report_one_master("", type, static_cast<double>(figures_.master_base[type]));
      const double user_base = static_cast<double>(figures_.min[type]) *
                               (leaf_.user_limit_factor == -1 ? 1.0 : leaf_.user_limit_factor);
      if (user_base > 0 && user_base * label_.master_share <= step)
        return report_one_master(" for each user", type, user_base);
    }
  }

  void report_one_master(std::string_view whom, std::size_t type, double base) {
    findings_.add({code::kOneApplicationAtATime, whom, leaf_.path}, [&] {
      const double needed = std::ceil(200 * static_cast<double>(smallest_[type]) / base) / 100;
      const std::string key = leaf_.key(name_of(Key::kMasterShare), label_.label);
      const bool sized = label_.master_share > 0;
      return advice(
          fmt::format(
              "{} runs one application at a time{}: masters may take {}% of {}, too little for two of {}",
              who(), whom, decimal(100.0 * label_.master_share),
              sized ? tree_.settings.types.describe(type, static_cast<Amount>(base)) : "it",
              tree_.settings.types.describe(type, smallest_[type])),
          !sized ? "raise " + key
          : needed <= 0.5
              ? fmt::format("set {} to at least {}, and more for larger masters", key, decimal(needed))
              : fmt::format("raise its capacity, and {}", key),
          source_of(Key::kMasterShare));
    });
  }

  /// Most files leave the factor alone, so it is a warning only where a maximum was typed and no factor.
  void check_user_reach() {
    if (leaf_.user_limit_factor <= 0 || figures_.min[kMemory] == 0) return;
    const auto min = static_cast<double>(figures_.min[kMemory]);
    const auto max = static_cast<double>(figures_.max[kMemory]);
    if (min * leaf_.user_limit_factor >= max * kNearlyAll) return;
    const Shares* shares = subject_.shares;
    const Basis basis = shares != nullptr ? shares->min_basis(id_, label_id_, kMemory) : Basis::kAmount;
    if (shares != nullptr && (basis == Basis::kMixed || basis != shares->max_basis(id_, label_id_, kMemory)))
      return;
    const bool overlooked = label_.max.source != nullptr && label_.max.typed != 0 &&
                            leaf_.user_limit_factor == 1 && typed(Key::kUserLimitFactor) == nullptr;
    findings_.add(
        {code::kUserBelowMaximum, "", leaf_.path, nullptr, overlooked ? Severity::kWarning : Severity::kNote},
        [&] {
          const auto amount = [&](double figure) {
            return basis == Basis::kShare
                       ? decimal(Shares::percent(figure)) + "%"
                       : tree_.settings.types.describe(kMemory, static_cast<Amount>(figure));
          };
          return advice(
              fmt::format("{} may grow to {}, but one user stops at {} even on an idle cluster, because "
                          "user-limit-factor is {}",
                          who(), amount(max), amount(min * leaf_.user_limit_factor),
                          decimal(leaf_.user_limit_factor)),
              fmt::format("set {} to {}{}", leaf_.key(name_of(Key::kUserLimitFactor)),
                          decimal(std::ceil(10 * max / min - 0.01) / 10),
                          overlooked ? ", or to 1 if that is meant" : ""),
              overlooked ? label_.max.source->where() : source_of(Key::kUserLimitFactor));
        });
  }

  /// The leaf's own key, or else the scheduler's default for it.
  [[nodiscard]] const Property* typed(Key key) const {
    if (const Property* own = leaf_.keys.find(name_of(key))) return own;
    return key == Key::kMaxApplications ? nullptr : scheduler_keys().find(name_of(key));
  }
  [[nodiscard]] KeyNode scheduler_keys() const {
    return tree_.configuration->properties.root().at(kSchedulerPrefix);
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
  [[nodiscard]] std::string exactly(std::size_t type, Amount amount) const {
    return tree_.settings.types.describe_exactly(type, amount);
  }

  const Subject& subject_;
  const QueueTree& tree_;
  QueueId id_;
  LabelId label_id_;
  const Queue& leaf_;
  const LabelSettings& label_;
  const Partition& figures_;
  const Resources& smallest_;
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
