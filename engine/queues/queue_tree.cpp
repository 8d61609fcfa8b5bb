#include "engine/queues/queue_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace capsched {

std::string_view name_of(Ordering ordering) {
  constexpr std::array<std::string_view, 4> kNames{"fifo", "fair", "utilization", "priority-utilization"};
  return kNames.at(static_cast<std::size_t>(ordering));
}
namespace {

std::string label_infix(std::string_view label) {
  return label.empty() ? "" : fmt::format("{}.{}.", name_of(Key::kAccessibleLabels), label);
}

}  // namespace

const UserWeight* UserWeights::find(std::string_view user) const {
  const auto found = own.find(user);
  if (found != own.end()) return &found->second;
  return inherited ? inherited->find(user) : nullptr;
}

float Queue::weight_of(std::string_view user) const {
  const UserWeight* weight = user_weights ? user_weights->find(user) : nullptr;
  return weight != nullptr ? weight->value : 1;
}

const LabelSettings* Queue::settings_for(std::string_view label) const {
  if (label.empty() && !labels.empty()) return &labels.front();
  const auto found = std::ranges::lower_bound(labels, label, {}, &LabelSettings::label);
  return found != labels.end() && found->label == label ? &*found : nullptr;
}

bool Queue::can_access(std::string_view label) const {
  return label.empty() || std::ranges::binary_search(accessible_labels, std::string_view("*")) ||
         std::ranges::binary_search(accessible_labels, label);
}

std::string Queue::key(std::string_view setting, std::string_view label) const {
  return fmt::format("{}.{}.{}{}", kSchedulerPrefix, path, label_infix(label), setting);
}

const Property* Queue::typed_allocation(std::size_t type, HadoopVersion version) const {
  const Property* whole =
      knows(version, Key::kQueueMaxAllocation) ? typed(Key::kQueueMaxAllocation) : nullptr;
  if (whole != nullptr || type > kVcores) return whole;
  return typed(type == kMemory ? Key::kQueueMaxAllocationMb : Key::kQueueMaxAllocationVcores);
}

const Property* QueueTree::typed(Key key) const {
  const bool of_site = spec_of(key).scope == KeyScope::kSite;
  return (of_site ? configuration->properties.root() : scheduler_keys()).find(name_of(key));
}

std::string QueueTree::allocation_key(std::size_t type) const {
  std::string of_type =
      fmt::format("{}.{}.maximum-allocation", name_of(Key::kResourceTypes), settings.types[type].name);
  if (type > kVcores || configuration->properties.find(of_type) != nullptr) return of_type;
  return std::string(name_of(type == kMemory ? Key::kMaxAllocationMb : Key::kMaxAllocationVcores));
}

const Queue* QueueTree::at_path(const std::string& path) const {
  const auto found = by_path.find(path);
  return found != by_path.end() ? &(*this)[found->second] : nullptr;
}

std::optional<QueueId> QueueTree::find(const std::string& name) const {
  if (const auto full = by_path.find(name); full != by_path.end()) return full->second;
  const auto named = by_name.find(name);
  if (named == by_name.end() || named->second.size() != 1) return std::nullopt;
  return named->second.front();
}

std::optional<QueueId> QueueTree::look_up(const std::string& name) const {
  if (settings.has(Trait::kFullPaths) || name == "root") return find(name);
  const auto named = by_name.find(name);
  return named != by_name.end() ? std::optional(named->second.front()) : std::nullopt;
}

bool QueueTree::has_lost_name(const Queue& queue) const {
  if (settings.has(Trait::kFullPaths)) return false;
  const std::optional<QueueId> holder = look_up(queue.name);
  return holder && (*this)[*holder].path != queue.path;
}

bool QueueTree::is_ambiguous(const std::string& name) const {
  const auto named = by_name.find(name);
  return named != by_name.end() && named->second.size() > 1;
}

SourceLocation QueueTree::locate(const Queue& queue, std::string_view setting, std::string_view label) const {
  if (const Property* typed = queue.keys.find(label_infix(label).append(setting))) return typed->where();
  const Property* near = queue.is_root() ? queue.typed(Key::kQueues) : queue.declaration;
  if (near == nullptr) return {configuration->scheduler_file, 0, queue.key(setting, label)};
  return {std::string(near->file), near->line, queue.key(setting, label)};
}

}  // namespace capsched
