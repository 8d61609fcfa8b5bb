// The options that pick a part of a workload, and scale it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simulator/shaping/moved_queues.hpp"
#include "simulator/shaping/scale.hpp"
#include "simulator/shaping/window.hpp"

namespace capsched::commands {

/// Each field is as it is typed for the flag of its name. Every call throws InputError.
struct LoadOptions {
  std::string from;
  std::string to;
  std::vector<std::string> scale;  ///< FACTOR or QUEUE=FACTOR

  [[nodiscard]] bool has_window() const { return !from.empty() || !to.empty(); }
  /// `start` is the clock time of the workload's 0, if it has one.
  [[nodiscard]] sim::Window window(std::optional<Millis> start) const;
  [[nodiscard]] std::vector<sim::Scale> scales() const;
  /// Refuses a window in which nothing happens. `last` is the last submission of the whole workload.
  void require_apps(const sim::Workload& cut, std::optional<Millis> start, Millis last) const;
};

/// Each is OLD=NEW.
[[nodiscard]] sim::Renames read_renames(const std::vector<std::string>& typed);

}  // namespace capsched::commands
