#include "engine/lending_limit.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {
namespace {

constexpr OwnQueueKey kLendingLimitKey{.word = "lending-limit",
                                       .code = code::kBadLendingLimit,
                                       .verb = "limits",
                                       .why_not_root = "the root has no other queue to lend to"};

constexpr std::int64_t kBillion = 1'000'000'000;
/// A billionth is this decimal of a percentage.
constexpr int kBillionthDecimal = 7;

/// Reads "25", "25%" or "12.5%" from its digits, since 0.29 * 100 is below 29 in floating point. Decimals
/// past a billionth are dropped.
std::optional<std::int64_t> billionths_in(std::string_view text) {
  if (text.ends_with('%')) text = trim(text.substr(0, text.size() - 1));
  if (text.find_first_not_of("0123456789.") != std::string_view::npos) return std::nullopt;
  if (const std::optional<double> percent = parse_all<double>(text); !percent || *percent > 100)
    return std::nullopt;
  const std::size_t point = std::min(text.find('.'), text.size());
  std::string decimals(text.substr(std::min(point + 1, text.size())));
  decimals.resize(kBillionthDecimal, '0');
  return parse_all<std::int64_t>(std::string(text.substr(0, point)) + decimals);
}

Result<LendingLimit> parse_lending_limit(std::string_view text, const ResourceTypes& types) {
  if (text.starts_with('[')) {
    Result<NamedAmounts> amounts = parse_named_amounts(text, types);
    if (!amounts) return amounts.error();
    return LendingLimit{.amounts = std::move(*amounts)};
  }
  if (const std::optional<std::int64_t> share = billionths_in(text)) return LendingLimit{.billionths = share};
  return own_key_fault(quote(text) + " is neither a percentage from 0 to 100 nor a list in brackets",
                       "write a percentage of the guarantee, such as 25%, or absolute amounts, such as "
                       "[memory=64Gi,vcores=8]");
}

}  // namespace

std::optional<double> LendingLimit::percent() const {
  if (!billionths) return std::nullopt;
  return static_cast<double>(*billionths) * 100 / kBillion;
}

Resources LendingLimit::unlent(const Resources& guarantee) const {
  Resources kept = Resources::filled(guarantee.size());
  for (std::size_t type = 0; type < guarantee.size(); ++type) {
    const Amount whole = std::max<Amount>(guarantee[type], 0);
    if (billionths) {
      // In two parts, so that no product overflows.
      kept.set(type, whole - (whole / kBillion * *billionths + whole % kBillion * *billionths / kBillion));
    } else if (const auto named = amounts.find(type); named != amounts.end()) {
      kept.set(type, std::max<Amount>(whole - named->second, 0));
    }
  }
  return kept;
}

LendingLimits::LendingLimits(const QueueTree& tree)
    : OwnQueueSettings(tree, kLendingLimitKey, parse_lending_limit) {}

std::string lending_limit_key(std::string_view path, std::string_view label) {
  return kLendingLimitKey.of(path, label);
}

std::string describe(const LendingLimit& limit, const ResourceTypes& types) {
  const std::optional<double> percent = limit.percent();
  return percent ? decimal(*percent, kBillionthDecimal) + "% of its guarantee"
                 : describe(limit.amounts, types);
}

}  // namespace capsched
