// The two preemption switches. Hadoop reports each leaf as protected if its own key says so, and also
// whenever the site has that kind of preemption off.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "config/configuration.hpp"
#include "config/keys.hpp"
#include "rest/live_queues.hpp"

namespace capsched::rest {

struct Switch {
  Key of_site;   ///< turns it on
  Key of_queue;  ///< protects a queue
  std::string_view field;

  /// Whether some leaf is unprotected, which proves that the site has it on.
  [[nodiscard]] bool is_evident(const std::vector<LiveQueue>& queues) const;
  /// Whether a leaf's field says nothing of its key: one that others may not preempt is protected within too.
  [[nodiscard]] bool is_masked(const LiveQueue& leaf) const;
  /// Whether the report tells the queues' own keys.
  [[nodiscard]] bool is_readable(const std::vector<LiveQueue>& queues, const Configuration& files) const;
};

inline constexpr std::array<Switch, 2> kSwitches{
    {{Key::kMonitorsEnabled, Key::kDisablePreemption, "preemptionDisabled"},
     {Key::kInnerPreemption, Key::kDisableInnerPreemption, "intraQueuePreemptionDisabled"}}};

/// As Hadoop reads it. Nothing if the property is null, or is neither true nor false.
[[nodiscard]] std::optional<bool> flag_in(const Configuration& files, const Property* property);

}  // namespace capsched::rest
