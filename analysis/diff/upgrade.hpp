// The errors that another release finds in the same keys.
#pragma once

#include "config/configuration.hpp"

namespace capsched::diff {

/// Makes one error of those that the release alone brings to one setting of several queues.
[[nodiscard]] Diagnostics with_one_error_a_cause(Diagnostics diagnostics, const Configuration& before,
                                                 const Configuration& after);

}  // namespace capsched::diff
