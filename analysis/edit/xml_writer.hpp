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

/// Those in force that are not the site's, in the order in which they were typed.
[[nodiscard]] std::vector<const Property*> scheduler_properties(const Configuration& configuration);

/// A capacity-scheduler.xml of those that the scheduler needs. ${variables} stay as they are.
[[nodiscard]] std::string scheduler_xml(const Configuration& configuration);

}  // namespace capsched::edit
