// A used key may refer to any other as a ${variable}, a password too. A complaint about the result does not
// repeat what came from there.
#pragma once

#include "config/substitution.hpp"

namespace capsched {

/// Takes out of a finding about `key` what its value has from keys that are not used.
void mask_borrowed(const Substitution& variables, std::string_view key, std::string& message,
                   std::string& fix);

}  // namespace capsched
