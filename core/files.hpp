// Reading a whole local file, within the size limit.
#pragma once

#include <string>

namespace capsched {

/// The bytes of the file, or of standard input for "-". Throws InputError.
[[nodiscard]] std::string read_file(const std::string& path);

[[nodiscard]] bool is_folder(const std::string& path);

/// What diagnostics call the file that read_file(path) reads.
[[nodiscard]] std::string display_name(const std::string& path);

}  // namespace capsched
