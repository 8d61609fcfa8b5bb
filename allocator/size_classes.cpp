#include "allocator/size_classes.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <utility>

namespace capsched::alloc {
namespace {

bool is_within(const std::vector<Amount>& inner, const std::vector<Amount>& outer) {
  return std::equal(inner.begin(), inner.end(), outer.begin(), std::less_equal{});
}

double size_distance(const std::vector<Amount>& a, const std::vector<Amount>& b) {
  double sum = 0;
  for (std::size_t type = 0; type < a.size(); ++type) {
    const auto [low, high] = std::minmax(a[type], b[type]);
    if (low != high) sum += static_cast<double>(high - low) / static_cast<double>(high);
  }
  return sum;
}

// Returns whether the size is one of the smallest.
bool offer_as_smallest(std::vector<std::vector<Amount>>& smallest, const std::vector<Amount>& size) {
  if (std::any_of(smallest.begin(), smallest.end(),
                  [&](const auto& other) { return is_within(other, size); }))
    return false;
  std::erase_if(smallest, [&](const auto& other) { return is_within(size, other); });
  smallest.push_back(size);
  return true;
}

}  // namespace

SizeMask SizeClasses::join(const Amounts& size) {
  const Size key = size.first(known_types());
  auto member = members_.find(key);
  if (member == members_.end()) {
    const std::size_t at = class_for(key);
    member = members_.emplace(key, Member{at}).first;
    if (!classes_[at].sizes.empty()) shared_ |= SizeMask{1} << at;
    classes_[at].sizes.push_back(key);
    if (offer_as_smallest(classes_[at].smallest, key)) build_steps();
  }
  ++member->second.asks;
  return SizeMask{1} << member->second.size_class;
}

void SizeClasses::leave(const Amounts& size) {
  const Size key = size.first(known_types());
  const auto member = members_.find(key);
  Class& size_class = classes_[member->second.size_class];
  if (--member->second.asks > 0 || size_class.sizes.size() == 1) return;
  members_.erase(member);
  std::erase(size_class.sizes, key);
  if (std::erase(size_class.smallest, key) == 0) return;
  for (const Size& other : size_class.sizes) offer_as_smallest(size_class.smallest, other);
  build_steps();
}

bool SizeClasses::take_change() { return std::exchange(changed_, false); }

SizeMask SizeClasses::within(Amounts cap, const Amounts& used) const {
  for (std::size_t type = 0; type < cap.size(); ++type) cap[type] = std::max(cap[type], used[type]);
  return fitting(cap, used, known_types());
}

SizeMask SizeClasses::fitting(const Amounts& limit, const Amounts& used, std::size_t types) const {
  if (all_ == 0) return 0;
  SizeMask mask = all_;
  for_types(types, [&](std::size_t type) {
    const std::vector<Step>& steps = steps_[type];
    const Amount room = limit[type] - used[type];
    // A binary search without branches on the room, which no processor can predict.
    const Step* step = steps.data();
    for (std::size_t left = steps.size(); left > 1; left -= left / 2)
      step += static_cast<std::size_t>(step[left / 2].amount <= room) * (left / 2);
    mask &= step->mask & -static_cast<SizeMask>(step->amount <= room);
  });
  if ((mask & uneven_) == 0) return mask;
  const auto fits = [&](const Size& size) {
    for (std::size_t type = 0; type < types; ++type) {
      if (size[type] > limit[type] - used[type]) return false;
    }
    return true;
  };
  for (SizeMask doubtful = mask & uneven_; doubtful != 0; doubtful &= doubtful - 1) {
    const int at = std::countr_zero(doubtful);
    if (std::none_of(classes_[at].smallest.begin(), classes_[at].smallest.end(), fits))
      mask ^= SizeMask{1} << at;
  }
  return mask;
}

// A new class, else one that nobody wants any more, else the nearest.
std::size_t SizeClasses::class_for(const Size& size) {
  if (classes_.size() < std::numeric_limits<SizeMask>::digits) {
    classes_.emplace_back();
    return classes_.size() - 1;
  }
  std::pair nearest(std::numeric_limits<double>::infinity(), std::size_t{0});
  for (std::size_t at = 0; at < classes_.size(); ++at) {
    const Size& first = classes_[at].sizes.front();
    if (classes_[at].sizes.size() == 1 && members_.at(first).asks == 0) {
      members_.erase(first);
      classes_[at] = {};
      return at;
    }
    nearest = std::min(nearest, {size_distance(first, size), at});
  }
  return nearest.second;
}

void SizeClasses::build_steps() {
  changed_ = true;
  uneven_ = 0;
  for (std::size_t type = 0; type < steps_.size(); ++type) {
    std::vector<Step> each;
    for (std::size_t at = 0; at < classes_.size(); ++at) {
      for (const Size& size : classes_[at].smallest) each.push_back({size[type], SizeMask{1} << at});
      if (classes_[at].smallest.size() > 1) uneven_ |= SizeMask{1} << at;
    }
    std::sort(each.begin(), each.end(), [](const Step& a, const Step& b) { return a.amount < b.amount; });
    std::vector<Step>& steps = steps_[type];
    steps.clear();
    all_ = 0;
    for (const Step& step : each) {
      all_ |= step.mask;
      if (!steps.empty() && steps.back().amount == step.amount) steps.pop_back();
      steps.push_back({step.amount, all_});
      largest_[type] = step.amount;
    }
  }
}

}  // namespace capsched::alloc
