// Ends the reading of an input that is no business of Hadoop's: a cluster, a workload, an option.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "capsched/diagnostic.hpp"

namespace capsched {

namespace code {
inline constexpr std::string_view kBadInput = "BAD_INPUT";
inline constexpr std::string_view kCannotOpen = "CANNOT_OPEN";
inline constexpr std::string_view kLimitExceeded = "LIMIT_EXCEEDED";
}  // namespace code

/// The program reports it and exits with status 2. It never leaves the installed interface.
class InputError : public std::runtime_error {
 public:
  InputError(std::string_view code, SourceLocation where, const std::string& message, std::string fix = {})
      : std::runtime_error(message),
        diagnostic_{Severity::kError, std::string(code), message, std::move(fix), std::move(where)} {}

  [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

}  // namespace capsched
