// Something in a log that was not used, or was assumed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace capsched::sim {

struct LogNote {
  std::string_view kind;  ///< stable, for JSON: "damaged_lines", "applications_without_submission", ...
  std::int64_t count = 0;
  std::string text;  ///< a whole phrase with its count: "3 lines cut off or garbled"
};

}  // namespace capsched::sim
