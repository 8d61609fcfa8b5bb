// The names by which an XML declaration may call an encoding, and conversion from those encodings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace capsched {

/// Java's name for UTF-16 that is big-endian whatever the file's mark says.
inline constexpr std::string_view kJavaUnicode = "Unicode";

/// iconv's name for the encoding, if Hadoop knows it by this one.
[[nodiscard]] std::optional<std::string_view> find_charset(std::string_view declared_name);

/// As in Java, bytes that the encoding does not define become U+FFFD. If this machine's iconv lacks the
/// encoding, so do all that are not ASCII.
[[nodiscard]] std::string to_utf8(std::string_view bytes, std::string_view charset);

/// From UTF-8 to another encoding. It stops at bytes that are not UTF-8.
[[nodiscard]] std::string from_utf8(std::string_view utf8, std::string_view charset);

}  // namespace capsched
