#include "engine/capability.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "config/borrowed_values.hpp"
#include "config/keys.hpp"
#include "config/substitution.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "engine/placement/targets.hpp"
#include "engine/queues/codes.hpp"
#include "engine/refresh/reread.hpp"

namespace capsched {
namespace {

constexpr std::string_view kOwnPrefix = "capsched.";
constexpr std::string_view kCapabilityWord = "capability";
constexpr std::string_view kLabelInfix = ".accessible-node-labels.";

Diagnostic bad_capability(std::string message, std::string fix) {
  return {Severity::kWarning, std::string(code::kBadCapability), std::move(message), std::move(fix)};
}

Result<Capability> parse_capability(std::string_view text, const ResourceTypes& types) {
  const std::string example = "write absolute amounts, such as [memory=64Gi,vcores=8]";
  if (text.empty()) return Capability();
  if (!text.starts_with('[') || !text.ends_with(']'))
    return bad_capability(quote(text) + " is not a list in brackets", example);
  Capability capability;
  for (const std::string_view item : split_list(text.substr(1, text.size() - 2))) {
    const std::vector<std::string_view> sides = split(item, '=');
    if (sides.size() != 2) return bad_capability(quote(item) + " is not NAME=AMOUNT", example);
    const std::string_view name = trim(sides[0]);
    const std::optional<std::size_t> type = name == "memory" ? kMemory : types.find(name);
    if (!type) {
      return bad_capability(quote(name) + " is no resource type", "the types are " + list_of(types.names()) +
                                                                      "; yarn.resource-types declares more");
    }
    const Result<Amount> most = parse_amount(trim(sides[1]), types[*type].unit);
    if (!most) return bad_capability(fmt::format("in {}, {}", quote(item), most.error().message), example);
    if (!capability.emplace(*type, *most).second)
      return bad_capability(quote(name) + " is named twice", "keep one of the two");
  }
  return capability;
}

/// Whether the queue is declared, or may be auto-created.
bool can_exist(const QueueTree& tree, std::string path) {
  if (tree.by_path.contains(path)) return true;
  for (std::size_t dot = path.rfind('.'); dot != std::string::npos; dot = path.rfind('.')) {
    path.resize(dot);
    if (const Queue* above = tree.at_path(path)) return above->creates_queues;
  }
  return false;
}

/// `owner` is what stands between the prefix and the last word of the key.
std::optional<Diagnostic> unknown_owner(const QueueTree& tree, std::string_view owner) {
  const std::string path(owner.substr(0, owner.find(kLabelInfix)));
  if (can_exist(tree, path)) return std::nullopt;
  if (const std::optional<QueueId> named = tree.find(path))
    return bad_capability("it needs the queue's full path", "write " + tree[*named].path);
  Obstacle why = not_found(tree, path);
  return bad_capability(std::move(why.cause), std::move(why.fix));
}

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

Capabilities::Capabilities(const QueueTree& tree) {
  for (const Property* property : tree.configuration->properties.root().at("capsched").all())
    read(tree, *property);
}

void Capabilities::read(const QueueTree& tree, const Property& property) {
  const std::string_view key = property.key;
  const std::size_t last_dot = key.rfind('.');
  if (last_dot == std::string_view::npos || last_dot < kOwnPrefix.size()) return;
  const std::string_view word = key.substr(last_dot + 1);
  const bool is_exact = word == kCapabilityWord;
  // A "capacity" is taken for Hadoop's key under a mistyped prefix, and reported as that.
  if (!is_exact && (word == "capacity" || !likely_meant(word, std::array{kCapabilityWord}))) return;
  const auto warn = [&](Diagnostic fault, std::string_view effect) {
    fault.message = fmt::format("{} caps {}: {}", key, effect, fault.message);
    fault.where = property.where();
    mask_borrowed(Substitution(tree.configuration->properties, tree.configuration->environment), key,
                  fault.message, fault.fix);
    faults_.push_back(std::move(fault));
  };
  if (!is_exact) return warn(bad_capability(quote(word) + " is no setting", "write capability"), "nothing");
  const Result<Capability> capability =
      parse_capability(trim(expanded(*tree.configuration, property)), tree.settings.types);
  if (capability && !capability->empty()) by_key_.emplace(key, *capability);
  if (const auto unknown = unknown_owner(tree, key.substr(0, last_dot).substr(kOwnPrefix.size()))) {
    warn(*unknown, "no queue of this configuration");
  } else if (!capability) {
    warn(capability.error(), "nothing");
  }
}

const Capability* Capabilities::find(const Queue& queue, std::string_view label) const {
  return queue.shadowed ? nullptr : find(queue.path, label);
}

const Capability* Capabilities::find(std::string_view path, std::string_view label) const {
  if (by_key_.empty()) return nullptr;
  const auto found = by_key_.find(capability_key(path, label));
  return found == by_key_.end() ? nullptr : &found->second;
}

std::string capability_key(std::string_view path, std::string_view label) {
  return fmt::format("{}{}{}{}.{}", kOwnPrefix, path, label.empty() ? "" : kLabelInfix, label,
                     kCapabilityWord);
}

std::string describe(const Capability& capability, const ResourceTypes& types) {
  std::vector<std::string> amounts;
  for (const auto& [type, most] : capability) amounts.push_back(types.describe(type, most));
  return fmt::format("{}", fmt::join(amounts, ", "));
}

Diagnostics check_own_keys(const QueueTree& tree, const Resolution* resolution) {
  const Capabilities capabilities(tree);
  Diagnostics found = capabilities.faults();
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
