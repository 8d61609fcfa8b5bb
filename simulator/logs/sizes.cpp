#include "simulator/logs/sizes.hpp"

#include <algorithm>
#include <map>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "simulator/logs/scanner.hpp"

namespace capsched::sim::logs {
namespace {

/// Far past any cluster's, and small enough for sums.
constexpr Amount kMostLogged = Amount{1} << 53;

bool is_in_range(Amount amount) { return amount >= -kMostLogged && amount <= kMostLogged; }

/// "5G" as 5 and "G".
std::optional<std::pair<Amount, std::string_view>> split_unit(std::string_view text) {
  Scanner scan(text, true);
  const auto amount = scan.number<Amount>();
  const std::string_view unit = scan.rest();
  const bool is_unit = unit.size() <= 2 && unit.find_first_not_of("pnumkKMGTPi") == std::string_view::npos;
  return scan.ok() && is_unit && is_in_range(amount) ? std::optional(std::pair(amount, unit)) : std::nullopt;
}

}  // namespace

std::optional<LoggedSize> parse_size(std::string_view text) {
  Scanner scan(text, true);
  LoggedSize size;
  scan.expect("<memory:");
  size.memory_mb = scan.number<Amount>();
  scan.expect(", vCores:");
  size.vcores = scan.number<Amount>();
  const std::string_view others = scan.until(">");
  if (!scan.ok() || !is_in_range(size.memory_mb) || !is_in_range(size.vcores)) return std::nullopt;
  if (!others.empty() && !others.starts_with(',')) return std::nullopt;
  for (const std::string_view other : split_list(others)) {
    const std::size_t colon = other.rfind(':');
    if (colon == 0 || colon > limits::kNameBytes || size.others.size() == limits::kResourceTypes)
      return std::nullopt;
    const std::string_view amount = trim(other.substr(colon + 1));
    const auto parts = split_unit(amount);
    if (!parts) return std::nullopt;
    if (parts->first != 0) size.others.emplace_back(as_utf8(other.substr(0, colon)), amount);
  }
  std::ranges::sort(size.others);
  return size;
}

std::optional<LoggedSize> combine(const LoggedSize& a, const LoggedSize& b, int sign) {
  LoggedSize sum{a.memory_mb + sign * b.memory_mb, a.vcores + sign * b.vcores};
  std::map<std::string_view, std::pair<Amount, std::string_view>> others;
  for (const auto& [size, factor] : {std::pair(&a, 1), std::pair(&b, sign)}) {
    for (const auto& [name, text] : size->others) {
      const auto parts = split_unit(text);
      if (!parts) return std::nullopt;
      auto& [amount, unit] = others.try_emplace(name, 0, parts->second).first->second;
      if (unit != parts->second) return std::nullopt;
      amount += factor * parts->first;
    }
  }
  for (const auto& [name, amount] : others) {
    if (amount.first != 0)
      sum.others.emplace_back(name, std::to_string(amount.first) + std::string(amount.second));
  }
  return is_in_range(sum.memory_mb) && is_in_range(sum.vcores) ? std::optional(sum) : std::nullopt;
}

}  // namespace capsched::sim::logs
