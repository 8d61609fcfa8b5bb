// The keys whose values may be shown. Hadoop's files also hold passwords, under any name, so this is a list
// of what is allowed.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "config/configuration.hpp"

namespace capsched {

/// Whether the whole key is one that bears on scheduling: a key of the table, on any queue, or one of the few
/// others that the scheduler reads. No output may hold the value of any other key.
[[nodiscard]] bool is_used_key(std::string_view key);

/// The value as typed, or a mask if the key is not used.
[[nodiscard]] std::string_view shown_value(std::string_view key, std::string_view value);

/// Whether a text is fit to be shown as a key's name. The second line of a long secret is not.
[[nodiscard]] bool looks_like_key(std::string_view text);

/// Whether the key is used, or is under a prefix of the scheduler's and so may be a slip for one that is.
[[nodiscard]] bool concerns_scheduling(std::string_view key);

/// The names that the values of used keys refer to as ${variables}, directly or through each other.
[[nodiscard]] std::set<std::string, std::less<>> used_variables(const Configuration& configuration);

}  // namespace capsched
