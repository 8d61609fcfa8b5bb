// Gives each container size that is wanted on a label one bit of a mask.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "allocator/ranking.hpp"
#include "core/amounts.hpp"

namespace capsched::alloc {

/// Up to 64 sizes have a class each. Further ones share the class of a similar size, and a class fits
/// where any of its sizes does. So a clear bit proves that an ask does not fit; a set bit is checked.
class SizeClasses {
 public:
  /// Only the first `counted` resource types matter.
  explicit SizeClasses(std::size_t counted) : SizeClasses(counted, counted) {}
  /// Sizes also differ by the further types up to `known`, which only within() looks at.
  SizeClasses(std::size_t counted, std::size_t known) : counted_(counted), steps_(known), largest_(known) {}

  [[nodiscard]] std::size_t known_types() const { return steps_.size(); }

  /// One more ask wants this size. Returns the bit of its class.
  SizeMask join(const Amounts& size);
  /// A class keeps its last size until its bit is needed, since sizes tend to come back.
  void leave(const Amounts& size);
  /// Whether the masks from fitting() have gone out of date since this was last called.
  bool take_change();

  /// The classes for which a set bit is proof, in all of this many resource types.
  [[nodiscard]] SizeMask exact(std::size_t types) const { return counted_ == types ? ~shared_ : 0; }

  /// The classes with a size of at most `limit` - `used`.
  [[nodiscard]] SizeMask fitting(const Amounts& limit, const Amounts& used) const {
    bool roomy = all_ != 0;
    for_types(counted_, [&](std::size_t type) { roomy &= limit[type] - used[type] >= largest_[type]; });
    return roomy ? all_ : fitting(limit, used, counted_);
  }
  /// The same in all known types. Usage above the cap does not refuse a size that needs none of the type.
  [[nodiscard]] SizeMask within(Amounts cap, const Amounts& used) const;

 private:
  using Size = std::vector<Amount>;
  struct Member {
    std::size_t size_class = 0;
    std::size_t asks = 0;
  };
  struct Class {
    std::vector<Size> sizes;
    std::vector<Size> smallest;  // those within which no other one fits
  };
  /// The classes that have a size with at most `amount` of one resource.
  struct Step {
    Amount amount;
    SizeMask mask;
  };

  [[nodiscard]] SizeMask fitting(const Amounts& limit, const Amounts& used, std::size_t types) const;
  std::size_t class_for(const Size& size);
  void build_steps();

  std::size_t counted_;
  std::vector<std::vector<Step>> steps_;  // per resource type, ascending
  Amounts largest_;                       // the last step of each
  SizeMask all_ = 0;
  SizeMask shared_ = 0;  // classes that have had several sizes at once
  SizeMask uneven_ = 0;  // classes with several smallest sizes, for which the steps are not proof
  std::vector<Class> classes_;
  std::map<Size, Member> members_;
  bool changed_ = false;
};

}  // namespace capsched::alloc
