// Finds the properties of one XML file and its includes, by Hadoop's loose rules.
#pragma once

#include <string>
#include <string_view>

#include "capsched/diagnostic.hpp"
#include "config/layers.hpp"

namespace capsched {

/// Adds an error to `diagnostics` where Hadoop would fail to read it. Throws InputError past a limit.
[[nodiscard]] PropertyFile read_property_file(std::string_view bytes, const std::string& file,
                                              const FileSource& files, Diagnostics& diagnostics);

}  // namespace capsched
