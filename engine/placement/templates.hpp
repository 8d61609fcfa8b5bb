// The templates of auto-created queues.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "config/key_reader.hpp"
#include "engine/queues/queue_tree.hpp"

namespace capsched {

inline constexpr std::string_view kLeafTemplate = "leaf-queue-template";

/// The capacities in a managed parent's template: for "", then for each label that it names. `keys`
/// stands at the parent.
[[nodiscard]] std::vector<LabelSettings> read_template_capacities(const KeyReader& keys,
                                                                  const ResourceTypes& types);

/// How much of its parent's guarantee a managed parent's leaf takes on a label, where 1 is all.
[[nodiscard]] float share_of_parent(const Queue& parent, const LabelSettings& leaf);

/// The levels that may be made below the queue at `keys`. `scheduler` stands at yarn.scheduler.capacity.
[[nodiscard]] int max_created_depth(const KeyReader& scheduler, const KeyReader& keys);

/// What Hadoop checks of a parent's creation keys at start.
void check_creation_keys(const QueueTree& tree, const Queue& parent, const KeyReader& scheduler);

struct CreatedKeys {
  std::shared_ptr<const Properties> keys;  ///< each with the file and line of the template that gave it
  std::vector<std::string> defaulted;      ///< the labels on which no key gives it a capacity
};
/// For `child`, which is about to be made under `parent`. It gets no guarantee on the labels in `exhausted`.
[[nodiscard]] CreatedKeys keys_from_templates(const QueueTree& tree, const Queue& parent, const Queue& child,
                                              const KeyReader& scheduler,
                                              const std::vector<std::string>& exhausted);

/// The key of the configuration that gives an auto-created queue a setting or, if none does, the one that
/// would.
[[nodiscard]] std::string key_behind(const QueueTree& tree, const Queue& parent, const Queue& child,
                                     std::string_view setting, std::string_view label = "");

}  // namespace capsched
