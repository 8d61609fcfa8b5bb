#include "config/java_values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <string>

#include "core/text.hpp"

namespace capsched::java {
namespace {

/// The digit 0 of each script in Unicode's basic plane.
constexpr std::array<char32_t, 37> kZeros{
    0x30,   0x660,  0x6F0,  0x7C0,  0x966,  0x9E6,  0xA66,  0xAE6,  0xB66,  0xBE6,  0xC66,  0xCE6,  0xD66,
    0xDE6,  0xE50,  0xED0,  0xF20,  0x1040, 0x1090, 0x17E0, 0x1810, 0x1946, 0x19D0, 0x1A80, 0x1A90, 0x1B50,
    0x1BB0, 0x1C40, 0x1C50, 0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0, 0xFF10};

std::string with_ascii_digits(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    const char32_t c = take_character(text).value_or(U'?');
    const auto zero =
        std::ranges::find_if(kZeros, [c](char32_t first) { return c >= first && c < first + 10; });
    ascii.push_back(static_cast<char>(zero != kZeros.end() ? U'0' + (c - *zero) : c < 0x80 ? c : U'?'));
  }
  return ascii;
}

std::optional<int> narrow(std::optional<std::int64_t> number) {
  if (!number || *number != static_cast<int>(*number)) return std::nullopt;
  return static_cast<int>(*number);
}

bool starts_hexadecimal(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

/// For a number that is out of range, whether it is too small rather than too large.
bool underflows(std::string_view number, bool hexadecimal) {
  const std::size_t exponent = number.find_first_of(hexadecimal ? "pP" : "eE");
  if (exponent != std::string_view::npos) return number.substr(exponent + 1).starts_with('-');
  return number.find_first_not_of('0') == number.find('.');
}

template <class Real>
std::optional<Real> parse_unsigned_real(std::string_view text) {
  if (text == "NaN") return std::numeric_limits<Real>::quiet_NaN();
  if (text == "Infinity") return std::numeric_limits<Real>::infinity();
  const bool hexadecimal = starts_hexadecimal(text);
  if (hexadecimal) {
    if (text.find_first_of("pP") == std::string_view::npos) return std::nullopt;
    text.remove_prefix(2);
  }
  if (!text.empty() && std::string_view("fFdD").find(text.back()) != std::string_view::npos)
    text.remove_suffix(1);
  if (text.find_first_of(hexadecimal ? ".0123456789abcdefABCDEF" : ".0123456789") != 0) return std::nullopt;
  Real number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(
      text.data(), end, number, hexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (stop != end) return std::nullopt;
  if (error == std::errc::result_out_of_range)
    return underflows(text, hexadecimal) ? 0 : std::numeric_limits<Real>::infinity();
  return number;
}

template <class Real>
std::optional<Real> parse_real(std::string_view text) {
  // Most numbers are a few plain digits.
  if (const auto whole = parse_all<std::uint16_t>(text)) return static_cast<Real>(*whole);
  text = trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::optional<Real> number = parse_unsigned_real<Real>(text);
  return number && negative ? -*number : number;
}

}  // namespace

std::optional<std::int64_t> parse_long(std::string_view text, int radix) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return is_ascii(text) ? parse_all<std::int64_t>(text, radix)
                        : parse_all<std::int64_t>(with_ascii_digits(text), radix);
}

std::optional<int> parse_int(std::string_view text) { return narrow(parse_long(text)); }

std::optional<std::int64_t> parse_configured_long(std::string_view text) {
  text = trim(text);
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  if (!starts_hexadecimal(text.substr(sign))) return parse_long(text);
  return parse_long(std::string(text.substr(0, sign)).append(text.substr(sign + 2)), 16);
}

std::optional<int> parse_configured_int(std::string_view text) { return narrow(parse_configured_long(text)); }

std::optional<float> parse_float(std::string_view text) { return parse_real<float>(text); }

std::optional<double> parse_double(std::string_view text) { return parse_real<double>(text); }

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = to_lower(trim(text));
  if (word != "true" && word != "false") return std::nullopt;
  return word == "true";
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces = capsched::split(text, separator);
  while (!text.empty() && !pieces.empty() && pieces.back().empty()) pieces.pop_back();
  return pieces;
}

std::vector<std::string_view> trimmed_strings(std::string_view text) {
  std::vector<std::string_view> pieces;
  for (const std::string_view between_commas : capsched::split(text, ',')) {
    const std::vector<std::string_view> lines = split_list(between_commas, '\n');
    if (lines.empty()) pieces.emplace_back();
    pieces.insert(pieces.end(), lines.begin(), lines.end());
  }
  while (!pieces.empty() && pieces.back().empty()) pieces.pop_back();
  return pieces;
}

}  // namespace capsched::java
