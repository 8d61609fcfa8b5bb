// Configurations that are put together from others.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "config/configuration.hpp"

namespace capsched::diff {

/// As if these keys had been set at the end of the scheduler's file.
[[nodiscard]] std::shared_ptr<const Configuration> with_settings(
    const Configuration& files, const std::vector<std::pair<std::string, std::string>>& settings);

/// A scheduler file that was read alone, as if it had been put into `folder`.
[[nodiscard]] std::shared_ptr<const Configuration> in_folder(const Configuration& file,
                                                             const Configuration& folder);

}  // namespace capsched::diff
