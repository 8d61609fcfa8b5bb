// Reads a policy file. docs/policy.md has its form.
#pragma once

#include <string>
#include <string_view>

#include "policy/policy.hpp"

namespace capsched::policy {

/// Throws InputError, with the line, for all that is wrong with it whatever the configuration.
[[nodiscard]] Policy read_policy(std::string_view bytes, const std::string& file);

}  // namespace capsched::policy
