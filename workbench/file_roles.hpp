// Tells by its content what a dropped file is for, since no option says so.
#pragma once

#include <string>

#include "core/files.hpp"

namespace capsched::workbench {

/// Its role and, for a site file, the name that Hadoop reads it by. What has no other role is CONF, whose
/// reader can say best what it is. Throws InputError.
[[nodiscard]] std::string role_json(const std::string& path, const FileSource& files);

}  // namespace capsched::workbench
