// Gives each container size that is wanted on a label one bit of a mask.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "allocator/base/size_axis.hpp"
#include "core/amounts.hpp"

namespace capsched::alloc {

/// The first few types of a size, as the key of a map. Looking one up takes no heap.
using SizeKey = boost::container::small_vector<Amount, 4>;
inline SizeKey size_key(const Amounts& size, std::size_t types) {
  SizeKey key(types, boost::container::default_init);
  for (std::size_t type = 0; type < types; ++type) key[type] = size[type];
  return key;
}

/// Up to 64 sizes have a class each. Further ones share the class of a similar size, and a class fits
/// where any size does that it has had. So a clear bit proves that an ask does not fit; a set bit is checked.
class SizeClasses {
 public:
  SizeClasses() = default;
  /// The first `counted` resource types decide what fits. Sizes also differ by the further types up to
  /// `known`, which only within() looks at.
  SizeClasses(std::size_t counted, std::size_t known) : counted_(counted), axes_(known), largest_(known) {}

  [[nodiscard]] std::size_t known_types() const { return axes_.size(); }

  /// One more ask wants this size. Returns the bit of its class.
  SizeMask join(const Amounts& size) {
    const SizeKey key = size_key(size, known_types());
    ++joins_;
    auto member = members_.find(key);
    if (member == members_.end()) member = members_.emplace(key, Member{class_for(key)}).first;
    ++member->second.asks;
    ++classes_[member->second.size_class].asks;
    return SizeMask{1} << member->second.size_class;
  }

  /// A class keeps its first size until its bit is needed, since sizes tend to come back.
  void leave(const Amounts& size) {
    const auto member = members_.find(size_key(size, known_types()));
    Class& size_class = classes_[member->second.size_class];
    --size_class.asks;
    if (--member->second.asks == 0 && member->first != size_class.first) members_.erase(member);
  }

  [[nodiscard]] bool any_shared() const { return shared_ != 0; }

  /// Whether the masks from fitting() have gone out of date since this was last called.
  bool take_change() { return std::exchange(changed_, false); }

  /// The classes for which a set bit is proof, in all of this many resource types.
  [[nodiscard]] SizeMask exact(std::size_t types) const { return counted_ == types ? ~shared_ : 0; }

  /// The classes with a size of at most `limit` - `used`.
  [[nodiscard]] SizeMask fitting(const Amounts& limit, const Amounts& used) const {
    return fitting(limit, used, counted_);
  }

  /// The same, but quicker where there is mostly room for all. `counted` is as in the constructor.
  [[nodiscard]] SizeMask fitting_in_ample(const Amounts& limit, const Amounts& used, auto counted) const {
    bool ample = true;
    for_types(counted,
              [&](std::size_t type) { ample = ample && limit[type] - used[type] >= largest_[type]; });
    return ample ? all_ : fitting(limit, used, counted);
  }

  /// fitting() in all known types. Usage above the cap does not refuse a size that needs none of the type.
  [[nodiscard, gnu::noinline]] SizeMask within(Amounts cap, const Amounts& used) const {
    for (std::size_t type = 0; type < cap.size(); ++type) cap[type] = std::max(cap[type], used[type]);
    return fitting(cap, used, known_types());
  }

 private:
  struct Member {
    std::size_t size_class = 0;
    std::size_t asks = 0;
  };
  struct Class {  // NOLINT(bugprone-exception-escape): see Ranking.
    SizeKey first;
    std::vector<SizeKey> smallest;  // of the sizes that it has had, those within which no other one fits
    std::size_t asks = 0;
  };

  [[gnu::always_inline]] SizeMask fitting(const Amounts& limit, const Amounts& used,
                                          std::size_t types) const {
    SizeMask maybe = kAnySize;
    SizeMask surely = kAnySize;
    for_types(types, [&](std::size_t type) {
      const SizeAxis::Classes& enough = axes_[type].at(limit[type] - used[type]);
      maybe &= enough.maybe;
      surely &= enough.surely;
    });
    return maybe == surely ? surely : surely | fitting_among(maybe & ~surely, limit, used, types);
  }

  [[gnu::noinline]] SizeMask fitting_among(SizeMask mask, const Amounts& limit, const Amounts& used,
                                           std::size_t types) const {
    const auto fits = [&](const SizeKey& size) {
      for (std::size_t type = 0; type < types; ++type) {
        if (size[type] > limit[type] - used[type]) return false;
      }
      return true;
    };
    for (SizeMask doubtful = mask; doubtful != 0; doubtful &= doubtful - 1) {
      const int at = std::countr_zero(doubtful);
      if (std::ranges::none_of(classes_[at].smallest, fits)) mask ^= SizeMask{1} << at;
    }
    return mask;
  }

  // A new class, else now and then one that nobody wants any more, else the nearest.
  std::size_t class_for(const SizeKey& size) {
    // A change costs a pass over the nodes, which this many asks share.
    constexpr std::uint64_t kJoinsPerReuse = 256;
    if (classes_.size() < std::numeric_limits<SizeMask>::digits) {
      classes_.emplace_back();
      return found_class(classes_.size() - 1, size);
    }
    std::pair nearest(std::numeric_limits<double>::infinity(), std::size_t{0});
    for (std::size_t at = 0; at < classes_.size(); ++at) {
      if (classes_[at].asks == 0 && joins_ >= kJoinsPerReuse) {
        members_.erase(classes_[at].first);
        joins_ = 0;
        return found_class(at, size);
      }
      nearest = std::min(nearest, {size_distance(classes_[at].first, size), at});
    }
    shared_ |= SizeMask{1} << nearest.second;
    if (offer_as_smallest(classes_[nearest.second].smallest, size)) build_axes();
    return nearest.second;
  }

  std::size_t found_class(std::size_t at, const SizeKey& size) {
    classes_[at] = {size, {size}};
    shared_ &= ~(SizeMask{1} << at);
    build_axes();
    return at;
  }

  void build_axes() {
    changed_ = true;
    all_ |= SizeMask{1} << (classes_.size() - 1);
    std::vector<SizeAxis::Need> needs(classes_.size());
    for (std::size_t type = 0; type < axes_.size(); ++type) {
      for (std::size_t at = 0; at < classes_.size(); ++at) {
        needs[at] = {kMaxAmount, 0};
        for (const SizeKey& size : classes_[at].smallest)
          needs[at] = {std::min(needs[at].least, size[type]), std::max(needs[at].most, size[type])};
      }
      axes_[type] = SizeAxis(needs);
      largest_[type] = std::ranges::max(needs, {}, &SizeAxis::Need::most).most;
    }
  }

  static bool is_within(const SizeKey& inner, const SizeKey& outer) {
    return std::equal(inner.begin(), inner.end(), outer.begin(), std::less_equal{});
  }

  static double size_distance(const SizeKey& a, const SizeKey& b) {
    double sum = 0;
    for (std::size_t type = 0; type < a.size(); ++type) {
      const auto [low, high] = std::minmax(a[type], b[type]);
      if (low != high) sum += static_cast<double>(high - low) / static_cast<double>(high);
    }
    return sum;
  }

  // Returns whether the size is one of the smallest.
  static bool offer_as_smallest(std::vector<SizeKey>& smallest, const SizeKey& size) {
    if (std::ranges::any_of(smallest, [&](const auto& other) { return is_within(other, size); }))
      return false;
    std::erase_if(smallest, [&](const auto& other) { return is_within(size, other); });
    smallest.push_back(size);
    return true;
  }

  std::size_t counted_ = 1;
  std::vector<SizeAxis> axes_ = std::vector<SizeAxis>(1);  // by resource type
  Amounts largest_{1};                                     // of what the axes have
  SizeMask all_ = 0;
  SizeMask shared_ = 0;  // classes that have had several sizes
  std::vector<Class> classes_;
  std::map<SizeKey, Member> members_;
  std::uint64_t joins_ = 0;  // since a class was last reused
  bool changed_ = false;
};

}  // namespace capsched::alloc
