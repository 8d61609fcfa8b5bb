// The numbers in a value of capacity or maximum-capacity, to change and write back in the admin's own form.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/resource_types.hpp"
#include "engine/queues/capacity_setting.hpp"

namespace capsched::tuning {

struct CapacityText {
  struct Part {
    std::string resource;  ///< as typed; empty in a value without brackets
    std::size_t type = kMemory;
    CapacityKind kind = CapacityKind::kPercent;
    double number = 0;  ///< an amount is in its resource type's unit
    std::string unit;   ///< of an amount, as typed
    double unit_size = 1;
  };

  std::vector<Part> parts;

  /// Nothing for a form that tune leaves alone.
  [[nodiscard]] static std::optional<CapacityText> read(std::string_view text, const ResourceTypes& types);
  [[nodiscard]] std::string text() const;
  /// The part for the same resource, if it is of the same kind.
  [[nodiscard]] Part* like(const Part& other);
};

/// The nearest number above 0 that an admin would type for that part: 5 and not 4.7, 64 GiB and not 61.3.
[[nodiscard]] double round_like(const CapacityText::Part& part, double number);

}  // namespace capsched::tuning
