#include <cmath>
#include <optional>

#include "core/hadoop_math.hpp"
#include "core/units.hpp"
#include "engine/capacity/resolvers.hpp"

namespace capsched {
namespace {

/// What the children ask of one resource.
struct Demand {
  Amount absolute = 0;
  double weights = 0;
  std::optional<float> ratio;  ///< that fits the absolute amounts into the parent
};

bool has_vector(const Siblings& siblings) {
  return siblings.settings != nullptr && !siblings.settings->min.vector.empty();
}

class VectorResolver : FamilyResolver {
 public:
  using FamilyResolver::FamilyResolver;

  void resolve() {
    if (parent_settings_ == nullptr) return;
    for (Siblings& each : children_) {
      if (each.settings == nullptr || !tree_.settings.legacy_mode_on_class_path) continue;
      each.figures.absolute_capacity = each.settings->min.fraction * above_.absolute_capacity;
      each.figures.absolute_max_capacity = each.settings->max.fraction * above_.absolute_max_capacity;
    }
    const bool scales = parent_.kind != QueueKind::kManagedParent &&
                        (parent_.is_root() || !parent_settings_->min.vector.empty());
    std::vector<Demand> demands;
    for (std::size_t type = 0; type < total_.size(); ++type) {
      demands.push_back(sum_demand(type));
      if (scales) fit_amounts(type, demands.back());
      // Once one resource has a ratio, Hadoop's default for the others is 0.
      if (demands.back().ratio) default_ratio_ = 0;
    }
    for (std::size_t type = 0; type < total_.size(); ++type) hand_out(type, demands[type]);
    derive_fractions();
  }

 private:
  [[nodiscard]] Demand sum_demand(std::size_t type) const {
    Demand demand;
    const auto add_whole = [](double sum, double more) { return std::trunc(sum + more); };
    for (const Siblings& each : children_) {
      if (!has_vector(each)) continue;
      const Capacity& asked = each.settings->min.vector[type];
      if (asked.kind == CapacityKind::kAbsolute) {
        demand.absolute = hadoop::to_long(
            repeated_sum(static_cast<double>(demand.absolute), asked.value, each.count, add_whole));
      }
      if (asked.kind == CapacityKind::kWeight)
        demand.weights = repeated_sum(demand.weights, asked.value, each.count);
    }
    return demand;
  }

  void fit_amounts(std::size_t type, Demand& demand) {
    if (demand.absolute == 0) return;
    if (above_.min[type] < demand.absolute) {
      find(FindingKind::kDownscaled, family_.parent, type, static_cast<double>(demand.absolute),
           static_cast<double>(above_.min[type]));
    }
    // Hadoop converts only the denominator to a custom resource's unit.
    const Amount converted =
        type == kMemory
            ? demand.absolute
            : convert_units(demand.absolute, "", tree_.settings.types[type].unit).value_or(kUnlimited);
    if (converted != 0)
      demand.ratio = hadoop::ratio_of(std::min(above_.min[type], demand.absolute), converted);
  }

  void hand_out(std::size_t type, const Demand& demand) {
    const auto own = static_cast<double>(above_.min[type]);
    hadoop::ShareBase base{static_cast<double>(total_[type]), own, static_cast<double>(above_.max[type]),
                           own};
    double left = own;
    for (const CapacityKind kind : {CapacityKind::kAbsolute, CapacityKind::kPercent, CapacityKind::kWeight}) {
      double taken = 0;
      for (std::size_t at = 0; at < children_.size(); ++at) {
        Siblings& each = children_[at];
        if (!has_vector(each) || each.settings->min.vector[type].kind != kind) continue;
        Derivation why;
        compute_minimum(each.settings->min.vector[type], base, demand, why);
        compute_maximum(each.settings->max, type, base, why);
        const double min = settle(each, type, left, why);
        if (family_.record != nullptr) family_.record->why(each.id, family_.label, type) = why;
        const std::size_t alike = count_alike(each.count, min, left);
        if (alike < each.count) split(at, alike);
        taken += min * static_cast<double>(alike);
        left -= min * static_cast<double>(alike);
      }
      base.remaining -= taken;
    }
    if (base.remaining != 0)
      find(FindingKind::kUnderutilized, family_.parent, type, own - base.remaining, own);
  }

  /// How many of `count` equal siblings get the `min` that the first one has got out of `left`.
  static std::size_t count_alike(std::size_t count, double min, double left) {
    if (count == 1 || min == 0 || std::isnan(min) || std::isnan(left)) return count;
    if (min < 1 || left >= kExactBelow<double>) return 1;
    return std::min<std::uint64_t>(count, static_cast<std::uint64_t>(left) / static_cast<std::uint64_t>(min));
  }

  /// Makes the siblings after the first `kept` an entry of their own.
  void split(std::size_t at, std::size_t kept) {
    Siblings rest = children_[at];
    rest.position += kept;
    rest.count -= kept;
    children_[at].count = kept;
    children_.insert(children_.begin() + static_cast<std::ptrdiff_t>(at) + 1, std::move(rest));
  }

  void compute_minimum(const Capacity& asked, const hadoop::ShareBase& base, const Demand& demand,
                       Derivation& why) const {
    why.configured = true;
    why.asked = asked;
    why.base = base.remaining;
    if (asked.kind == CapacityKind::kAbsolute) {
      why.sibling_sum = static_cast<double>(demand.absolute);
      why.downscaled = demand.ratio && why.sibling_sum > base.parent_min;
      why.computed = hadoop::absolute_minimum(base, asked.value, demand.ratio.value_or(default_ratio_));
    } else if (asked.kind == CapacityKind::kPercent) {
      why.computed = hadoop::percent_minimum(base, asked.value);
    } else {
      why.sibling_sum = demand.weights;
      why.computed = hadoop::weight_minimum(base, asked.value, demand.weights);
    }
  }

  /// A maximum that comes to 0 is the parent's.
  static void compute_maximum(const CapacitySetting& setting, std::size_t type, const hadoop::ShareBase& base,
                              Derivation& why) {
    const Capacity asked = setting.vector.empty() ? Capacity{} : setting.vector[type];
    const bool is_percent = asked.kind == CapacityKind::kPercent;
    why.max_asked = asked.typed;
    why.max_computed = is_percent ? hadoop::percent_maximum(base, asked.value) : std::floor(asked.value);
    if (why.max_computed != 0)
      why.maximum = is_percent ? Derivation::Maximum::kPercent : Derivation::Maximum::kAbsolute;
  }

  /// Cuts the computed figures down to what is possible, stores them, and returns the minimum. That is
  /// NaN under a parent that has none of the resource, and then no comparison holds.
  double settle(Siblings& siblings, std::size_t type, double left, Derivation& why) const {
    const QueueId id = siblings.id;
    Partition& partition = siblings.figures;
    const auto parent_max = static_cast<double>(above_.max[type]);
    why.without_memory = type != kMemory && partition.min[kMemory] == 0;
    double min = why.without_memory ? 0 : why.computed;
    if (why.max_computed != 0 && why.max_computed > parent_max)
      find(FindingKind::kMaxExceedsParent, id, type, why.max_computed, parent_max);
    const double max = why.max_computed == 0 ? parent_max : hadoop::min_or_nan(why.max_computed, parent_max);

    why.cut_to_maximum = max < min;
    if (why.cut_to_maximum) {
      find(FindingKind::kExceedsMax, id, type, min, max);
      min = max;
    }
    why.cut_to_remainder = min > left;
    if (why.cut_to_remainder) {
      const bool managed = parent_.kind == QueueKind::kManagedParent;
      if (!managed) find(FindingKind::kOverutilized, id, type, min, left);
      min = managed ? 0 : left;
    }
    if (min == 0) find(FindingKind::kZeroResource, id, type, why.asked.value, why.base);
    store(partition.min, type, min);
    store(partition.max, type, max);
    return min;
  }

  void derive_fractions() {
    for (Siblings& each : children_) {
      if (!has_vector(each) || (tree_.settings.legacy_mode_on_class_path && !each.settings->min.any_absolute))
        continue;
      Partition& partition = each.figures;
      partition.absolute_capacity =
          calculator_.fraction(partition.min, above_.min, total_) * above_.absolute_capacity;
      partition.absolute_max_capacity =
          calculator_.fraction(partition.max, above_.max, total_) * above_.absolute_max_capacity;
    }
  }

  static void store(Resources& resources, std::size_t type, double amount) {
    resources.set(type, type == kVcores ? hadoop::to_int(amount) : hadoop::to_long(amount));
  }

  float default_ratio_ = 1;
};

}  // namespace

void resolve_vector_children(const Family& family, std::vector<Siblings>& children) {
  VectorResolver(family, children).resolve();
}

}  // namespace capsched
