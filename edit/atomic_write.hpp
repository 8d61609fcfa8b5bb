// Replaces a file whole or not at all.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace capsched::edit {

/// Writes a new file beside the one that `path` leads to, gives it that one's owner, mode and extended
/// attributes, and renames it. With `expected`, refuses if the file no longer holds those bytes. A device or
/// a pipe is simply written to. Throws InputError, and the old file is then untouched.
void write_atomically(const std::string& path, std::string_view bytes,
                      std::optional<std::string_view> expected = std::nullopt);

}  // namespace capsched::edit
