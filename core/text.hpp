// Small string helpers, and the escaping that keeps users' text from acting on a terminal.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace capsched {

/// What is shown in place of a text that may be a secret.
inline constexpr std::string_view kMask = "***";

/// Drops spaces and ASCII control characters at both ends, as Java's String.trim does.
[[nodiscard]] std::string_view trim(std::string_view text);

/// Every piece, empty ones too.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// The trimmed pieces that are not empty.
[[nodiscard]] std::vector<std::string_view> split_list(std::string_view text, char separator = ',');

[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The number that the whole text is, as std::from_chars reads it.
template <class Number, class... Radix>
[[nodiscard]] std::optional<Number> parse_all(std::string_view text, Radix... radix) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, radix...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

[[nodiscard]] bool is_ascii(std::string_view text);

/// Each byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::string as_utf8(std::string_view text);

/// Removes the first character of a text that is not empty. For a byte that is not UTF-8, removes
/// that byte and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);

/// Writes control characters, invisible format characters and bytes that are not UTF-8 as escapes.
[[nodiscard]] std::string printable(std::string_view text);

/// A URL without what may be its password, or the values of its query. Its scheme may be mistyped or missing.
[[nodiscard]] std::string masked_url(std::string_view url);

/// The same for each word of a text that has "://" in it.
[[nodiscard]] std::string with_masked_urls(std::string_view text);

/// A user's text for a message: in double quotes, and cut short if it is long. Not yet printable.
[[nodiscard]] std::string quote(std::string_view text);

/// "a, b and c", or past `most` items "a, b, c and 7 more".
[[nodiscard]] std::string list_of(std::span<const std::string> items, std::size_t most = 6);

/// 1234567 as "1,234,567".
[[nodiscard]] std::string with_commas(std::int64_t number);

/// "1 node", "2 nodes".
[[nodiscard]] std::string count_of(std::int64_t count, std::string_view noun);

/// At most `decimals` decimals, and no trailing zeros.
[[nodiscard]] std::string decimal(double number, int decimals = 2);

/// The candidate that `word` is most likely a misspelling of, if any is close.
[[nodiscard]] std::optional<std::string_view> likely_meant(std::string_view word,
                                                           std::span<const std::string_view> candidates);

/// The same, if no other candidate is as close.
[[nodiscard]] std::optional<std::string_view> surely_meant(std::string_view word,
                                                           std::span<const std::string_view> candidates);

/// " on label x", or nothing for the default partition.
[[nodiscard]] std::string on_label(std::string_view label);

}  // namespace capsched
