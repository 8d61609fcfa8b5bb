// Notices that preemption goes round in circles, which Hadoop's can do for ever.
#pragma once

#include <cstdint>

#include "simulator/host/app_run.hpp"

namespace capsched::sim {

class StallWatch {
 public:
  /// `table` must outlive this.
  explicit StallWatch(AppTable& table);

  /// Call it at each round of preemption. `progress` grows with all that cannot happen again and again.
  /// `has_more` says whether a submission, an event or the end of a lifetime is still to come.
  void note_round(std::int64_t progress, bool has_more, Millis now);
  /// Whether the run has made no progress for so long that it is taken never to make any.
  [[nodiscard]] bool has_stalled() const { return has_stalled_; }
  /// There has been none since then.
  [[nodiscard]] Millis since() const { return since_; }

 private:
  [[nodiscard]] std::int64_t count_executors_tasks(Millis now);

  AppTable& table_;
  Millis patience_;  ///< longer than any task or delay of the workload
  std::int64_t progress_ = -1;
  std::int64_t tasks_ = 0;
  Millis since_ = 0;
  std::int64_t rounds_ = 0;  ///< since then
  bool has_stalled_ = false;
};

}  // namespace capsched::sim
