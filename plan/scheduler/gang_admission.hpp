// The applications whose gangs the allocator has not yet admitted. Admission comes before Hadoop's own
// limits, so that they take up no place in those.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "capsched/allocator.hpp"

namespace capsched::scheduling {

class GangAdmission {
 public:
  /// `allocator` must outlive this.
  explicit GangAdmission(const Allocator& allocator) : allocator_(allocator) {}

  /// Whether an application that the allocator has just been given is admitted. If not, it waits here.
  [[nodiscard]] bool admits(AppId id, const AppSpec& spec);
  void remove(AppId id) { waiting_.erase(id); }
  /// Call it when a minimum or a limit has changed.
  void note_change() { changed_ = true; }
  /// The waiting applications that have been admitted since the last call, the oldest first.
  [[nodiscard]] std::vector<AppId> take_admitted();

 private:
  const Allocator& allocator_;
  std::set<AppId> waiting_;
  bool changed_ = false;
  std::uint64_t admissions_seen_ = 0;
};

}  // namespace capsched::scheduling
