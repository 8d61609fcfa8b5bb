#include "core/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <ratio>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

/// Wide enough for kMostDigits digits times two scales.
using Wide = boost::multiprecision::int512_t;
constexpr std::size_t kMostDigits = 60;

struct Unit {
  std::string_view suffix;
  std::int64_t times;
  std::int64_t per;
};

constexpr std::array<Unit, 15> kUnits{{{"p", 1, std::pico::den},
                                       {"n", 1, std::nano::den},
                                       {"u", 1, std::micro::den},
                                       {"m", 1, std::milli::den},
                                       {"", 1, 1},
                                       {"k", std::kilo::num, 1},
                                       {"M", std::mega::num, 1},
                                       {"G", std::giga::num, 1},
                                       {"T", std::tera::num, 1},
                                       {"P", std::peta::num, 1},
                                       {"Ki", 1LL << 10, 1},
                                       {"Mi", 1LL << 20, 1},
                                       {"Gi", 1LL << 30, 1},
                                       {"Ti", 1LL << 40, 1},
                                       {"Pi", 1LL << 50, 1}}};

const Unit* find_unit(std::string_view suffix) {
  const auto found = std::ranges::find(kUnits, suffix, &Unit::suffix);
  return found == kUnits.end() ? nullptr : &*found;
}

Diagnostic bad_amount(std::string_view text, std::string_view cause, std::string fix = {}) {
  return {Severity::kError, std::string(code::kBadInput), fmt::format("{} {}", quote(text), cause),
          std::move(fix)};
}

}  // namespace

bool is_unit(std::string_view suffix) { return find_unit(suffix) != nullptr; }

std::optional<Amount> convert_units(Amount amount, std::string_view from, std::string_view to) {
  if (from == to) return amount;
  const Unit* source = find_unit(from);
  const Unit* target = find_unit(to);
  if (source == nullptr || target == nullptr) return std::nullopt;
  const Wide converted = Wide(amount) * source->times * target->per / (Wide(source->per) * target->times);
  if (abs(converted) > kUnlimited) return std::nullopt;
  return converted.convert_to<Amount>();
}

Result<Amount> parse_amount(std::string_view text, std::string_view unit) {
  const std::string_view trimmed = trim(text);
  if (trimmed.starts_with('-')) return bad_amount(text, "is negative");
  const std::string_view number = trimmed.substr(0, trimmed.find_first_not_of("0123456789."));
  const std::string_view suffix = trim(trimmed.substr(number.size()));
  if (number.find_first_not_of('.') == std::string_view::npos || std::ranges::count(number, '.') > 1) {
    return bad_amount(text, "is not an amount", "write a number, with or without a unit: 4096 or 4Gi");
  }
  const Unit* source = find_unit(suffix.empty() ? unit : suffix);
  const Unit* target = find_unit(unit);
  if (source == nullptr || target == nullptr) {
    return bad_amount(
        text, "has a unit that YARN does not know",
        "use Ki, Mi, Gi, Ti or Pi (powers of 1024), or p, n, u, m, k, M, G, T or P (powers of 1000)");
  }
  if (number.size() > kMostDigits) return bad_amount(text, "has too many digits");

  Wide numerator = 0;
  for (const char digit : number) {
    if (digit != '.') numerator = numerator * 10 + (digit - '0');
  }
  Wide denominator = Wide(source->per) * target->times;
  for (std::size_t at = number.find('.'); at < number.size() - 1; ++at) denominator *= 10;
  numerator = numerator * source->times * target->per;
  if (numerator / denominator > kUnlimited) return bad_amount(text, "overflows: the most is 2^63 - 1");
  if (numerator % denominator != 0) {
    const bool binary_meant = unit.ends_with('i') && (suffix == "M" || suffix == "G" || suffix == "T");
    return bad_amount(
        text, unit.empty() ? "is not a whole number" : fmt::format("is not a whole number of {}", unit),
        binary_meant ? fmt::format("{} is a power of 1000; write {}{}i", suffix, number, suffix) : "");
  }
  return (numerator / denominator).convert_to<Amount>();
}

}  // namespace capsched
