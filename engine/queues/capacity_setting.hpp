// The value of a capacity or maximum-capacity key.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capsched/resources.hpp"

namespace capsched {

struct Property;

/// In the order in which a parent's resources are handed out.
enum class CapacityKind : std::uint8_t { kAbsolute, kPercent, kWeight };

struct Capacity {
  CapacityKind kind = CapacityKind::kAbsolute;
  double value = 0;  ///< an amount, a number out of 100, or a weight; it has passed through a float
  double typed = 0;  ///< the same before that
  bool operator==(const Capacity&) const = default;
};

/// Hadoop reads each such value with two parsers that disagree. Both must accept it, in either mode.
struct CapacitySetting {
  const Property* source = nullptr;  ///< null if the key is not set
  std::string text;                  ///< with its variables replaced

  bool refused = false;  ///< an error has been reported, and the rest is made up

  // The legacy reading.
  double typed = 0;          ///< the percentage or weight, before it became a float
  float fraction = 0;        ///< of the parent: the percentage over 100
  float weight = -1;         ///< negative if there is none
  bool is_absolute = false;  ///< in brackets, and without a percent sign
  Resources amounts;         ///< all 0 unless it is absolute and names some memory

  // The vector reading.
  std::vector<Capacity> vector;  ///< by resource type; empty if the parser makes nothing of the text
  std::vector<std::string> unknown_resources;
  bool all_absolute = false;  ///< over the vector's entries, unknown ones too
  bool any_absolute = false;

  bool operator==(const CapacitySetting&) const = default;
};

}  // namespace capsched
