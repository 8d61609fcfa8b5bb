#include "engine/capacity/capacity_errors.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "engine/queues/codes.hpp"

namespace capsched {

std::string Use::describe() const {
  const CapacitySetting& min = settings->min;
  return fmt::format("{} has {}{}", queue->path, min.source != nullptr ? quote(min.text) : "no capacity",
                     on_label(settings->label));
}

Diagnostic& CapacityErrors::error(std::string_view code, const Queue& queue, Key key,
                                  const std::string& label, std::string message, std::string fix) {
  errors_.push_back({Severity::kError, std::string(code), std::move(message), std::move(fix),
                     tree_.locate(queue, name_of(key), label), queue.path, label, true});
  return errors_.back();
}

void CapacityErrors::wrong_sum(const Queue& parent, const LabelSettings& label) {
  double sum = 0;
  std::vector<std::string> terms;
  const Queue* unset = nullptr;
  const Queue* last = &tree_[parent.children.back()];
  for (const QueueId id : parent.children) {
    const Queue& child = tree_[id];
    const LabelSettings* settings = child.settings_for(label.label);
    const bool is_set = settings != nullptr && settings->min.source != nullptr;
    terms.push_back(fmt::format("{} {}", child.name.empty() ? "(no name)" : child.name,
                                is_set ? decimal(settings->min.typed, 4) : "unset"));
    sum += is_set ? settings->min.typed : 0;
    if (is_set) last = &child;
    if (!is_set && unset == nullptr && child.can_access(label.label)) unset = &child;
  }
  const std::string gap = decimal(std::abs(100 - sum), 4);
  const bool fill_unset = unset != nullptr && sum < 100;
  Diagnostic& made = error(
      code::kCapacitySum, fill_unset ? *unset : *last, Key::kCapacity, label.label,
      fmt::format("the capacities of the children of {}{} total {}, not 100: {}", parent.path,
                  on_label(label.label), decimal(sum, 4), list_of(terms, 12)),
      fill_unset
          ? fmt::format("set {} to {}, or share that out among the children",
                        unset->key(name_of(Key::kCapacity), label.label), gap)
          : fmt::format("{} the children's capacities by {} in all", sum < 100 ? "raise" : "lower", gap));
  made.queue = parent.path;
  if (sum != 0 || label.min.source == nullptr || label.label.empty()) return;
  made.where = label.min.source->where();
  made.fix +=
      fmt::format("; or, if nothing is to run on that label, remove the keys that name {}", label.label);
}

void CapacityErrors::mixed_kinds(const Use& blamed, const Use& other, std::string_view rule) {
  error(code::kMixedCapacityKinds, *blamed.queue, Key::kCapacity, blamed.settings->label,
        fmt::format("{}, but {}: {}", blamed.describe(), other.describe(), rule),
        fmt::format("use one kind for both{}", or_leave_legacy_mode()));
}

std::string CapacityErrors::amounts(const Resources& resources) const {
  std::vector<std::string> parts;
  const std::size_t counted = tree_.settings.calculator.counted();
  for (std::size_t type = 0; type < counted; ++type)
    parts.push_back(tree_.settings.types.describe_exactly(type, resources[type]));
  return list_of(parts);
}

std::string_view CapacityErrors::or_leave_legacy_mode() const {
  return tree_.settings.version == HadoopVersion::k33
             ? ""
             : ", or set yarn.scheduler.capacity.legacy-queue-mode.enabled to false";
}

}  // namespace capsched
