#include "engine/capability.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/keys.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "engine/queues/codes.hpp"
#include "engine/refresh/reread.hpp"

namespace capsched {
namespace {

constexpr OwnQueueKey kCapabilityKey{.word = "capability", .code = code::kBadCapability, .verb = "caps"};

void check_tier_names(const QueueTree& tree, Diagnostics& found) {
  const Property* property = tree.configuration->properties.find(name_of(Key::kTierNames));
  if (property == nullptr) return;
  const auto warn = [&](std::string message) {
    found.push_back({Severity::kWarning, std::string(code::kBadTierNames), std::move(message),
                     "give each tier one name of its own, from the rack up: rack,spine,pod",
                     property->where()});
  };
  const std::string text = expanded(*tree.configuration, *property);
  std::map<std::string_view, int> tiers;
  bool after_blank = false;
  for (const std::string_view item : split(text, ',')) {
    const std::string_view name = trim(item);
    after_blank = after_blank || name.empty();
    if (name.empty()) continue;
    const auto [entry, is_new] = tiers.emplace(name, static_cast<int>(tiers.size()) + 1);
    if (!is_new)
      return warn(fmt::format("{} names two tiers, and means tier {}", quote(name), entry->second));
    if (after_blank)
      return warn(fmt::format("an empty name skips no tier: {} is tier {}", quote(name), entry->second));
  }
}

void check_guarantee(const QueueTree& tree, const Queue& queue, const std::string& label,
                     const Capability& capability, const Resources& guarantee, Diagnostics& found) {
  const auto below = std::ranges::find_if(
      capability, [&](const Capability::value_type& cap) { return cap.second < guarantee[cap.first]; });
  if (below == capability.end()) return;
  const ResourceTypes& types = tree.settings.types;
  found.push_back({Severity::kWarning, std::string(code::kCapabilityBelowGuarantee),
                   fmt::format("{} is guaranteed {}{}, but its capability is {}", queue.path,
                               types.describe_exactly(below->first, guarantee[below->first]), on_label(label),
                               types.describe_exactly(below->first, below->second)),
                   "raise the capability, or lower the capacity so that other queues are guaranteed the rest",
                   tree.configuration->properties.find(capability_key(queue.path, label))->where(),
                   queue.path, label, true});
}

}  // namespace

Capabilities::Capabilities(const QueueTree& tree)
    : OwnQueueSettings(tree, kCapabilityKey, parse_named_amounts) {}

std::string capability_key(std::string_view path, std::string_view label) {
  return kCapabilityKey.of(path, label);
}

Diagnostics check_own_keys(const QueueTree& tree, const Resolution* resolution) {
  const Capabilities capabilities(tree);
  Diagnostics found = capabilities.faults();
  append(found, LendingLimits(tree).faults());
  check_tier_names(tree, found);
  for (std::size_t label = 0; resolution != nullptr && label < resolution->cluster_labels; ++label) {
    const std::string& name = resolution->labels[label].name;
    for (std::size_t at = 0; at < tree.queues.size(); ++at) {
      const Capability* capability = capabilities.find(tree.queues[at], name);
      if (capability == nullptr) continue;
      check_guarantee(tree, tree.queues[at], name, *capability,
                      resolution->at(id_at<QueueId>(at), id_at<LabelId>(label)).min, found);
    }
  }
  return found;
}

}  // namespace capsched
