// Finds the files that includes and external entities name, where a ResourceManager would find them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace capsched {

/// Whether a reference is a URL of anything but a local file. We never open those.
[[nodiscard]] bool is_remote(std::string_view reference);

/// For messages: a URL may hold a password or a token.
[[nodiscard]] std::string shown_reference(std::string_view reference);

/// The path that a reference names, whether or not anything is there. A relative one starts at the folder
/// of `base_file`, and names nothing if that is "".
[[nodiscard]] std::optional<std::string> local_path(std::string_view reference, const std::string& base_file);

/// Whether a relative reference leaves the folder of `base_file`, which the class path does not allow.
[[nodiscard]] bool leaves_folder(std::string_view reference, const std::string& base_file);

}  // namespace capsched
