// Tells the findings that an admin should act on from those that are only noise or consequences.
#pragma once

#include <string_view>

#include "engine/queue_tree.hpp"
#include "engine/resolution.hpp"

namespace capsched {

/// Why a finding is only a note; empty if it deserves a warning.
[[nodiscard]] std::string_view excuse_for(const QueueTree& tree, const Resolution& resolution,
                                          const Finding& finding);

}  // namespace capsched
