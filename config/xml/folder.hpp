// Reads Hadoop's own files: a configuration folder, or a capacity-scheduler.xml alone.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "config/configuration.hpp"

namespace capsched {

/// The other files that Hadoop reads in a folder, in its order.
inline constexpr std::array kSiteFileNames{"core-site.xml", "yarn-site.xml", "resource-types.xml"};

[[nodiscard]] std::string scheduler_file_in(const std::string& folder);

/// Reads a folder, one file, or standard input for "-". Throws InputError if that cannot be opened
/// or passes a limit.
[[nodiscard]] std::shared_ptr<const Configuration> load_configuration(const std::string& path,
                                                                      const Environment& environment = {});

/// Reads the bytes of a capacity-scheduler.xml. Includes are looked for beside `file`.
[[nodiscard]] std::shared_ptr<const Configuration> parse_configuration(std::string_view xml,
                                                                       const std::string& file,
                                                                       const Environment& environment = {});

/// Reads a folder as if its capacity-scheduler.xml held these bytes.
[[nodiscard]] std::shared_ptr<const Configuration> parse_in_folder(std::string_view xml,
                                                                   const std::string& folder,
                                                                   const Environment& environment = {});

}  // namespace capsched
