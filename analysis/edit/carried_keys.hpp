// Which properties an exported file or a mutation carries, and the names of those that it does not.
#pragma once

#include <vector>

#include "config/configuration.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kKeysLeftOut = "KEYS_LEFT_OUT";
}  // namespace code

namespace edit {

/// Those in force that are not the site's, in the order in which they were typed.
[[nodiscard]] std::vector<const Property*> scheduler_properties(const Configuration& configuration);

struct SchedulerFile {
  std::vector<const Property*> carried;   ///< the used keys, and the variables that they refer to
  std::vector<const Property*> left_out;  ///< any of these may hold a secret
};

/// Of the scheduler_properties().
[[nodiscard]] SchedulerFile sort_scheduler_file(const Configuration& configuration);

/// Notes that name what scheduler_xml() leaves out of the input; none if it leaves out nothing.
[[nodiscard]] Diagnostics left_out_of_export(const Configuration& configuration);

/// A note that names the keys that differ, and that mutation() neither sets nor removes.
[[nodiscard]] Diagnostics left_out_of_mutation(const Configuration& before, const Configuration& after);

}  // namespace edit
}  // namespace capsched
