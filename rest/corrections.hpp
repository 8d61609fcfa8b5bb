// The keys to set so that a queue has the settings that a ResourceManager reports for it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/queues/queue_tree.hpp"
#include "rest/live_queues.hpp"
#include "rest/switches.hpp"

namespace capsched::rest {

struct Correction {
  std::string setting;               ///< the key, after the queue's path
  std::optional<std::string> value;  ///< none to unset it
};

/// None where the queue's own keys, its ancestors' or the defaults already give what is reported.
/// `readable` are the preemption switches that the report tells.
[[nodiscard]] std::vector<Correction> corrections(const QueueTree& tree, const Queue& queue,
                                                  const LiveQueue& live, std::span<const Switch> readable);

/// The setting's name for a label, such as accessible-node-labels.gpu.capacity.
[[nodiscard]] std::string for_label(std::string_view setting, std::string_view label);

/// "[memory=1024,vcores=1]". A type whose text is "" is left out.
[[nodiscard]] std::string vector_text(const ResourceTypes& types,
                                      const std::function<std::string(std::size_t)>& text_of);
[[nodiscard]] std::string absolute_text(const Resources& amounts, const ResourceTypes& types);

}  // namespace capsched::rest
