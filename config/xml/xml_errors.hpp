// Turns expat's terse errors into the cause that an admin would recognise.
#pragma once

#include <span>
#include <string_view>

#include "capsched/diagnostic.hpp"

namespace capsched {

struct OpenElement {
  std::string_view name;
  int line;
};

struct XmlFailure {
  int error;               ///< an XML_Error
  std::string_view bytes;  ///< meant to be UTF-8
  std::size_t offset;
  SourceLocation where;
  std::span<const OpenElement> open;  ///< outermost first
};

[[nodiscard]] Diagnostic explain_xml_error(const XmlFailure& raw);

}  // namespace capsched
