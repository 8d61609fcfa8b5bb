#include "capsched/resources.hpp"

#include <algorithm>

namespace capsched {
namespace {

constexpr Amount kLowest = std::numeric_limits<Amount>::min();

}  // namespace

Resources Resources::filled(std::size_t types, Amount amount) {
  Resources made;
  made.amounts_.assign(types, amount);
  return made;
}

void Resources::set(std::size_t type, Amount amount) {
  if (type >= size()) amounts_.resize(type + 1);
  amounts_[type] = amount;
}

bool Resources::is_zero() const {
  return std::ranges::all_of(amounts_, [](Amount amount) { return amount == 0; });
}

Resources& Resources::operator+=(const Resources& other) {
  amounts_.resize(std::max(size(), other.size()));
  for (std::size_t type = 0; type < other.size(); ++type) {
    const Amount added = other[type];
    Amount& amount = amounts_[type];
    if (__builtin_add_overflow(amount, added, &amount)) amount = added > 0 ? kUnlimited : kLowest;
  }
  return *this;
}

Resources& Resources::operator-=(const Resources& other) {
  amounts_.resize(std::max(size(), other.size()));
  for (std::size_t type = 0; type < other.size(); ++type) {
    const Amount taken = other[type];
    Amount& amount = amounts_[type];
    if (__builtin_sub_overflow(amount, taken, &amount)) amount = taken < 0 ? kUnlimited : kLowest;
  }
  return *this;
}

bool Resources::operator==(const Resources& other) const {
  return fits_in(*this, other) && fits_in(other, *this);
}

bool fits_in(const Resources& ask, const Resources& room, Calculator calculator) {
  const std::size_t counted = calculator == Calculator::kMemoryOnly ? 1 : std::max(ask.size(), room.size());
  for (std::size_t type = 0; type < counted; ++type) {
    if (ask[type] > room[type]) return false;
  }
  return true;
}

}  // namespace capsched
