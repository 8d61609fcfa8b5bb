// YARN's unit suffixes (m, k, Mi, G...), converted exactly.
#pragma once

#include <optional>
#include <string_view>

#include "capsched/resources.hpp"
#include "capsched/result.hpp"

namespace capsched {

/// "" is a unit too.
[[nodiscard]] bool is_unit(std::string_view suffix);

/// Converts between two units and drops the fraction, as Hadoop does. Nothing if it overflows.
[[nodiscard]] std::optional<Amount> convert_units(Amount amount, std::string_view from, std::string_view to);

/// Reads "512", "512Gi" or "1.5Gi" as an amount of `unit`, which is also the unit of a bare number.
/// An amount that is negative, overflows or is not whole is an error, with a message but no place.
[[nodiscard]] Result<Amount> parse_amount(std::string_view text, std::string_view unit);

}  // namespace capsched
