// Keeps the passwords and tokens of URLs on the command line out of messages, whichever option they were
// given to and however they were mistyped.
#pragma once

#include <string>
#include <string_view>

#include "capsched/diagnostic.hpp"

namespace capsched::cli {

/// Takes note of one word of the command line, if it may be a URL with a secret.
void note_if_url(std::string_view word);

[[nodiscard]] std::string without_typed_secrets(std::string_view text);
[[nodiscard]] Diagnostic without_typed_secrets(Diagnostic diagnostic);

}  // namespace capsched::cli
