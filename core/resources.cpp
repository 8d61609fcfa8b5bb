#include "capsched/resources.hpp"

#include <algorithm>
#include <utility>

namespace capsched {
namespace {

constexpr Amount kLowest = std::numeric_limits<Amount>::min();

}  // namespace

Resources::Resources(std::span<const Amount> amounts) {
  if (amounts.size() > few_.size()) {
    many_.assign(amounts.begin(), amounts.end());
    return;
  }
  few_size_ = amounts.size();
  for (std::size_t type = 0; type < few_.size(); ++type) few_[type] = type < few_size_ ? amounts[type] : 0;
}

std::span<Amount> Resources::widen(std::size_t types) {
  if (many_.empty() && types <= few_.size()) {
    few_size_ = std::max(few_size_, types);
    return {few_.data(), few_size_};
  }
  if (many_.empty()) many_.assign(few_.begin(), few_.begin() + std::exchange(few_size_, 0));
  many_.resize(std::max(many_.size(), types));
  return many_;
}

Resources Resources::filled(std::size_t types, Amount amount) {
  Resources made;
  std::ranges::fill(made.widen(types), amount);
  return made;
}

bool Resources::is_zero() const {
  return std::ranges::all_of(amounts(), [](Amount amount) { return amount == 0; });
}

Resources& Resources::operator+=(const Resources& other) {
  const std::span<Amount> own = widen(other.size());
  for (std::size_t type = 0; type < other.size(); ++type) {
    const Amount added = other[type];
    Amount& amount = own[type];
    if (__builtin_add_overflow(amount, added, &amount)) amount = added > 0 ? kUnlimited : kLowest;
  }
  return *this;
}

Resources& Resources::operator-=(const Resources& other) {
  const std::span<Amount> own = widen(other.size());
  for (std::size_t type = 0; type < other.size(); ++type) {
    const Amount taken = other[type];
    Amount& amount = own[type];
    if (__builtin_sub_overflow(amount, taken, &amount)) amount = taken < 0 ? kUnlimited : kLowest;
  }
  return *this;
}

bool Resources::operator==(const Resources& other) const {
  for (std::size_t type = 0; type < std::max(size(), other.size()); ++type) {
    if ((*this)[type] != other[type]) return false;
  }
  return true;
}

bool fits_in(const Resources& ask, const Resources& room, Calculator calculator) {
  const std::size_t counted = calculator == Calculator::kMemoryOnly ? 1 : std::max(ask.size(), room.size());
  for (std::size_t type = 0; type < counted; ++type) {
    if (ask[type] > room[type]) return false;
  }
  return true;
}

}  // namespace capsched
