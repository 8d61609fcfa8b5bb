#include <algorithm>

#include "core/hadoop_math.hpp"
#include "engine/capacity/resolvers.hpp"

namespace capsched {
namespace {

/// Nothing is cut down in legacy mode, so the findings here only observe.
class LegacyFamily : Family {
 public:
  using Family::Family;

  void resolve(const Resources& cluster) {
    if (on_33() && parent_settings_ == nullptr) return;
    sum_children();
    const bool empty_root = parent_.is_root() && total_.is_zero();
    downscaled_ = !empty_root && !amount_sum_.is_zero() && calculator_.less(above_.min, amount_sum_, cluster);
    Resources handed_out;
    for (const QueueId id : parent_.children) {
      const LabelSettings* settings = tree_[id].settings_for(name_);
      Partition& partition = resolution_.at(id, label_);
      // 3.3 gives an absolute queue its parent's maximum even on a label that its keys do not name.
      if (settings == nullptr && on_33() && tree_[id].is_absolute(true)) take_amounts({}, cluster, partition);
      if (settings == nullptr) continue;
      settings->min.is_absolute ? take_amounts(*settings, cluster, partition)
                                : take_fractions(*settings, partition);
      handed_out += partition.min;
      for (std::size_t type = 0; type < total_.size(); ++type)
        observe_child(id, *settings, type, handed_out[type]);
    }
    for (std::size_t type = 0; type < total_.size() && parent_settings_ != nullptr; ++type)
      observe_family(type, handed_out[type]);
  }

 private:
  [[nodiscard]] bool on_33() const { return tree_.settings.version == HadoopVersion::k33; }

  void sum_children() {
    for (const QueueId id : parent_.children) {
      if (const LabelSettings* settings = tree_[id].settings_for(name_)) {
        weight_sum_ += std::max(0.0F, settings->min.weight);
        amount_sum_ += settings->min.amounts;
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

  /// When the children ask for too much by the calculator's measure, every resource is scaled to the
  /// parent's, even upward.
  void take_amounts(const LabelSettings& settings, const Resources& cluster, Partition& partition) const {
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

    partition.absolute_capacity = (on_33() ? calculator_.divide(partition.min, above_.min, cluster)
                                           : calculator_.fraction(partition.min, above_.min, cluster)) *
                                  above_.absolute_capacity;
    partition.absolute_max_capacity =
        calculator_.fraction(partition.max, above_.max, cluster) * above_.absolute_max_capacity;
  }

  /// The parent's absolute maximum if it has one. Otherwise its effective one or, in 3.3, its own parent's.
  [[nodiscard]] const Resources& absolute_ceiling() const {
    if (on_33() && parent_.is_root()) return total_;
    if (parent_settings_ != nullptr && !parent_settings_->absolute_max.is_zero())
      return parent_settings_->absolute_max;
    return on_33() ? resolution_.at(parent_.parent, label_).max : above_.max;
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

  void observe_child(QueueId id, const LabelSettings& settings, std::size_t type, Amount handed_out) {
    const Partition& partition = resolution_.at(id, label_);
    const Derivation& why = resolution_.why(id, label_, type) = derive(settings, partition, type);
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

  void observe_family(std::size_t type, Amount handed_out) {
    const auto own = static_cast<double>(above_.min[type]);
    if (downscaled_ && amount_sum_[type] > above_.min[type])
      find(FindingKind::kDownscaled, parent_id_, type, static_cast<double>(amount_sum_[type]), own);
    if (handed_out < above_.min[type])
      find(FindingKind::kUnderutilized, parent_id_, type, static_cast<double>(handed_out), own);
  }

  float weight_sum_ = 0;
  Resources amount_sum_;
  bool downscaled_ = false;
};

}  // namespace

void resolve_legacy_children(const QueueTree& tree, QueueId parent, LabelId label, const Resources& cluster,
                             Resolution& resolution) {
  LegacyFamily(tree, parent, label, resolution).resolve(cluster);
}

}  // namespace capsched
