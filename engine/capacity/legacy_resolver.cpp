#include <algorithm>

#include "core/hadoop_math.hpp"
#include "engine/capacity/resolvers.hpp"

namespace capsched {
namespace {

/// Nothing is cut down in legacy mode, so the findings here only observe.
class LegacyResolver : FamilyResolver {
 public:
  using FamilyResolver::FamilyResolver;

  void resolve() {
    if (has(Trait::kRootHasEveryLabel) || parent_settings_ != nullptr) share_out();
    if (!has(Trait::kRootKnownByName)) return;
    for (Siblings& each : children_) {
      if (each.settings != nullptr && tree_[each.id].name == "root" && !tree_[each.id].is_leaf())
        each.figures.min = each.figures.max = total_;
    }
  }

 private:
  void share_out() {
    sum_children();
    const bool empty_root = parent_.is_root() && total_.is_zero();
    downscaled_ =
        !empty_root && !amount_sum_.is_zero() && calculator_.less(above_.min, amount_sum_, family_.cluster);
    for (Siblings& each : children_) {
      // Such a release gives an absolute queue its maximum even on a label that its keys do not name.
      if (each.settings == nullptr && has(Trait::kGrandparentMaximum) && tree_[each.id].is_absolute(true))
        take_amounts({}, each.figures);
      if (each.settings == nullptr) continue;
      if (each.settings->min.is_absolute) {
        take_amounts(*each.settings, each.figures);
      } else if (reads_only_amounts() && tree_[each.id].created_from) {
        take_template_maximum(*each.settings, each.figures);
      } else {
        take_fractions(*each.settings, each.figures);
      }
    }
    if (family_.record != nullptr) observe();
  }

  [[nodiscard]] bool has(Trait trait) const { return tree_.settings.has(trait); }

  /// Whether Hadoop ignores the percentages in the parent's leaf template.
  [[nodiscard]] bool reads_only_amounts() const {
    return parent_.kind == QueueKind::kManagedParent && parent_.is_absolute(true) &&
           has(Trait::kAbsoluteTemplates);
  }

  void sum_children() {
    for (const Siblings& each : children_) {
      if (each.settings == nullptr) continue;
      weight_sum_ = repeated_sum(weight_sum_, std::max(0.0F, each.settings->min.weight), each.count);
      if (each.settings->min.amounts.is_zero()) continue;
      // By doubling, since a sum of Resources cannot overflow.
      Resources part = each.settings->min.amounts;
      for (std::size_t times = each.count; times > 0; times /= 2, part += part) {
        if (times % 2 == 1) amount_sum_ += part;
      }
    }
  }

  void take_fractions(const LabelSettings& settings, Partition& partition) const {
    const float fraction = std::max(settings.min.fraction,
                                    weighed_share(settings, parent_settings_ == nullptr ? 0 : weight_sum_));
    partition.absolute_capacity = fraction > 0 ? fraction * above_.absolute_capacity : settings.kept_capacity;
    if (settings.max.fraction > 0)
      partition.absolute_max_capacity = settings.max.fraction * above_.absolute_max_capacity;
    partition.min = hadoop::scale(total_, partition.absolute_capacity);
    partition.max = hadoop::scale(total_, partition.absolute_max_capacity);
  }

  /// Such a leaf has no guarantee. Its maximum is a share of the parent's absolute one, and 0 without that.
  void take_template_maximum(const LabelSettings& settings, Partition& partition) const {
    if (parent_settings_ == nullptr || parent_settings_->absolute_max.is_zero()) return;
    const Resources& ceiling = parent_settings_->absolute_max;
    const Resources& own = settings.max.amounts;
    const float share =
        calculator_.fraction(own.is_zero() ? ceiling : calculator_.lesser(own, ceiling, family_.cluster),
                             ceiling, family_.cluster);
    if (share > 0) partition.absolute_max_capacity = share * above_.absolute_max_capacity;
    partition.max = hadoop::scale(total_, partition.absolute_max_capacity);
  }

  /// When the children ask for too much by the calculator's measure, every resource is scaled to the
  /// parent's, even upward.
  void take_amounts(const LabelSettings& settings, Partition& partition) const {
    const Resources& cluster = family_.cluster;
    for (std::size_t type = 0; type < total_.size(); ++type) {
      const Amount amount = settings.min.amounts[type];
      const bool scaled = downscaled_ && amount_sum_[type] != 0;
      partition.min.set(
          type,
          scaled ? hadoop::shrink(amount, hadoop::ratio_of(above_.min[type], amount_sum_[type])) : amount);
    }
    const Resources& ceiling = absolute_ceiling();
    partition.max = settings.absolute_max.is_zero()
                        ? ceiling
                        : calculator_.lesser(settings.absolute_max, ceiling, total_);

    const float share = has(Trait::kApplicationsByLargestLabel)
                            ? calculator_.fraction(partition.min, above_.min, cluster)
                            : calculator_.divide(partition.min, above_.min, cluster);
    partition.absolute_capacity = has(Trait::kAbsoluteShareDivided) ? share / above_.absolute_capacity
                                                                    : share * above_.absolute_capacity;
    partition.absolute_max_capacity =
        calculator_.fraction(partition.max, above_.max, cluster) * above_.absolute_max_capacity;
  }

  /// The parent's absolute maximum if it has one. Otherwise its effective one or, in older releases, its own
  /// parent's.
  [[nodiscard]] const Resources& absolute_ceiling() const {
    if (has(Trait::kGrandparentMaximum) && parent_.is_root()) return total_;
    if (parent_settings_ != nullptr && !parent_settings_->absolute_max.is_zero())
      return parent_settings_->absolute_max;
    return has(Trait::kGrandparentMaximum) ? family_.one_higher.max : above_.max;
  }

  [[nodiscard]] Derivation derive(const LabelSettings& settings, const Partition& partition,
                                  std::size_t type) const {
    Derivation why{.configured = true,
                   .base = static_cast<double>(above_.min[type]),
                   .computed = static_cast<double>(partition.min[type]),
                   .max_computed = static_cast<double>(partition.max[type])};
    if (settings.min.is_absolute) {
      const auto amount = static_cast<double>(settings.min.amounts[type]);
      why.asked = {CapacityKind::kAbsolute, amount, amount};
      why.sibling_sum = static_cast<double>(amount_sum_[type]);
      why.downscaled = downscaled_ && amount_sum_[type] != 0;
      if (settings.max.amounts.is_zero()) return why;
      why.maximum = Derivation::Maximum::kAbsolute;
      why.max_asked = why.max_computed = static_cast<double>(settings.max.amounts[type]);
      return why;
    }
    const bool is_weight = settings.min.weight >= 0;
    why.asked = {is_weight ? CapacityKind::kWeight : CapacityKind::kPercent,
                 is_weight ? settings.min.weight : settings.min.fraction * 100.0, settings.min.typed};
    why.sibling_sum = is_weight ? weight_sum_ : 0;
    if (settings.max.fraction != 1) {
      why.maximum = Derivation::Maximum::kPercent;
      why.max_asked = settings.max.typed;
    }
    return why;
  }

  void observe() const {
    Resources handed_out;
    for (const Siblings& child : children_) {
      if (child.settings == nullptr) continue;
      handed_out += child.figures.min;
      for (std::size_t type = 0; type < total_.size(); ++type) observe_child(child, type, handed_out[type]);
    }
    for (std::size_t type = 0; type < total_.size() && parent_settings_ != nullptr; ++type)
      observe_family(type, handed_out[type]);
  }

  void observe_child(const Siblings& child, std::size_t type, Amount handed_out) const {
    const QueueId id = child.id;
    const Partition& partition = child.figures;
    const Derivation& why = family_.record->why(id, family_.label, type) =
        derive(*child.settings, partition, type);
    const auto min = static_cast<double>(partition.min[type]);
    const auto parent_max = static_cast<double>(above_.max[type]);
    if (why.maximum != Derivation::Maximum::kInherited && why.max_computed > parent_max)
      find(FindingKind::kMaxExceedsParent, id, type, why.max_computed, parent_max);
    if (partition.min[type] > partition.max[type])
      find(FindingKind::kExceedsMax, id, type, min, static_cast<double>(partition.max[type]));
    if (min > 0 && handed_out > above_.min[type]) {
      find(FindingKind::kOverutilized, id, type, min,
           std::max(0.0, min - static_cast<double>(handed_out) + why.base));
    }
    if (min == 0) find(FindingKind::kZeroResource, id, type, why.asked.value, why.base);
  }

  void observe_family(std::size_t type, Amount handed_out) const {
    const auto own = static_cast<double>(above_.min[type]);
    if (downscaled_ && amount_sum_[type] > above_.min[type])
      find(FindingKind::kDownscaled, family_.parent, type, static_cast<double>(amount_sum_[type]), own);
    if (handed_out < above_.min[type])
      find(FindingKind::kUnderutilized, family_.parent, type, static_cast<double>(handed_out), own);
  }

  float weight_sum_ = 0;
  Resources amount_sum_;
  bool downscaled_ = false;
};

}  // namespace

void resolve_legacy_children(const Family& family, std::vector<Siblings>& children) {
  LegacyResolver(family, children).resolve();
}

}  // namespace capsched
