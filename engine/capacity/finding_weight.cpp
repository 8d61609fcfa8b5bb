#include "engine/capacity/finding_weight.hpp"

#include <algorithm>
#include <cmath>

namespace capsched {
namespace {

/// The slack that Hadoop allows in a sum of percentages.
constexpr double kSumTolerance = 0.0005;
/// What the floats behind a large figure can be off by.
constexpr double kFloatError = 1e-6;
constexpr std::string_view kRounding = "only rounding";
constexpr std::string_view kNoNodes = "no usable node adds any";
constexpr std::string_view kFromParent = "follows from its parent's figures";

class Judge {
 public:
  Judge(const QueueTree& tree, const Resolution& resolution, const Finding& finding, ExactGaps& exact_gaps)
      : exact_gaps_(exact_gaps),
        tree_(tree),
        resolution_(resolution),
        finding_(finding),
        queue_(tree[finding.queue]),
        why_(why(finding.queue)) {}

  [[nodiscard]] std::string_view excuse() const {
    if (resolution_.labels[index_of(finding_.label)].total[finding_.resource] == 0) return kNoNodes;
    if (!tree_.settings.calculator.counts(finding_.resource))
      return "the resource calculator counts only memory";
    switch (finding_.kind) {
      case FindingKind::kZeroResource:
        return excuse_zero();
      case FindingKind::kOverutilized:
        if (min_of(queue_.parent) == 0) return kFromParent;
        return within_rounding(queue_.parent) ? kRounding : "";
      case FindingKind::kExceedsMax:
        if (finding_.wanted - finding_.available <= 1 + kFloatError * finding_.available) return kRounding;
        return why_.maximum == Derivation::Maximum::kInherited &&
                       min_of(queue_.parent) >= max_of(queue_.parent)
                   ? kFromParent
                   : "";
      case FindingKind::kMaxExceedsParent:
        return max_of(queue_.parent) == 0 ? kFromParent : "";
      case FindingKind::kUnderutilized:
        return excuse_leftover();
      case FindingKind::kDownscaled:
        if (finding_.available == 0) return "follows from its having none";
        return why_.downscaled && finding_.wanted <= why_.asked.value ? "follows from its own scaling down"
                                                                      : "";
    }
    return "";
  }

 private:
  [[nodiscard]] std::string_view excuse_zero() const {
    if (min_of(queue_.parent) == 0) return kFromParent;
    const bool has_memory = resolution_.at(finding_.queue, finding_.label).min[kMemory] != 0;
    if (finding_.resource != kMemory && !has_memory) return "follows from its having no memory";
    if (why_.cut_to_remainder) return "follows from its siblings leaving none";
    if (why_.asked.value != 0) return "";
    if (finding_.resource > kVcores) return "it asks for none";
    if (queue_.state == QueueState::kStopped) return "it is stopped";
    if (!queue_.can_access(resolution_.labels[index_of(finding_.label)].name))
      return "it may not use this label";
    return !has_memory && resolution_.has_guarantee(finding_.queue) ? "it is guaranteed room on another label"
                                                                    : "";
  }

  [[nodiscard]] std::string_view excuse_leftover() const {
    if (std::isnan(finding_.wanted) || finding_.available == 0) return "follows from its having none";
    if (within_rounding(finding_.queue)) return kRounding;
    if (queue_.creates_queues) return "auto-created queues can take it";
    const bool child_cut = std::ranges::any_of(queue_.children, [&](QueueId child) {
      return why(child).cut_to_maximum || (why(child).without_memory && why(child).asked.value != 0);
    });
    return child_cut ? "follows from a child being cut down" : "";
  }

  /// The children's capacities, taken exactly, fill the parent, and the gap is at most a unit for each.
  [[nodiscard]] bool within_rounding(QueueId parent) const {
    const auto whole = static_cast<double>(min_of(parent));
    const double slack = static_cast<double>(tree_[parent].children.size()) + kSumTolerance * whole;
    if (std::abs(finding_.wanted - finding_.available) > slack) return false;
    const auto [known, is_new] = exact_gaps_.try_emplace({parent, finding_.label, finding_.resource});
    if (is_new) known->second = exact_gap(parent, whole);
    return std::abs(known->second) <= kSumTolerance * whole;
  }

  /// What the children would leave of the parent if nothing were rounded; negative if they ask for more.
  [[nodiscard]] double exact_gap(QueueId parent, double whole) const {
    std::map<CapacityKind, double> asked;
    for (const QueueId child : tree_[parent].children) {
      const Derivation& step = why(child);
      asked[step.asked.kind] +=
          step.downscaled ? step.asked.typed * whole / step.sibling_sum : step.asked.typed;
    }
    const double after_amounts = whole - asked[CapacityKind::kAbsolute];
    const double gap = after_amounts - (tree_.settings.legacy_mode ? whole : after_amounts) *
                                           asked[CapacityKind::kPercent] / 100;
    return asked[CapacityKind::kWeight] > 0 ? std::min(gap, 0.0) : gap;
  }

  [[nodiscard]] const Derivation& why(QueueId queue) const {
    return resolution_.why(queue, finding_.label, finding_.resource);
  }
  [[nodiscard]] Amount min_of(QueueId queue) const {
    return resolution_.at(queue, finding_.label).min[finding_.resource];
  }
  [[nodiscard]] Amount max_of(QueueId queue) const {
    return resolution_.at(queue, finding_.label).max[finding_.resource];
  }

  ExactGaps& exact_gaps_;
  const QueueTree& tree_;
  const Resolution& resolution_;
  const Finding& finding_;
  const Queue& queue_;
  const Derivation& why_;
};

}  // namespace

bool has_own_remedy(std::string_view excuse) {
  return excuse != kRounding && excuse != kNoNodes && !excuse.starts_with("follows from");
}

std::string_view excuse_for(const Finding& finding, const QueueTree& tree, const Resolution& resolution,
                            ExactGaps& known) {
  return Judge(tree, resolution, finding, known).excuse();
}

}  // namespace capsched
