// Lets a test look at the error that an input gets.
#pragma once

#include <string>

#include "core/input_error.hpp"

namespace capsched {

/// "FILE:LINE: CODE: MESSAGE (FIX)" of the InputError that `read` throws.
template <class Read>
std::string input_error_of(const Read& read) {
  try {
    read();
  } catch (const InputError& error) {
    const Diagnostic& found = error.diagnostic();
    return found.where.file + ":" + std::to_string(found.where.line) + ": " + found.code + ": " +
           found.message + (found.fix.empty() ? "" : " (" + found.fix + ")");
  }
  return "no error";
}

}  // namespace capsched
