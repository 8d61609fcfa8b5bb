// Warns of well-formed XML from which Hadoop silently takes less than was typed.
#pragma once

#include <string>

#include "capsched/diagnostic.hpp"
#include "config/xml/xml_document.hpp"

namespace capsched {

/// One warning for each cause, at the first place that has it.
[[nodiscard]] Diagnostics find_dropped_properties(const XmlDocument& document, const std::string& file);

}  // namespace capsched
