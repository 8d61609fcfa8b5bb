// A part of a record that anybody may read and one class may write.
#pragma once

#include <utility>

namespace capsched::alloc {

/// Records are handed round as const. `Owner` alone can still change this part of one.
template <class Owner, class Part>
class Owned {
 public:
  Owned() = default;
  Owned(Part initial) : part_(std::move(initial)) {}

  const Part& operator*() const { return part_; }
  const Part* operator->() const { return &part_; }

 private:
  friend Owner;
  Part& edit() const { return part_; }

  mutable Part part_{};
};

}  // namespace capsched::alloc
