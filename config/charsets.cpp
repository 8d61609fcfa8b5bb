#include "config/charsets.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <system_error>

#include "core/text.hpp"

namespace capsched {
namespace {

/// Hadoop's XML reader knows these itself, and looks only at their letters and digits.
constexpr std::array<std::string_view, 11> kLooseNames{"UTF-8 utf8",
                                                       "US-ASCII usascii ascii csascii",
                                                       "ISO-8859-1 iso88591 isolatin1 csisolatin1",
                                                       "UTF-16 utf16 utf ucs2 iso10646ucs2 csunicode",
                                                       "UTF-16LE utf16le",
                                                       "UTF-16BE utf16be",
                                                       "UTF-32 utf32 ucs4 iso10646ucs4",
                                                       "UTF-32LE utf32le",
                                                       "UTF-32BE utf32be",
                                                       "SHIFT_JIS shiftjis",
                                                       "Unicode unicode"};

constexpr std::string_view kJavaNames =
#include "config/charsets.def"
    ;

/// Each row is iconv's name, then others.
std::optional<std::string_view> find_row(std::span<const std::string_view> rows, std::string_view name) {
  for (const std::string_view row : rows) {
    const std::vector<std::string_view> names = split_list(row, ' ');
    if (std::find(names.begin() + 1, names.end(), name) != names.end()) return names.front();
  }
  return std::nullopt;
}

std::string convert(std::string_view bytes, std::string_view from, std::string_view to) {
  const auto failed = [](iconv_t opened) { return reinterpret_cast<std::intptr_t>(opened) == -1; };
  iconv_t opened = iconv_open(std::string(to).c_str(), std::string(from).c_str());
  if (failed(opened)) opened = iconv_open(std::string(to).c_str(), "US-ASCII");
  if (failed(opened)) throw std::system_error(errno, std::generic_category(), "iconv_open");
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, &iconv_close);
  std::string input(bytes);  // iconv wants it writable
  char* in = input.data();
  std::size_t in_left = input.size();
  std::string text;
  std::array<char, 4096> piece{};
  while (in_left > 0) {
    char* out = piece.data();
    std::size_t out_left = piece.size();
    const bool undefined =
        iconv(opened, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(piece.data(), out);
    if (!undefined) continue;
    if (to != "UTF-8") break;
    text += "\uFFFD";
    const std::size_t unit = from.starts_with("UTF-32") ? 4 : from.starts_with("UTF-16") ? 2 : 1;
    in += std::min(unit, in_left);
    in_left -= std::min(unit, in_left);
  }
  return text;
}

}  // namespace

std::optional<std::string_view> find_charset(std::string_view declared_name) {
  const std::string name = to_lower(declared_name);
  if (name.empty() || name.front() == ' ') return std::nullopt;
  std::string bare = name;
  std::erase_if(bare, [](char c) { return c == '-' || c == '_' || c == ' '; });
  if (const auto loose = find_row(kLooseNames, bare)) return loose;
  // Hadoop takes any code page for one of IBM's, so it knows cp1252 and not cp1251.
  return find_row(split_list(kJavaNames, '\n'), bare.starts_with("cp") ? "ibm" + bare.substr(2) : name);
}

std::string to_utf8(std::string_view bytes, std::string_view charset) {
  return convert(bytes, charset, "UTF-8");
}

std::string from_utf8(std::string_view utf8, std::string_view charset) {
  return convert(utf8, "UTF-8", charset);
}

}  // namespace capsched
