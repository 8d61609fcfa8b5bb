#include "config/formats/text_file.hpp"

#include "config/charsets.hpp"
#include "config/xml/xml_encoding.hpp"
#include "core/json_reader.hpp"
#include "core/text.hpp"

namespace capsched::formats {

std::string_view wide_charset(std::string_view bytes) {
  const std::string_view wide = wide_encoding(bytes);
  if (!wide.empty() || bytes.size() < 4) return wide;
  // Without a mark, UTF-16 shows in the zero beside each ASCII character.
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[3] == 0) return "UTF-16LE";
  return bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 ? "UTF-16BE" : "";
}

std::string decode_text(std::string_view bytes) {
  const std::string_view wide = wide_charset(bytes);
  std::string text = wide.empty() ? std::string(bytes) : to_utf8(bytes, wide);
  if (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  return text;
}

std::string decode_any(std::string_view bytes, const std::string& file) {
  const Result<std::optional<std::string>> decoded = decode_xml(bytes, file);
  return decode_text(decoded && *decoded ? **decoded : bytes);
}

std::vector<std::string_view> lines_of(std::string_view text) {
  const char end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  std::vector<std::string_view> lines = split(text, end);
  for (std::string_view& line : lines) {
    while (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

bool starts_as_json(std::string_view text) {
  text = after_comments(text);
  return text.starts_with('{') || text.starts_with('[');
}

std::string_view first_element(std::string_view text) {
  for (text = trim(text); text.starts_with("<?") || text.starts_with("<!");) {
    const std::string_view close = text.starts_with("<!--") ? "-->" : ">";
    const std::size_t end = text.find(close);
    if (end == std::string_view::npos) return "";
    text = trim(text.substr(end + close.size()));
  }
  return text.starts_with('<') ? text.substr(1, text.find_first_of(" \t\r\n/>") - 1) : "";
}

}  // namespace capsched::formats
