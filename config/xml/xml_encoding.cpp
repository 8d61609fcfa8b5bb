#include "config/xml/xml_encoding.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/charsets.hpp"
#include "config/codes.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

using namespace std::string_view_literals;
using Decoded = Result<std::optional<std::string>>;

constexpr std::string_view kSaveAsUtf8 =
    R"(save the file as UTF-8, and start it with <?xml version="1.0" encoding="UTF-8"?>)";

/// A field of the <?xml ...?> declaration. Whether the declaration is well-formed is for expat to say.
std::optional<std::string_view> declared(std::string_view text, std::string_view field) {
  if (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
  if (!text.starts_with("<?xml") || !trim(text.substr(5, 1)).empty()) return std::nullopt;
  text = text.substr(0, text.find('>'));
  const std::size_t name = text.find(field);
  if (name == std::string_view::npos) return std::nullopt;
  const std::size_t open = text.find_first_not_of("= \t\r\n", name + field.size());
  if (open == std::string_view::npos || (text[open] != '"' && text[open] != '\'')) return std::nullopt;
  const std::size_t close = text.find(text[open], open + 1);
  if (close == std::string_view::npos) return std::nullopt;
  return text.substr(open + 1, close - open - 1);
}

/// The failure lies at the end of `before`.
Diagnostic unreadable(const std::string& file, std::string_view before, std::string message,
                      std::string_view fix = kSaveAsUtf8) {
  const SourceLocation where{file, static_cast<int>(std::ranges::count(before, '\n')) + 1};
  return {Severity::kError, std::string(code::kXmlMalformed), std::move(message), std::string(fix), where};
}

Diagnostic contradiction(const std::string& file, std::string_view name, std::string_view actual) {
  return unreadable(file, "",
                    fmt::format("the declaration says {}, but the file was saved {}", quote(name), actual));
}

Decoded decode_wide(std::string_view bytes, std::string_view encoding, const std::string& file) {
  std::string text = to_utf8(bytes, encoding);
  if (const auto name = declared(text, "encoding")) {
    const std::optional<std::string_view> charset = find_charset(*name);
    const bool agrees =
        charset && (encoding.starts_with(*charset) || (charset == kJavaUnicode && encoding == "UTF-16BE"));
    if (!agrees) return contradiction(file, *name, fmt::format("as {}", encoding));
  }
  return {std::move(text)};
}

/// The declaration counts for more than a UTF-8 mark.
Decoded decode_narrow(std::string_view bytes, const std::string& file) {
  if (bytes.starts_with("<\0"sv) || bytes.starts_with("\0<"sv)) {
    return unreadable(file, "",
                      "the file was saved as UTF-16 with neither a byte-order mark nor a declaration");
  }
  const std::optional<std::string_view> name = declared(bytes, "encoding");
  if (!name || to_lower(*name) == "utf-8") return {std::nullopt};
  const std::optional<std::string_view> charset = find_charset(*name);
  if (!charset) return unreadable(file, "", fmt::format("Hadoop knows no encoding named {}", quote(*name)));
  if (charset->starts_with("UTF-16") || charset->starts_with("UTF-32") || charset == kJavaUnicode)
    return contradiction(file, *name, "in UTF-8 or another 8-bit encoding");
  if (bytes.starts_with(kUtf8Mark)) bytes.remove_prefix(kUtf8Mark.size());
  if (charset == "UTF-8") return {std::string(bytes)};
  const auto high = std::ranges::find_if(bytes, [](char c) { return !is_ascii({&c, 1}); });
  if (charset == "US-ASCII" && high != bytes.end()) {
    return unreadable(file, {bytes.begin(), high},
                      fmt::format("the declaration says {}, but this line is not plain ASCII", quote(*name)));
  }
  return {to_utf8(bytes, *charset)};
}

/// expat knows only XML 1.0. Version 1.1 has two more line ends, and forbids more control characters.
Decoded from_version_1_1(std::string_view text, const std::string& file) {
  const std::string plain = replace_all(replace_all(text, "\u0085", "\n"), "\u2028", "\n");
  for (std::string_view rest = plain; !rest.empty();) {
    const char32_t character = take_character(rest).value_or(0);
    if (character < 0x7F || character > 0x9F) continue;
    return unreadable(
        file, {plain.data(), rest.data()},
        fmt::format("the control character 0x{:02X} is not allowed in XML 1.1", static_cast<int>(character)),
        "delete it");
  }
  return {plain};
}

}  // namespace

std::string_view wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("<\0\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv) || bytes.starts_with("\0\0\0<"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE"sv) || bytes.starts_with("<\0?\0"sv)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF"sv) || bytes.starts_with("\0<\0?"sv)) return "UTF-16BE";
  return "";
}

std::optional<std::string_view> declared_charset(std::string_view bytes) {
  return find_charset(declared(bytes, "encoding").value_or(""));
}

Decoded decode_xml(std::string_view bytes, const std::string& file) {
  const std::string_view wide = wide_encoding(bytes);
  Decoded decoded = wide.empty() ? decode_narrow(bytes, file) : decode_wide(bytes, wide, file);
  if (!decoded) return decoded;
  std::optional<std::string>& converted = *decoded;
  // Java's names may be ones that XML forbids, such as 8859_1.
  if (const auto name = converted ? declared(*converted, "encoding") : std::nullopt)
    converted->replace(static_cast<std::size_t>(name->data() - converted->data()), name->size(), "UTF-8");
  const std::string_view text = converted ? *converted : bytes;
  const std::string_view version = declared(text, "version").value_or("1.0");
  if (version == "1.0") return decoded;
  if (version == "1.1") return from_version_1_1(text, file);
  return unreadable(file, "", fmt::format("the declaration's version {} is not one of XML's", quote(version)),
                    R"(write version="1.0"; it is not the version of your file or of Hadoop)");
}

}  // namespace capsched
