#include "workbench/source_text.hpp"

#include <fmt/core.h>

#include <utility>
#include "config/charsets.hpp"
#include "config/formats/redaction.hpp"
#include "config/formats/text_file.hpp"
#include "config/xml/redaction.hpp"
#include "config/xml/xml_encoding.hpp"
#include "core/input_error.hpp"
#include "core/json_writer.hpp"
#include "core/text.hpp"

namespace capsched::workbench {

std::string text_json(std::string_view bytes) {
  std::string_view charset = formats::wide_charset(bytes);
  if (charset.empty()) charset = declared_charset(bytes).value_or("UTF-8");
  // Any bytes are text in this one.
  if (from_utf8(to_utf8(bytes, charset), charset) != bytes) charset = "ISO-8859-1";
  std::string json;
  JsonWriter(json)
      .begin_object()
      .field("text", to_utf8(bytes, charset))
      .field("charset", charset)
      .end_object();
  return json;
}

std::string encoded(std::string_view utf8, const std::string& charset, const std::string& file) {
  std::string bytes = from_utf8(utf8, charset);
  if (to_utf8(bytes, charset) == utf8) return bytes;
  throw InputError(
      code::kBadInput, {file},
      fmt::format("this file is in {}, which lacks one of the characters that were typed", charset),
      "undo that, or write the character by its number, such as &#8364;");
}

std::string hidden_json(std::string_view utf8) {
  const std::string redacted = formats::redact(utf8);
  std::string json;
  JsonWriter out(json);
  out.begin_array();
  std::size_t unit = 0;
  std::size_t hidden_until = 0;  // while a stretch is open
  for (std::string_view rest = utf8; !rest.empty();) {
    const std::string_view shown = std::string_view(redacted).substr(utf8.size() - rest.size(), 1);
    const std::size_t start = unit;
    unit += take_character(rest).value_or(0) > 0xFFFF ? 2 : 1;
    if (hides_something(shown)) {
      if (hidden_until == 0) out.begin_array().value(start);
      hidden_until = unit;
    } else if (hidden_until > 0 && !trim(shown).empty()) {
      out.value(std::exchange(hidden_until, 0)).end_array();
    }
  }
  if (hidden_until > 0) out.value(hidden_until).end_array();
  out.end_array();
  return json;
}

}  // namespace capsched::workbench
