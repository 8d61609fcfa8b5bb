#include "engine/queues/queue_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "config/keys.hpp"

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

std::optional<QueueId> QueueTree::find(const std::string& name) const {
  if (const auto full = by_path.find(name); full != by_path.end()) return full->second;
  const auto named = by_name.find(name);
  if (named == by_name.end() || named->second.size() != 1) return std::nullopt;
  return named->second.front();
}

bool QueueTree::is_ambiguous(const std::string& name) const {
  const auto named = by_name.find(name);
  return named != by_name.end() && named->second.size() > 1;
}

SourceLocation QueueTree::locate(const Queue& queue, std::string_view setting, std::string_view label) const {
  if (const Property* typed = queue.keys.find(label_infix(label).append(setting))) return typed->where();
  const Property* near = queue.is_root() ? queue.keys.find(name_of(Key::kQueues)) : queue.declaration;
  if (near == nullptr) return {configuration->scheduler_file, 0, queue.key(setting, label)};
  return {std::string(near->file), near->line, queue.key(setting, label)};
}

}  // namespace capsched
