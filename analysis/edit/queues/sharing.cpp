#include "analysis/edit/queues/sharing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/edit/apportion.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

constexpr double kSlack = 1e-7;
constexpr int kPercentDecimals = 2;
constexpr int kWeightDecimals = 4;

/// Siblings' vectors, changed one resource at a time.
class Pool {
 public:
  Pool(const SiblingShares& family, const QueueList& members) : family_(family), members_(members) {
    for (const Queue* queue : members) vectors_.push_back(family.capacities.of(*queue, family.label));
  }

  /// Those without a capacity on the label get one of 0 of that kind, if they may use the label.
  void admit(CapacityKind kind) {
    for (std::size_t at = 0; at < members_.size(); ++at) {
      if (vectors_[at].empty() && members_[at]->can_access(family_.label))
        vectors_[at] = family_.capacities.uniform(kind, 0);
    }
  }

  /// Changes the total of those of that kind, and keeps their proportions. Returns false if that cannot be.
  bool change(std::size_t type, CapacityKind kind, double by) {
    std::vector<double*> entries;
    std::vector<double> values;
    double total = by;
    int decimals = kind == CapacityKind::kAbsolute  ? 0
                   : kind == CapacityKind::kPercent ? kPercentDecimals
                                                    : kWeightDecimals;
    for (CapacityVector& vector : vectors_) {
      if (vector.empty() || vector[type].kind != kind) continue;
      entries.push_back(&vector[type].value);
      total += values.emplace_back(vector[type].value);
      if (kind != CapacityKind::kAbsolute) decimals = std::max(decimals, decimals_in(values.back()));
    }
    if (entries.empty() || total < -kSlack) return false;
    values = apportion(values, std::max(total, 0.0), decimals);
    for (std::size_t at = 0; at < entries.size(); ++at) *entries[at] = values[at];
    return true;
  }

  void commit() const {
    for (std::size_t at = 0; at < members_.size(); ++at) {
      if (!vectors_[at].empty()) family_.capacities.resize(*members_[at], family_.label, vectors_[at]);
    }
  }

 private:
  const SiblingShares& family_;
  const QueueList& members_;
  std::vector<CapacityVector> vectors_;
};

std::string describe(const SiblingShares& family, std::size_t type, CapacityEntry entry) {
  if (entry.kind == CapacityKind::kAbsolute)
    return family.capacities.tree().settings.types.describe_exactly(type, static_cast<Amount>(entry.value));
  return decimal(entry.value, kMostDecimals) + (entry.kind == CapacityKind::kPercent ? "%" : "w");
}

std::string who_shares(const SiblingShares& family) {
  std::vector<std::string> paths;
  for (const Queue* queue : family.named) paths.push_back(queue->path);
  return (paths.empty() ? "the other children of " + family.parent.path : list_of(paths)) +
         on_label(family.label);
}

/// Where the cluster is not known, the root is taken to have just what its children ask for.
double spare_in(const SiblingShares& family, std::size_t type, CapacityKind kind) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  const double sum = family.capacities.sum_of(family.all, family.label, type, kind);
  if (kind == CapacityKind::kWeight) return kEndless;
  if (kind == CapacityKind::kPercent) return std::max(100 - sum, 0.0);
  const std::optional<double> room = family.capacities.room_under(family.parent, family.label, type);
  return room ? std::max(*room - sum, 0.0) : sum == 0 ? kEndless : 0;
}

CapacityVector in_siblings_kind(const SiblingShares& family, CapacityVector wanted) {
  const Capacities& capacities = family.capacities;
  std::optional<CapacityKind> kind = capacities.common_kind(family.all, family.label);
  if (!kind && capacities.tree().settings.legacy_mode) kind = capacities.common_kind(family.all, "");
  if (kind_of(wanted) != CapacityKind::kPercent || !kind || kind == CapacityKind::kPercent) return wanted;
  for (std::size_t type = 0; type < wanted.size(); ++type) {
    const double share = wanted[type].value / 100;
    const double sum = capacities.sum_of(family.all, family.label, type, *kind);
    if (kind == CapacityKind::kAbsolute) {
      // Amounts that come to more than the parent has are all scaled down alike.
      const double whole =
          std::max(sum, capacities.room_under(family.parent, family.label, type).value_or(0));
      wanted[type] = {*kind, std::floor(share * whole + kSlack)};
    } else if (share > 0 && (sum == 0) != (share == 1) && (sum == 0 || family.named.empty())) {
      refuse_change(fmt::format("no weight comes to {}% beside {}, whose weights total {}",
                                decimal(share * 100), who_shares(family), decimal(sum)),
                    "give a weight, such as 2w");
    } else {
      wanted[type] = {*kind, sum == 0               ? share
                             : family.named.empty() ? sum * share / (1 - share)
                                                    : sum * share};
    }
  }
  return wanted;
}

}  // namespace

CapacityVector SiblingShares::take(CapacityVector wanted) const {
  wanted = in_siblings_kind(*this, std::move(wanted));
  const QueueList& donors = named.empty() ? all : named;
  Pool pool(*this, donors);
  for (std::size_t type = 0; type < wanted.size(); ++type) {
    const auto [kind, value] = wanted[type];
    const double owed = value - (named.empty() ? spare_in(*this, type, kind) : 0);
    if (owed <= kSlack || pool.change(type, kind, -owed)) continue;
    refuse_change(fmt::format("{} cannot give {}: together they have {}", who_shares(*this),
                              describe(*this, type, {kind, owed}),
                              describe(*this, type, {kind, capacities.sum_of(donors, label, type, kind)})),
                  "ask for less or for the siblings' kind of capacity, or name others with --from");
  }
  pool.commit();
  return wanted;
}

void SiblingShares::give(const CapacityVector& freed) const {
  const QueueList& heirs = named.empty() ? all : named;
  Pool pool(*this, heirs);
  for (std::size_t type = 0; type < freed.size() && !all.empty(); ++type) {
    const auto [kind, value] = freed[type];
    const bool is_taken_up =
        kind == CapacityKind::kAbsolute || capacities.sum_of(all, label, type, CapacityKind::kWeight) > 0;
    if (value == 0 || (named.empty() && is_taken_up)) continue;
    if (capacities.sum_of(heirs, label, type, kind) == 0) pool.admit(kind);
    if (pool.change(type, kind, value) || named.empty()) continue;
    refuse_change(
        fmt::format("{} cannot take {}: they have another kind of capacity, or may not use the label",
                    who_shares(*this), describe(*this, type, freed[type])),
        "name others with --to");
  }
  pool.commit();
}

}  // namespace capsched::edit
