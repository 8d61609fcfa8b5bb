// The report's page, with its style and scripts inside.
#pragma once

#include <string_view>

namespace capsched::report {

/// The JSON that model.js describes takes the place of %DATA%.
[[nodiscard]] std::string_view page();

}  // namespace capsched::report
