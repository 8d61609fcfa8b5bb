// Inside, bad input is thrown. The installed calls return it.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "capsched/result.hpp"
#include "core/input_error.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kInvalidCall = "INVALID_CALL";
}  // namespace code

[[nodiscard]] inline Diagnostic misuse(std::string message) {
  return {.code = std::string(code::kInvalidCall), .message = std::move(message)};
}

[[noreturn]] inline void throw_input_error(const Diagnostic& error) {
  throw InputError(error.code, error.where, error.message, error.fix);
}

/// For a call that fails only where the input passes a limit.
template <class T>
auto or_throw(Result<T> result) {
  if (!result) throw_input_error(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// What `work` returns, or the InputError that it throws.
template <class T, class Work>
Result<T> or_error(Work work) {
  try {
    if constexpr (std::is_void_v<T>) {
      work();
      return {};
    } else {
      return work();
    }
  } catch (const InputError& error) {
    return error.diagnostic();
  }
}

}  // namespace capsched
