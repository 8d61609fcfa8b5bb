// A reply of /ws/v1/cluster/scheduler that has been saved to a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/json_reader.hpp"

namespace capsched::rest {

/// Its JSON, also if a browser saved it as XML. Nothing for any other file. Throws InputError.
[[nodiscard]] std::optional<std::string> scheduler_reply_in(std::string_view bytes, const std::string& file);

/// Such a reply does not name its release. This is the newest that has no field which the root queue's
/// children lack.
[[nodiscard]] std::string_view likely_release(const JsonValue& root_queue);

}  // namespace capsched::rest
