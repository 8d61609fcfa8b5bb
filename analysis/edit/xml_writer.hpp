// Settings as XML text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/configuration.hpp"

namespace capsched::edit {

/// Text that is safe in an element and on a terminal. Throws InputError for a character that
/// XML cannot hold.
[[nodiscard]] std::string xml_text(std::string_view text, bool ascii_only = false);

/// One of Hadoop's files, with these properties.
[[nodiscard]] std::string properties_xml(const std::vector<const Property*>& properties);

/// A capacity-scheduler.xml of the properties that the scheduler needs. ${variables} stay as they are.
[[nodiscard]] std::string scheduler_xml(const Configuration& configuration);

}  // namespace capsched::edit
