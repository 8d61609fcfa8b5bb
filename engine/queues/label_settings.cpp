// A queue's labels: which it may use, its default, and its capacities on each.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/queues/capacity_parser.hpp"
#include "engine/queues/codes.hpp"
#include "engine/queues/queue_settings.hpp"

namespace capsched {
namespace {

const std::vector<std::string> kEveryLabel{"*"};

void sort_and_deduplicate(std::vector<std::string>& labels) {
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
}

[[noreturn]] void refuse_labels(const Property& property) {
  throw InputError(code::kLimitExceeded, property.where(),
                   fmt::format("there are more than the limit of {} labels", limits::kLabels));
}

void refuse_label_key(const KeyReader& keys, const Property& property, std::string_view lacking) {
  keys.report(Severity::kError, code::kBadLabel, property.where(),
              fmt::format("the key {} lacks {}", property.key, lacking),
              fmt::format("write {}.QUEUE.{}.LABEL.capacity, or remove the key", kSchedulerPrefix,
                          name_of(Key::kAccessibleLabels)));
}

std::string describe_access(const Queue& queue) {
  return queue.accessible_labels.empty() ? "no labels" : "only " + list_of(queue.accessible_labels);
}

void read_access(const QueueReading& reading) {
  Queue& queue = reading.queue;
  const Value value = reading.parent != nullptr ? reading.keys.value(Key::kAccessibleLabels) : Value{};
  if (!value) {
    queue.accessible_labels = reading.parent != nullptr ? reading.parent->accessible_labels : kEveryLabel;
    return;
  }
  const std::vector<std::string_view> listed = split_list(value.text);
  if (listed.size() > limits::kLabels) refuse_labels(*value.source);
  queue.accessible_labels.assign(listed.begin(), listed.end());
  sort_and_deduplicate(queue.accessible_labels);
  if (queue.can_access("*")) queue.accessible_labels = kEveryLabel;

  std::vector<std::string> beyond = queue.accessible_labels;
  std::erase_if(beyond, [&](const std::string& label) { return reading.parent->can_access(label); });
  if (beyond.empty()) return;
  reading.keys.reject(code::kBadLabel, value,
                      fmt::format("goes beyond its parent: {} may use {}", reading.parent->path,
                                  describe_access(*reading.parent)),
                      fmt::format("remove {} here, or add it to {}", list_of(beyond),
                                  reading.parent->key(name_of(Key::kAccessibleLabels))));
}

/// A queue inherits the default only if its list of labels covers its parent's.
void read_default_label(const QueueReading& reading) {
  Queue& queue = reading.queue;
  const Value value = reading.keys.value(Key::kDefaultLabel);
  if (value) {
    queue.default_label = trim(value.text);
  } else if (reading.parent != nullptr &&
             std::ranges::includes(queue.accessible_labels, reading.parent->accessible_labels)) {
    queue.default_label = reading.parent->default_label;
  }
  if (!queue.is_leaf() || !queue.default_label || queue.default_label->empty()) return;
  const std::string labels = replace_all(*queue.default_label, "&&", "\x01");
  for (const std::string_view label : split_list(labels, '\x01')) {
    if (queue.can_access(label)) continue;
    reading.keys.report(
        Severity::kError, code::kBadLabel, (value ? value.source : queue.declaration)->where(),
        fmt::format("the {}default label of {} is {}, but the queue may use {}", value ? "" : "inherited ",
                    queue.path, quote(label), describe_access(queue)),
        fmt::format("add it to {}, or change {}", queue.key(name_of(Key::kAccessibleLabels)),
                    name_of(Key::kDefaultLabel)));
    return;
  }
}

std::vector<std::string> configured_labels(const QueueReading& reading) {
  if (reading.parent == nullptr && reading.settings.has(Trait::kRootHasEveryLabel))
    return reading.defaults.labels;
  std::vector<std::string> labels{""};
  for (const auto& [label, keys] : reading.queue.keys.at(name_of(Key::kAccessibleLabels)).children()) {
    labels.emplace_back(label);
    if (keys.property() != nullptr && !reading.settings.has(Trait::kRootHasEveryLabel))
      refuse_label_key(reading.keys, *keys.property(), "a setting after the label");
    if (labels.size() > limits::kLabels + 1) refuse_labels(*keys.all().front());
  }
  sort_and_deduplicate(labels);
  return labels;
}

LabelSettings read_one_label(const QueueReading& reading, std::string label, float am_share) {
  const KeyReader keys =
      label.empty() ? reading.keys : reading.keys.at(name_of(Key::kAccessibleLabels)).at(label);
  LabelSettings made{std::move(label)};
  CapacityRole role{.has_label = !made.label.empty(), .of_root = reading.parent == nullptr};
  made.min = read_capacity(keys, role, reading.settings.types);
  role.is_maximum = true;
  made.max = read_capacity(keys, role, reading.settings.types);
  made.am_share = made.label.empty() ? am_share : keys.real(keys.value(Key::kAmShare), am_share);

  made.absolute_max = made.max.amounts;
  const LabelSettings* above = reading.parent != nullptr ? reading.parent->settings_for(made.label) : nullptr;
  if (above != nullptr && made.absolute_max.is_zero() && !made.min.amounts.is_zero())
    made.absolute_max = above->absolute_max;
  return made;
}

/// The reservation system knows only percentages, and gives a plan's one child all of it.
void apply_reservation_capacities(const QueueReading& reading) {
  const ResourceTypes& types = reading.settings.types;
  if (reading.queue.kind == QueueKind::kReservation) {
    reading.queue.labels = {{"", percentage_setting(100, types), percentage_setting(100, types)}};
  } else if (reading.queue.kind == QueueKind::kPlan) {
    for (LabelSettings& label : reading.queue.labels) {
      for (CapacitySetting* setting : {&label.min, &label.max}) {
        setting->vector = percentage_setting(setting->fraction * 100, types).vector;
        setting->unknown_resources.clear();
      }
    }
  }
}

}  // namespace

void read_label_settings(const QueueReading& reading) {
  read_access(reading);
  read_default_label(reading);
  const float am_share = reading.keys.real(reading.keys.value(Key::kAmShare), reading.defaults.am_share);
  for (std::string& label : configured_labels(reading)) {
    reading.queue.labels.push_back(read_one_label(reading, std::move(label), am_share));
  }
  apply_reservation_capacities(reading);
}

std::vector<std::string> read_all_labels(const KeyReader& scheduler) {
  if (!scheduler.has(Trait::kRootHasEveryLabel)) return {""};
  const std::string marker = fmt::format("{}.", name_of(Key::kAccessibleLabels));
  std::set<std::string_view> labels{""};
  for (const Property* property : scheduler.node().all()) {
    const std::string_view key = short_key(property->key);
    const std::size_t at = key.find(marker);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = key.substr(at + marker.size());
    if (at == 0 || rest.find('.') == std::string_view::npos) {
      refuse_label_key(scheduler, *property, at == 0 ? "a queue's path" : "a setting after the label");
      continue;
    }
    labels.insert(rest.substr(0, rest.find('.')));
    if (labels.size() > limits::kLabels + 1) refuse_labels(*property);
  }
  return {labels.begin(), labels.end()};
}

}  // namespace capsched
