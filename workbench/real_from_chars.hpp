// std::from_chars for real numbers, which emscripten's libc++ 19 lacks. The build puts it before every
// source.
#pragma once

#include <charconv>

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 200000

#include <cerrno>
#include <cmath>
#include <concepts>
#include <cstdlib>
#include <string>

namespace std {

/// strtod also takes white space, a plus sign and "0x" in front, so it is not shown those.
template <floating_point Real>
from_chars_result from_chars(const char* first, const char* last, Real& number,
                             chars_format format = chars_format::general) {
  const bool is_negative = first != last && *first == '-';
  const char* start = first + (is_negative ? 1 : 0);
  const string_view rest(start, last);
  const string_view prefix = format == chars_format::hex ? "0x" : "";
  const string text = string(prefix).append(rest.substr(0, rest.find_first_of("xX \t\n\v\f\r")));
  if (rest.starts_with('+') || rest.starts_with('-')) return {first, errc::invalid_argument};
  char* end = nullptr;
  Real value = 0;
  errno = 0;
  if constexpr (same_as<Real, float>) value = strtof(text.c_str(), &end);
  if constexpr (same_as<Real, double>) value = strtod(text.c_str(), &end);
  if constexpr (same_as<Real, long double>) value = strtold(text.c_str(), &end);
  const ptrdiff_t length = end - text.c_str() - ssize(prefix);
  if (length <= 0) return {first, errc::invalid_argument};
  if (errno == ERANGE && (value == 0 || isinf(value))) return {start + length, errc::result_out_of_range};
  number = is_negative ? -value : value;
  return {start + length, errc()};
}

}  // namespace std

#endif
