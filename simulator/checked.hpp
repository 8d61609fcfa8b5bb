// The scheduler refuses the simulator's calls only for bad input, or where the input passes a limit.
#pragma once

#include <type_traits>
#include <utility>

#include "plan/errors.hpp"

namespace capsched::sim {

/// Whether it is about the simulator's input, and no verdict of Hadoop's.
[[nodiscard]] inline bool is_input_error(const Diagnostic& error) {
  return error.code == code::kBadInput || error.code == code::kLimitExceeded ||
         error.code == code::kInvalidCall;
}

[[noreturn]] inline void cannot_simulate(const Diagnostic& error) {
  if (error.code != code::kInvalidCall) throw_input_error(error);
  throw InputError(code::kLimitExceeded, {}, "cannot simulate this: " + error.message);
}

template <class T>
auto checked(Result<T> result) {
  if (!result) cannot_simulate(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace capsched::sim
