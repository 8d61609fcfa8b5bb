#include "rest/corrections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "config/key_reader.hpp"
#include "config/keys.hpp"
#include "core/text.hpp"
#include "engine/refresh/reread.hpp"
#include "labels/rest_replies.hpp"

namespace capsched::rest {
namespace {

/// Hadoop reports a typed 60 as 60.000004, having divided it by 100 and multiplied it again.
std::string typed_percent(float reported) {
  for (int decimals = 0; decimals < 6; ++decimals) {
    std::string text = decimal(reported, decimals);
    if (float_of(text) / 100 * 100 == reported) return text;
  }
  return fmt::format("{}", reported);
}

bool is_near(float a, float b) { return std::abs(a - b) <= 1e-6F * std::max(std::abs(a), std::abs(b)); }

std::string capacity_text(const std::vector<Capacity>& vector, const ResourceTypes& types) {
  const auto text_of = [](const Capacity& capacity) {
    return capacity.kind == CapacityKind::kAbsolute
               ? decimal(capacity.value, 0)
               : fmt::format("{}{}", static_cast<float>(capacity.value),
                             capacity.kind == CapacityKind::kWeight ? "w" : "%");
  };
  if (vector.empty()) return "";
  const std::string first = text_of(vector.front());
  const bool is_uniform =
      std::ranges::all_of(vector, [&](const Capacity& other) { return text_of(other) == first; });
  if (is_uniform && vector.front().kind != CapacityKind::kAbsolute) return replace_all(first, "%", "");
  return vector_text(types, [&](std::size_t type) {
    const std::string text = type < vector.size() ? text_of(vector[type]) : "";
    return type > kVcores && text == "0" ? "" : text;
  });
}

/// Hadoop 3.4 and later report it as it was typed.
std::vector<Capacity> reported_vector(const JsonValue& partition, const ResourceTypes& types) {
  std::vector<Capacity> vector;
  for (const JsonValue& entry : listed_in(partition, "queueCapacityVectorInfo", "capacityVectorEntries")) {
    const std::optional<std::size_t> type = types.find(entry.required("resourceName").text());
    const std::string_view text = entry.required("resourceValue").text();
    if (!type || std::isnan(float_of(text))) continue;
    vector.resize(types.size());
    vector[*type] = {text.ends_with('%')   ? CapacityKind::kPercent
                     : text.ends_with('w') ? CapacityKind::kWeight
                                           : CapacityKind::kAbsolute,
                     float_of(text)};
  }
  return vector;
}

class Corrector {
 public:
  Corrector(const QueueTree& tree, const Queue& queue, const LiveQueue& live)
      : tree_(tree), types_(tree.settings.types), queue_(queue), live_(live) {}

  std::vector<Correction> run(std::span<const Switch> readable) {
    correct_kind();
    if (!made_.empty()) return std::move(made_);
    for (const JsonValue& partition : live_.partitions()) correct_partition(partition);
    for (const LabelSettings& settings : queue_.labels) {
      if (settings.min.source != nullptr && !live_.partition(settings.label))
        unset(for_label("capacity", settings.label));
    }
    correct_access();
    correct_limits();
    correct_weights();
    for (const Switch& one : readable) correct_switch(one);
    correct_templates();
    return std::move(made_);
  }

 private:
  void set(std::string_view setting, std::string_view value) {
    made_.push_back({std::string(setting), std::string(value)});
  }
  void set(Key key, std::string_view value) { set(name_of(key), value); }
  void unset(std::string_view setting) { made_.push_back({std::string(setting), std::nullopt}); }

  void expect_integer(Key key, std::string_view field, std::int64_t ours) {
    std::optional<std::string> theirs(live_.text(field));
    // A tool that a saved reply has passed through may write whole numbers so.
    if (theirs && theirs->ends_with(".0")) theirs->resize(theirs->size() - 2);
    if (theirs && *theirs != std::to_string(ours)) set(key, *theirs);
  }
  void expect_real(Key key, std::string_view field, float ours) {
    if (const auto theirs = live_.text(field); theirs && !is_near(float_of(*theirs), ours)) set(key, *theirs);
  }
  void expect_flag(Key key, bool theirs, bool ours) {
    if (theirs != ours) theirs ? set(key, "true") : unset(name_of(key));
  }

  void correct_kind() {
    const bool is_plan = live_.text("hideReservationQueues") == "true";
    const std::string_view creation =
        live_.text("autoCreationEligibility")
            .value_or(live_.is_leaf || is_plan || !live_.declared_children.empty() ? "off" : "legacy");
    expect_flag(Key::kReservable, is_plan, queue_.kind == QueueKind::kPlan);
    expect_flag(Key::kAutoCreateLeaves, creation == "legacy", queue_.kind == QueueKind::kManagedParent);
    expect_flag(Key::kAutoCreateFlexible, creation == "flexible", queue_.is_flexible_parent());
  }

  void correct_partition(const JsonValue& partition) {
    const std::string_view label = text_in(partition, "partitionName");
    const LabelSettings unnamed{.max = {.fraction = 1}};
    const LabelSettings& ours = queue_.settings_for(label) != nullptr ? *queue_.settings_for(label) : unnamed;
    const bool root_is_whole =
        queue_.is_root() && (label.empty() || tree_.settings.has(Trait::kRootHasEveryLabel));
    if (!root_is_whole) correct_minimum(partition, ours.min, for_label("capacity", label));
    if (!queue_.is_root()) correct_maximum(partition, ours, for_label("maximum-capacity", label));
    const auto am_percent = partition.optional("maxAMLimitPercentage");
    if (live_.is_leaf && am_percent && &ours != &unnamed &&
        !is_near(float_of(am_percent->text()), ours.am_share * 100))
      set(for_label(name_of(Key::kAmShare), label), decimal(float_of(am_percent->text()) / 100.0, 6));
  }

  void correct_minimum(const JsonValue& partition, const CapacitySetting& ours, const std::string& setting) {
    const Resources amounts = resources_in(partition, "configuredMinResource", types_);
    const std::vector<Capacity> vector = reported_vector(partition, types_);
    const bool is_absolute = std::ranges::all_of(
        vector, [](const Capacity& entry) { return entry.kind == CapacityKind::kAbsolute; });
    if (is_absolute && amounts[kMemory] > 0) {
      if (ours.amounts != amounts) set(setting, absolute_text(amounts, types_));
    } else if (!vector.empty()) {
      const std::string theirs = capacity_text(vector, types_);
      // An unset capacity is reported as 0 too, but outside legacy mode it leaves no maximum.
      const bool may_be_unset =
          theirs == "0" &&
          (tree_.settings.legacy_mode || resources_in(partition, "effectiveMaxResource", types_).is_zero());
      if (ours.source == nullptr ? !may_be_unset : theirs != capacity_text(ours.vector, types_))
        set(setting, theirs);
    } else if (!tree_.settings.legacy_mode) {
      if (!ours.vector.empty()) unset(setting);
    } else if (const float percent = float_of(partition.required("capacity").text());
               std::isfinite(percent)) {
      if (ours.is_absolute || ours.weight >= 0 || !is_near(percent, ours.fraction * 100))
        set(setting, typed_percent(percent));
    }
  }

  /// Elsewhere Hadoop reports a percentage that it has worked out, not the typed one: see figures.hpp.
  void correct_maximum(const JsonValue& partition, const LabelSettings& ours, const std::string& setting) {
    if (!tree_.settings.legacy_mode) return;
    const Resources amounts = resources_in(partition, "configuredMaxResource", types_);
    const float percent = float_of(partition.required("maxCapacity").text());
    if (amounts[kMemory] > 0) {
      if (ours.absolute_max != amounts) set(setting, absolute_text(amounts, types_));
    } else if (ours.max.is_absolute) {
      unset(setting);
    } else if (!ours.min.is_absolute && std::isfinite(percent)) {
      // Hadoop reports a maximum of 0 as 100.
      const float reported = ours.max.fraction > 0 ? std::min(ours.max.fraction, 1.0F) * 100 : 100;
      if (!is_near(percent, reported)) set(setting, typed_percent(percent));
    }
  }

  void correct_access() {
    if (const auto state = live_.text("state");
        state && (*state == "RUNNING") != (queue_.state == QueueState::kRunning))
      set(Key::kState, *state == "RUNNING" ? "RUNNING" : "STOPPED");
    for (const JsonValue& acl : listed_in(live_.json, "queueAcls", "queueAcl")) {
      const std::string_view type = acl.required("accessType").text();
      const std::string_view text = acl.required("accessControlList").text();
      if (type == "SUBMIT_APP") expect_acl(Key::kSubmitAcl, text, queue_.acls.submit);
      if (type == "ADMINISTER_QUEUE") expect_acl(Key::kAdministerAcl, text, queue_.acls.administer);
      if (type == "APPLICATION_MAX_PRIORITY" && !queue_.is_root()) expect_priority_acl(text);
    }
    if (queue_.is_root()) return;
    std::vector<std::string> labels;
    if (const auto listed = live_.json.optional("nodeLabels")) {
      for (const JsonValue& label : listed->as_list()) labels.emplace_back(label.text());
    }
    if (labels != queue_.accessible_labels)
      set(Key::kAccessibleLabels, labels.empty() ? " " : fmt::to_string(fmt::join(labels, ",")));
    if (!live_.is_leaf && !tree_.settings.has(Trait::kParentsReportDefaultLabel)) return;
    // A queue without one is reported as null, "" or "<DEFAULT_PARTITION>".
    const std::string_view reported = live_.text("defaultNodeLabelExpression").value_or("");
    const std::string_view label = reported.starts_with('<') ? "" : reported;
    if (label != queue_.default_label.value_or("")) set(Key::kDefaultLabel, label.empty() ? " " : label);
  }

  void expect_acl(Key key, std::string_view text, const Acl& ours) {
    const Acl theirs = parse_acl(text);
    if (std::tie(theirs.everyone, theirs.users, theirs.groups) !=
        std::tie(ours.everyone, ours.users, ours.groups))
      set(key, text.empty() ? " " : text);
  }

  [[nodiscard]] bool says(const Property* ours, std::string_view text) const {
    return ours != nullptr && (ours->value == text || expanded(*tree_.configuration, *ours) == text);
  }

  /// It is reported as typed, or as * where it is unset.
  void expect_priority_acl(std::string_view text) {
    const std::string_view setting = name_of(Key::kPriorityAcl);
    const Property* ours = queue_.keys.find(setting);
    if (ours == nullptr ? text == "*" : says(ours, text)) return;
    text == "*" ? unset(setting) : set(setting, text);
  }

  /// Only users who have an application in the leaf are reported.
  void correct_weights() {
    for (const JsonValue& user : listed_in(live_.json, "users", "user")) {
      const std::optional<JsonValue> weight = user.optional("userWeight");
      if (weight && !is_near(float_of(weight->text()), queue_.weight_of(user.required("username").text())))
        set(weight_setting(user), weight->text());
    }
  }

  /// Only leaves report it, as it is in force.
  void correct_switch(const Switch& one) {
    const std::string_view setting = name_of(one.of_queue);
    const auto own = [&](const Queue& queue) {
      return flag_in(*tree_.configuration, queue.keys.find(setting));
    };
    const Queue* above = &tree_[queue_.parent];
    while (!own(*above) && !above->is_root()) above = &tree_[above->parent];
    const bool inherited = own(*above).value_or(false);
    const std::optional<std::string_view> theirs = live_.text(one.field);
    if (!theirs || one.is_masked(live_) || (*theirs == "true") == own(queue_).value_or(inherited)) return;
    (*theirs == "true") == inherited ? unset(setting) : set(setting, *theirs);
  }

  void correct_limits() {
    expect_integer(Key::kPriority, "queuePriority", queue_.priority);
    expect_integer(Key::kMaxParallelApps, "maxParallelApps", queue_.max_parallel_apps);
    if (const auto policy = live_.text("orderingPolicyInfo")) {
      // Hadoop 3.3 gives a leaf's policy by its class.
      const std::string word = to_lower(*policy);
      const Ordering theirs = word.starts_with("fair")       ? Ordering::kFair
                              : word.starts_with("priority") ? Ordering::kPriorityUtilization
                              : live_.is_leaf                ? Ordering::kFifo
                                                             : Ordering::kUtilization;
      const Property* ours = queue_.keys.find(name_of(Key::kOrderingPolicy));
      if (word.starts_with("fifo-")) {
        if (ours == nullptr || theirs != queue_.ordering || says(ours, name_of(theirs)))
          set(Key::kOrderingPolicy, word);
      } else if (theirs != queue_.ordering ||
                 (word == "fifo" && ours != nullptr && ours->value.starts_with("fifo-"))) {
        set(Key::kOrderingPolicy, name_of(theirs));
      }
    }
    const Resources largest = resources_in(live_.json, "maximumAllocation", types_);
    if (!largest.is_zero() && largest != queue_.max_allocation) {
      const std::string text = replace_all(absolute_text(largest, types_), "[memory=", "[memory-mb=");
      set(Key::kQueueMaxAllocation, text.substr(1, text.size() - 2));
    }
    if (!live_.is_leaf) return;
    expect_real(Key::kUserLimitPercent, "userLimit", queue_.user_limit_percent);
    expect_real(Key::kUserLimitFactor, "userLimitFactor", queue_.user_limit_factor);
    expect_integer(Key::kDefaultAppPriority, "defaultPriority", queue_.default_app_priority);
    expect_integer(Key::kMaxLifetime, "maxApplicationLifetime", queue_.max_lifetime_s);
    expect_integer(Key::kDefaultLifetime, "defaultApplicationLifetime", queue_.default_lifetime_s);
  }

  /// The queue's own key, or else that of its path with ever more of the last parts as *.
  [[nodiscard]] const Property* template_source(const std::string& setting) const {
    const KeyNode scheduler = tree_.configuration->properties.root().at(kSchedulerPrefix);
    std::vector<std::string_view> parts = split(queue_.path, '.');
    const Property* found = queue_.keys.find(setting);
    for (std::size_t part = parts.size() - 1; found == nullptr && part > 0; --part) {
      parts[part] = "*";
      found = scheduler.find(fmt::format("{}.{}", fmt::join(parts, "."), setting));
    }
    return found;
  }

  void correct_templates() {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kTemplates{
        {{"leafQueueTemplate", "leaf-queue-template"},
         {"autoQueueTemplateProperties", "auto-queue-creation-v2.template"},
         {"autoQueueLeafTemplateProperties", "auto-queue-creation-v2.leaf-template"},
         {"autoQueueParentTemplateProperties", "auto-queue-creation-v2.parent-template"}}};
    for (const auto& [field, head] : kTemplates) {
      // Those of the first kind are named with their head. The others are reported only for parents.
      const bool has_head = field == kTemplates.front().first;
      if (!live_.json.find(field) || (live_.is_leaf && !has_head)) continue;
      std::set<std::string> reported;
      for (const JsonValue& property : listed_in(live_.json, field, "property")) {
        const std::string_view name = property.required("name").text();
        const std::string setting = has_head ? std::string(name) : fmt::format("{}.{}", head, name);
        reported.insert(queue_.key(setting));
        const std::string_view theirs = property.required("value").text();
        if (!says(template_source(setting), theirs)) set(setting, theirs);
      }
      for (const Property* ours : queue_.keys.at(head).all()) {
        if (!reported.contains(ours->key)) unset(short_key(ours->key).substr(queue_.path.size() + 1));
      }
    }
  }

  const QueueTree& tree_;
  const ResourceTypes& types_;
  const Queue& queue_;
  const LiveQueue& live_;
  std::vector<Correction> made_;
};

}  // namespace

std::vector<Correction> corrections(const QueueTree& tree, const Queue& queue, const LiveQueue& live,
                                    std::span<const Switch> readable) {
  return Corrector(tree, queue, live).run(readable);
}

std::string for_label(std::string_view setting, std::string_view label) {
  return label.empty() ? std::string(setting)
                       : fmt::format("{}.{}.{}", name_of(Key::kAccessibleLabels), label, setting);
}

std::string vector_text(const ResourceTypes& types, const std::function<std::string(std::size_t)>& text_of) {
  std::vector<std::string> entries;
  for (std::size_t type = 0; type < types.size(); ++type) {
    if (const std::string text = text_of(type); !text.empty())
      entries.push_back(fmt::format("{}={}", types.short_name(type), text));
  }
  return fmt::format("[{}]", fmt::join(entries, ","));
}

std::string absolute_text(const Resources& amounts, const ResourceTypes& types) {
  return vector_text(types, [&](std::size_t type) { return std::to_string(amounts[type]); });
}

}  // namespace capsched::rest
