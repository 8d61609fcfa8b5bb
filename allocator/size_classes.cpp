#include "allocator/size_classes.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace capsched::alloc {

SizeClasses::Membership SizeClasses::join(const Amounts& size) {
  const std::size_t at = class_for(size);
  const bool added = at == classes_.size();
  if (added) classes_.push_back({size});
  Class& chosen = classes_[at];
  bool changed = added;
  for (std::size_t type = 0; type < steps_.size(); ++type) {
    const Amount floor = chosen.members == 0 ? size[type] : std::min(size[type], chosen.floor[type]);
    changed |= floor != chosen.floor[type];
    chosen.floor[type] = floor;
  }
  ++chosen.members;
  if (changed) build_steps();
  return {SizeMask{1} << at, changed};
}

void SizeClasses::leave(SizeMask bit) { --classes_[std::countr_zero(bit)].members; }

SizeMask SizeClasses::fitting(const Amounts& limit, const Amounts& used) const {
  if (all_ == 0) return 0;
  SizeMask mask = all_;
  for (std::size_t type = 0; type < steps_.size(); ++type) {
    const std::vector<Step>& steps = steps_[type];
    const Amount room = limit[type] - used[type];
    if (room >= steps.back().amount) continue;
    if (room < steps.front().amount) return 0;
    const auto too_large = [](Amount amount, const Step& step) { return amount < step.amount; };
    mask &= std::upper_bound(steps.begin(), steps.end(), room, too_large)[-1].mask;
  }
  return mask;
}

// The class of that very size, else a new or an unused one, else the nearest.
std::size_t SizeClasses::class_for(const Amounts& size) const {
  std::size_t nearest = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t at = 0; at < classes_.size(); ++at) {
    const double apart = distance(classes_[at].floor, size);
    if (apart == 0) return at;
    if (apart < least) {
      least = apart;
      nearest = at;
    }
  }
  if (classes_.size() < std::numeric_limits<SizeMask>::digits) return classes_.size();
  const auto unused =
      std::find_if(classes_.begin(), classes_.end(), [](const Class& c) { return c.members == 0; });
  return unused == classes_.end() ? nearest : unused - classes_.begin();
}

// A floor that would have to be lowered is further away than any that would not.
double SizeClasses::distance(const Amounts& floor, const Amounts& size) const {
  double sum = 0;
  for (std::size_t type = 0; type < steps_.size(); ++type) {
    const auto [low, high] = std::minmax({floor[type], size[type]});
    if (low != high) sum += static_cast<double>(high - low) / static_cast<double>(high);
    if (floor[type] > size[type]) sum += static_cast<double>(steps_.size());
  }
  return sum;
}

void SizeClasses::build_steps() {
  for (std::size_t type = 0; type < steps_.size(); ++type) {
    std::vector<Step> each;
    for (std::size_t at = 0; at < classes_.size(); ++at)
      each.push_back({classes_[at].floor[type], SizeMask{1} << at});
    std::sort(each.begin(), each.end(), [](const Step& a, const Step& b) { return a.amount < b.amount; });
    std::vector<Step>& steps = steps_[type];
    steps.clear();
    all_ = 0;
    for (const Step& step : each) {
      all_ |= step.mask;
      if (!steps.empty() && steps.back().amount == step.amount) steps.pop_back();
      steps.push_back({step.amount, all_});
    }
  }
}

}  // namespace capsched::alloc
