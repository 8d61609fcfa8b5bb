// Gives each container size that is asked for on a label one bit of a mask.
#pragma once

#include <cstddef>
#include <vector>

#include "allocator/amounts.hpp"
#include "allocator/ranking.hpp"

namespace capsched::alloc {

/// Up to 64 sizes in use have a class each. Further ones share the class of a similar size, whose floor
/// is at most every member's size. So a clear bit proves that an ask does not fit; a set bit is checked.
class SizeClasses {
 public:
  struct Membership {
    SizeMask bit = 0;
    bool floors_changed = false;  ///< masks from fitting() are out of date
  };

  /// Only the first `counted` resource types matter.
  explicit SizeClasses(std::size_t counted) : steps_(counted) {}

  Membership join(const Amounts& size);
  /// A class without members stays until its bit is needed, since sizes tend to come back.
  void leave(SizeMask bit);

  /// The classes whose floor is at most `limit` - `used`.
  [[nodiscard]] SizeMask fitting(const Amounts& limit, const Amounts& used) const;

 private:
  struct Class {
    Amounts floor;
    std::size_t members = 0;
  };
  /// The classes that need at most `amount` of one resource.
  struct Step {
    Amount amount;
    SizeMask mask;
  };

  [[nodiscard]] std::size_t class_for(const Amounts& size) const;
  [[nodiscard]] double distance(const Amounts& floor, const Amounts& size) const;
  void build_steps();

  std::vector<Class> classes_;
  std::vector<std::vector<Step>> steps_;  // per resource type, ascending
  SizeMask all_ = 0;
};

}  // namespace capsched::alloc
