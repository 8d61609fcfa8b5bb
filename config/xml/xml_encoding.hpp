// Turns the bytes of an XML file into UTF-8, accepting the marks and declarations that Hadoop accepts.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "capsched/result.hpp"

namespace capsched {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

/// UTF-16 or UTF-32 with its byte order, or "". Unmarked UTF-16 shows only in a declaration.
[[nodiscard]] std::string_view wide_encoding(std::string_view bytes);

/// iconv's name for the encoding that a declaration names, if Hadoop knows it.
[[nodiscard]] std::optional<std::string_view> declared_charset(std::string_view bytes);

/// The text, or nothing where the bytes serve as they are. Its declaration no longer tells its encoding.
[[nodiscard]] Result<std::optional<std::string>> decode_xml(std::string_view bytes, const std::string& file);

}  // namespace capsched
