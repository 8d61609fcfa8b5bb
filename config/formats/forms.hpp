// Reads one file of settings in whichever form an admin holds it, recognised by its content.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "config/configuration.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kInputForm = "INPUT_FORM";
}  // namespace code

namespace formats {

/// The "file" of the properties that a service's are laid over.
inline constexpr std::string_view kStockQueues = "(Hadoop's stock queues)";

/// Turns a file's bytes into JSON whose values keep their lines. It is the program's, so that a host of the
/// library links no YAML parser.
using YamlAsJson = std::string (*)(std::string_view bytes, const std::string& file);

/// Partial settings are laid over `base`, which may be null. A note says how any form but plain XML was read.
/// Throws InputError for a file that is something else, and for faults in a form that is not Hadoop's.
[[nodiscard]] std::shared_ptr<const Configuration> read_configuration(std::string_view bytes,
                                                                      const std::string& file,
                                                                      const Configuration* base,
                                                                      const Environment& environment = {},
                                                                      YamlAsJson yaml_as_json = nullptr);

/// A folder is read as Hadoop reads it. If that finds no queues, a note says what its file is instead. Throws
/// InputError for a template.
[[nodiscard]] std::shared_ptr<const Configuration> read_folder(const std::string& folder,
                                                               const Environment& environment = {});

}  // namespace formats
}  // namespace capsched
