#include "core/resource_types.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace capsched {

std::optional<std::size_t> ResourceTypes::find(std::string_view name) const {
  for (std::size_t type = 0; type < size(); ++type) {
    if (types_[type].name == name) return type;
  }
  return std::nullopt;
}

std::vector<std::string> ResourceTypes::names() const {
  std::vector<std::string> names;
  names.reserve(size());
  for (const ResourceType& type : types_) names.push_back(type.name);
  return names;
}

std::string_view ResourceTypes::short_name(std::size_t type) const {
  return type == kMemory ? std::string_view("memory") : types_[type].name;
}

std::string ResourceTypes::describe(std::size_t type, Amount amount) const {
  constexpr Amount kGiB = 1024;
  if (type != kMemory || amount == kUnlimited || (amount != 0 && amount < kGiB))
    return describe_exactly(type, amount);
  return decimal(static_cast<double>(amount) / kGiB, 1) + " GiB";
}

std::string ResourceTypes::describe_exactly(std::size_t type, Amount amount) const {
  if (amount == kUnlimited) return fmt::format("unlimited {}", short_name(type));
  if (type == kMemory) return with_commas(amount) + " MB";
  if (type == kVcores) return count_of(amount, "vcore");
  return fmt::format("{}{} {}", with_commas(amount), types_[type].unit, types_[type].name);
}

std::string ResourceTypes::describe(const Resources& resources) const {
  std::string text = describe(kMemory, resources[kMemory]);
  for (std::size_t type = kVcores; type < size(); ++type) {
    if (type == kVcores || resources[type] != 0) text += ", " + describe(type, resources[type]);
  }
  return text;
}

}  // namespace capsched
