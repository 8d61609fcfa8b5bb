// Numbers and lists as Java and Hadoop's Configuration read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace capsched::java {

/// Long.parseLong: a sign and digits of any script, and no spaces.
[[nodiscard]] std::optional<std::int64_t> parse_long(std::string_view text, int radix = 10);
[[nodiscard]] std::optional<int> parse_int(std::string_view text);

/// Configuration.getLong and getInt: trimmed, and 0x starts a hexadecimal number.
[[nodiscard]] std::optional<std::int64_t> parse_configured_long(std::string_view text);
[[nodiscard]] std::optional<int> parse_configured_int(std::string_view text);

/// Float.parseFloat: trimmed; also NaN, Infinity, hexadecimal, and a final f or d.
[[nodiscard]] std::optional<float> parse_float(std::string_view text);
[[nodiscard]] std::optional<double> parse_double(std::string_view text);

/// Configuration.getBoolean: "true" or "false", trimmed, in any case.
[[nodiscard]] std::optional<bool> parse_boolean(std::string_view text);

/// String.split: empty pieces at the end are dropped.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// Configuration.getTrimmedStrings: at commas and line ends.
[[nodiscard]] std::vector<std::string_view> trimmed_strings(std::string_view text);

}  // namespace capsched::java
