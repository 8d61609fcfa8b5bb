#include "engine/placement/templates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/text.hpp"
#include "engine/capacity/capacity_checks.hpp"
#include "engine/placement/codes.hpp"
#include "engine/queues/capacity_parser.hpp"

namespace capsched {
namespace {

constexpr std::string_view kFlexible = "auto-queue-creation-v2";
constexpr std::array<std::string_view, 1> kManagementPolicies{
    "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.queuemanagement."
    "GuaranteedOrZeroCapacityOverTimePolicy"};

/// A queue's keys, by what follows its path.
using Settings = std::map<std::string, Property>;

/// Settings that are already there stay.
void add_below(Settings& settings, KeyNode node, const std::string& prefix = "") {
  for (const auto& [part, below] : node.children()) {
    const std::string name = prefix + std::string(part);
    if (const Property* property = below.property()) settings.try_emplace(name, *property);
    add_below(settings, below, name + ".");
  }
}

std::string capacity_key(std::string_view label) {
  return label.empty() ? "capacity" : fmt::format("{}.{}.capacity", name_of(Key::kAccessibleLabels), label);
}

/// The label that a setting is for, or "".
std::string_view label_of(std::string_view setting) {
  const std::vector<std::string_view> parts = split(setting, '.');
  return parts.size() > 2 && parts[0] == name_of(Key::kAccessibleLabels) ? parts[1] : "";
}

std::set<std::string> labels_below(KeyNode node) {
  std::set<std::string> labels;
  for (const auto& [label, keys] : node.at(name_of(Key::kAccessibleLabels)).children()) labels.emplace(label);
  return labels;
}

/// The parent's own templates, then those of its path with ever more of its last parts as *.
Settings flexible_template(const Queue& parent, bool for_leaf, const KeyReader& scheduler) {
  std::vector<std::string_view> parts = split(parent.path, '.');
  const int depth = max_created_depth(scheduler, scheduler.at(parent.path));
  std::vector<KeyNode> places{scheduler.node().at(parent.path).at(kFlexible)};
  for (int level = 1; level <= depth && level < std::ssize(parts); ++level) {
    parts[parts.size() - static_cast<std::size_t>(level)] = "*";
    places.push_back(scheduler.node().at(fmt::format("{}", fmt::join(parts, "."))).at(kFlexible));
  }
  Settings settings;
  for (const char* kind : {for_leaf ? "leaf-template" : "parent-template", "template"}) {
    for (const KeyNode place : places) add_below(settings, place.at(kind));
  }
  return settings;
}

/// A created queue's ACLs come from the template alone.
Settings own_settings(const Queue& child, const KeyReader& scheduler) {
  Settings settings;
  add_below(settings, scheduler.node().at(child.path));
  for (const Key key : {Key::kSubmitAcl, Key::kAdministerAcl}) settings.erase(std::string(name_of(key)));
  return settings;
}

/// Keys typed for the queue's own path win over templates, but for two that Hadoop overwrites.
Settings flexible_settings(const Queue& parent, const Queue& child, const KeyReader& scheduler) {
  Settings settings = own_settings(child, scheduler);
  Settings from_template = flexible_template(parent, child.is_leaf(), scheduler);
  if (child.is_leaf()) {
    for (const auto& [key, value] : {std::pair{Key::kUserLimitFactor, "-1"}, {Key::kAmShare, "1"}}) {
      const std::string name(name_of(key));
      if (settings.contains(name) || !from_template.contains(name)) settings[name] = {.value = value};
    }
  }
  settings.merge(from_template);

  // Hadoop looks for the labels in the parent's plain template only, or else in the queue's own keys.
  std::set<std::string> labels = labels_below(scheduler.node().at(parent.path).at(kFlexible).at("template"));
  if (labels.empty()) labels = labels_below(scheduler.node().at(child.path));
  labels.emplace();
  std::erase_if(settings,
                [&](const auto& entry) { return !labels.contains(std::string(label_of(entry.first))); });
  for (const std::string& label : labels) settings.try_emplace(capacity_key(label), Property{.value = "1w"});
  return settings;
}

/// Here the template wins, and alone gives capacities.
Settings managed_settings(const Queue& parent, const Queue& child, const KeyReader& scheduler,
                          const std::vector<std::string>& exhausted) {
  Settings settings;
  add_below(settings, parent.keys.at(kLeafTemplate));
  if (scheduler.has(Trait::kManagedLeavesReadOwnKeys)) {
    Settings own = own_settings(child, scheduler);
    std::erase_if(own, [](const auto& entry) { return entry.first.ends_with("capacity"); });
    settings.merge(own);
  }
  std::set<std::string> labels = labels_below(parent.keys.at(kLeafTemplate));
  labels.emplace();
  for (const std::string& label : labels) settings.try_emplace(capacity_key(label), Property{.value = "0"});
  for (const std::string& label : exhausted) {
    std::string& capacity = settings[capacity_key(label)].value;
    capacity = capacity.starts_with('[') ? "[memory=0,vcores=0]" : "0";
  }
  return settings;
}

void check_template_label(const QueueTree& tree, const Queue& parent, const KeyReader& keys,
                          const LabelSettings& leaf) {
  const std::string& label = leaf.label;
  const Value capacity{leaf.min.source, leaf.min.text};
  if (parent.can_access("*") ? parent.settings_for(label) == nullptr : !parent.can_access(label)) {
    const KeyNode typed = parent.keys.at(kLeafTemplate).at(name_of(Key::kAccessibleLabels)).at(label);
    keys.report(Severity::kError, code::kBadTemplate, typed.all().front()->where(),
                fmt::format("the template of {} names the label {}, which that queue does not have",
                            parent.path, quote(label)),
                parent.can_access(label) ? "set " + parent.key(name_of(Key::kCapacity), label)
                                         : "add it to " + parent.key(name_of(Key::kAccessibleLabels)));
  } else if (keys.has(Trait::kAbsoluteTemplates) && !leaf.min.amounts.is_zero() &&
             (parent.is_root() || !parent.is_absolute(tree.settings.legacy_mode))) {
    keys.reject(code::kBadTemplate, capacity,
                fmt::format("is an amount, but the capacity of {} is not", parent.path),
                "write a percentage of the parent, or make the parent's capacity absolute");
  } else if (keys.has(Trait::kShareAboveMaximumRefused) && capacity &&
             leaf.min.fraction * share_of_label(tree, parent, label, &LabelSettings::min) >
                 std::max(0.0F,
                          leaf.max.fraction * share_of_label(tree, parent, label, &LabelSettings::max))) {
    keys.reject(code::kBadTemplate, capacity,
                fmt::format("gives each leaf a guarantee above its maximum{}", on_label(label)),
                "lower it, or raise the template's maximum-capacity");
  }
}

}  // namespace

std::vector<LabelSettings> read_template_capacities(const KeyReader& keys, const ResourceTypes& types) {
  const KeyReader plain = keys.at(kLeafTemplate);
  std::set<std::string> labels = labels_below(plain.node());
  labels.emplace();
  std::vector<LabelSettings> made;
  for (const std::string& label : labels) {
    const KeyReader at = label.empty() ? plain : plain.at(name_of(Key::kAccessibleLabels)).at(label);
    made.push_back({.label = label,
                    .min = read_capacity(at, {.has_label = !label.empty()}, types),
                    .max = read_capacity(at, {.is_maximum = true, .has_label = !label.empty()}, types),
                    .am_share = at.real(at.value(Key::kAmShare), 0)});
  }
  return made;
}

float share_of_parent(const Queue& parent, const LabelSettings& leaf) {
  if (!leaf.min.is_absolute) return leaf.min.fraction;
  const LabelSettings* above = parent.settings_for(leaf.label);
  const Amount room = above != nullptr ? above->min.amounts[kMemory] : 0;
  return room > 0 ? static_cast<float>(leaf.min.amounts[kMemory]) / static_cast<float>(room) : 0;
}

int max_created_depth(const KeyReader& scheduler, const KeyReader& keys) {
  return keys.integer(keys.value(Key::kMaxQueueDepth), scheduler.integer(Key::kDefaultMaxQueueDepth));
}

void check_creation_keys(const QueueTree& tree, const Queue& parent, const KeyReader& scheduler) {
  const KeyReader keys = scheduler.for_queue(parent.keys, parent.path);
  // These two are read for the errors that they report.
  std::ignore = max_created_depth(scheduler, keys);
  if (parent.kind != QueueKind::kManagedParent) return;
  if (const Value policy = keys.value(Key::kManagementPolicy))
    std::ignore = keys.choose_class(policy, policy.text, kManagementPolicies);
  for (const LabelSettings& leaf : read_template_capacities(keys, tree.settings.types))
    check_template_label(tree, parent, keys, leaf);
}

CreatedKeys keys_from_templates(const QueueTree& tree, const Queue& parent, const Queue& child,
                                const KeyReader& scheduler, const std::vector<std::string>& exhausted) {
  Settings settings = parent.kind == QueueKind::kManagedParent
                          ? managed_settings(parent, child, scheduler, exhausted)
                          : flexible_settings(parent, child, scheduler);
  auto made = std::make_shared<Properties>();
  std::vector<std::string> defaulted;
  for (auto& [name, property] : settings) {
    if (property.key.empty() && name.ends_with(name_of(Key::kCapacity)))
      defaulted.emplace_back(label_of(name));
    property.key = child.key(name);
    if (property.file.empty()) property.file = tree.configuration->scheduler_file;
    made->set(std::move(property));
  }
  return {std::move(made), std::move(defaulted)};
}

std::string key_behind(const QueueTree& tree, const Queue& parent, const Queue& child,
                       std::string_view setting, std::string_view label) {
  Substitution substitution(tree.configuration->properties, tree.configuration->environment);
  Diagnostics ignored;
  const KeyReader scheduler(tree.scheduler_keys(), tree.settings.version, substitution, ignored);
  const bool managed = parent.kind == QueueKind::kManagedParent;
  const Settings settings =
      managed ? managed_settings(parent, child, scheduler, {}) : flexible_settings(parent, child, scheduler);
  const std::string name = child.key(setting, label).substr(child.key("").size());
  if (const auto given = settings.find(name); given != settings.end() && !given->second.key.empty())
    return given->second.key;
  if (managed) return parent.key(fmt::format("{}.{}", kLeafTemplate, name));
  const char* kind = !label.empty() ? "template" : child.is_leaf() ? "leaf-template" : "parent-template";
  return parent.key(fmt::format("{}.{}.{}", kFlexible, kind, name));
}

}  // namespace capsched
