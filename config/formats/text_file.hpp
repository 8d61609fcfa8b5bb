// The characters and lines of a file that does not declare its encoding.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace capsched::formats {

/// In UTF-8. It comes with text that is pasted from a web page.
inline constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

/// UTF-16 or UTF-32 with its byte order, or "".
[[nodiscard]] std::string_view wide_charset(std::string_view bytes);
/// UTF-16 and UTF-32 become UTF-8, and a byte-order mark is dropped. Other bytes stay as they are.
[[nodiscard]] std::string decode_text(std::string_view bytes);
/// The same, unless an XML declaration names another encoding.
[[nodiscard]] std::string decode_any(std::string_view bytes, const std::string& file);

/// Without their ends, which may be Unix's, Windows' or old Macs'.
[[nodiscard]] std::vector<std::string_view> lines_of(std::string_view text);

[[nodiscard]] bool starts_as_json(std::string_view text);

/// The name of an XML or HTML text's first element, or "" if the text starts otherwise.
[[nodiscard]] std::string_view first_element(std::string_view text);

}  // namespace capsched::formats
