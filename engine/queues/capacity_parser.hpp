// Reads capacity and maximum-capacity values.
#pragma once

#include "config/key_reader.hpp"
#include "core/resource_types.hpp"
#include "engine/queues/capacity_setting.hpp"

namespace capsched {

/// Which key it is; Hadoop checks each a little differently.
struct CapacityRole {
  bool is_maximum = false;
  bool has_label = false;
  bool of_root = false;
};

/// `reader` stands where the key's last part begins.
[[nodiscard]] CapacitySetting read_capacity(const KeyReader& reader, CapacityRole role,
                                            const ResourceTypes& types);

/// The setting that typing this percentage gives.
[[nodiscard]] CapacitySetting percentage_setting(float percent, const ResourceTypes& types);

}  // namespace capsched
