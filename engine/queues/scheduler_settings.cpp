#include "engine/queues/scheduler_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "config/java_values.hpp"
#include "core/input_error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "engine/queues/codes.hpp"
#include "engine/queues/scheduler_checks.hpp"

namespace capsched {
namespace {

constexpr std::array<std::string_view, 2> kCalculators{
    "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator",
    "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"};

bool is_made_of(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(to_lower(text), [punctuation](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || punctuation.find(c) != std::string_view::npos;
  });
}

/// An optional DNS-like namespace and a slash, then a name that starts with a letter.
bool is_resource_name(std::string_view name) {
  if (const std::size_t slash = name.find('/'); slash != std::string_view::npos) {
    for (const std::string_view part : split(name.substr(0, slash), '.')) {
      if (!is_made_of(part, "-") || part.front() == '-' || part.back() == '-') return false;
    }
    name.remove_prefix(slash + 1);
  }
  return is_made_of(name, "_.-") && name.find_first_of("0123456789_.-") != 0;
}

Value type_setting(const KeyReader& reader, std::string_view name, std::string_view setting) {
  return reader.value(reader.node().at(name_of(Key::kResourceTypes)).at(name).find(setting));
}

void add_resource_type(const KeyReader& reader, const Value& list, std::string_view name,
                       ResourceTypes& types) {
  const auto refuse = [&](std::string_view complaint, std::string fix) {
    reader.reject(code::kBadResourceType, list, fmt::format("names {}, {}", quote(name), complaint),
                  std::move(fix));
  };
  if (name == "memory" || types.find(name)) {
    return refuse(types.find(name) > kVcores ? "more than once" : "which is built in",
                  "remove it from the list");
  }
  if (!is_resource_name(name)) {
    return refuse("which is not a resource name",
                  "use letters, digits, '.', '_' and '-', after an optional namespace such as example.com/");
  }
  Value unit = type_setting(reader, name, "units");
  if (!is_unit(unit.text)) {
    reader.reject(code::kBadResourceType, unit, "is not a unit",
                  "write p, n, u, m, k, M, G, T, P, Ki, Mi, Gi, Ti or Pi, or remove the key");
    unit.text.clear();
  } else if (!unit.text.empty() && (name == "yarn.io/gpu" || name == "yarn.io/fpga")) {
    reader.reject(code::kBadResourceType, unit, "gives a unit to a device that YARN counts whole",
                  "remove the key");
  }
  if (const Value kind = type_setting(reader, name, "type"); kind && kind.text != "COUNTABLE") {
    reader.reject(code::kBadResourceType, kind, "is not a kind of resource",
                  "write COUNTABLE, or remove the key");
  }
  types.add({std::string(name), unit.text});
}

ResourceTypes read_resource_types(const KeyReader& reader) {
  ResourceTypes types;
  const Value list = reader.value(Key::kResourceTypes);
  const std::vector<std::string_view> names = java::trimmed_strings(list.text);
  if (types.size() + names.size() > limits::kResourceTypes) {
    throw InputError(
        code::kLimitExceeded, list.source->where(),
        fmt::format("there are more than the limit of {} resource types", limits::kResourceTypes));
  }
  for (const std::string_view name : names) add_resource_type(reader, list, name, types);
  return types;
}

/// The types are fixed before the scheduler's file is read.
void check_types_are_declared_early(const KeyReader& all, const ResourceTypes& types) {
  const Value list = all.value(Key::kResourceTypes);
  if (!list || list.source->file.ends_with("resource-types.xml")) return;
  for (const std::string_view name : java::trimmed_strings(list.text)) {
    if (types.find(name) || name == "memory" || !is_resource_name(name)) continue;
    all.reject(code::kBadResourceType, list,
               fmt::format("names {} too late: Hadoop has fixed its types by then", quote(name)),
               "move the key to resource-types.xml");
  }
}

struct AllocationKeys {
  std::string_view per_type;
  Key memory;
  Key vcores;
  Amount custom_default;
};
constexpr AllocationKeys kMinimumKeys{"minimum-allocation", Key::kMinAllocationMb, Key::kMinAllocationVcores,
                                      0};
constexpr AllocationKeys kMaximumKeys{"maximum-allocation", Key::kMaxAllocationMb, Key::kMaxAllocationVcores,
                                      kUnlimited};

/// For memory and vcores, a key under yarn.resource-types wins over the scheduler's.
Resources read_allocation(const KeyReader& reader, const ResourceTypes& types, const AllocationKeys& keys) {
  Resources allocation;
  for (std::size_t type = 0; type < types.size(); ++type) {
    const bool custom = type > kVcores;
    const Amount amount = reader.long_integer(type_setting(reader, types[type].name, keys.per_type),
                                              custom ? keys.custom_default : -1);
    allocation.set(
        type, custom || amount != -1 ? amount : reader.integer(type == kMemory ? keys.memory : keys.vcores));
  }
  return allocation;
}

void check_allocation_range(const KeyReader& reader, Key min_key, Key max_key) {
  const int min = reader.integer(min_key);
  const int max = reader.integer(max_key);
  const Value min_value = reader.value(min_key);
  if (min <= 0) {
    reader.reject(code::kBadAllocation, min_value, "is not above 0", "write at least 1");
  } else if (min > max) {
    const Value& blamed = min_value ? min_value : reader.value(max_key);
    reader.report(
        Severity::kError, code::kBadAllocation, blamed.source->where(),
        fmt::format("{} is {}, above {}, which is {}", name_of(min_key), min, name_of(max_key), max),
        fmt::format("set {} to at least {}, or lower the minimum", name_of(max_key), min));
  }
}

Calculator read_calculator(const KeyReader& site, const KeyReader& scheduler, const ResourceTypes& types) {
  const Value value = scheduler.value(Key::kResourceCalculator);
  const std::optional<std::size_t> chosen =
      value ? scheduler.choose_class(value, trim(value.text), kCalculators) : 0;
  if (chosen == 0 && types.size() > 2) {
    const Value& blamed = value ? value : site.value(Key::kResourceTypes);
    scheduler.report(
        Severity::kError, code::kBadResourceType, blamed.source->where(),
        fmt::format("the resource type {} is declared, but the resource calculator counts only memory",
                    types[2].name),
        fmt::format("set {}.{} to {}", kSchedulerPrefix, name_of(Key::kResourceCalculator), kCalculators[1]));
  }
  return chosen == 1 || types.size() > 2 ? Calculator::kDominant : Calculator::kMemoryOnly;
}

/// Hadoop reads a user's own limit only when that user submits, so a bad one does not stop it starting.
void read_parallel_apps_by_user(const KeyReader& scheduler, SchedulerSettings& settings) {
  const std::string prefix = fmt::format("{}.user.", kSchedulerPrefix);
  const std::string suffix = fmt::format(".{}", name_of(Key::kMaxParallelApps));
  for (const Property* property : scheduler.node().at("user").all()) {
    const std::string& key = property->key;
    if (key.size() <= prefix.size() + suffix.size() || !key.ends_with(suffix)) continue;
    if (const std::optional<int> most = java::parse_int(scheduler.value(property).text)) {
      settings
          .max_parallel_apps_by_user[key.substr(prefix.size(), key.size() - prefix.size() - suffix.size())] =
          *most;
    }
  }
}

}  // namespace

SchedulerSettings read_scheduler_settings(const KeyReader& site, const KeyReader& all) {
  const KeyReader scheduler = all.at(kSchedulerPrefix);
  SchedulerSettings settings;
  settings.version = all.version();
  settings.types = read_resource_types(site);
  check_types_are_declared_early(all, settings.types);
  check_installation(site);
  check_scheduler_keys(all);
  const Calculator calculator = read_calculator(site, scheduler, settings.types);
  settings.legacy_mode = scheduler.boolean(Key::kLegacyQueueMode);
  settings.file_on_class_path = reads_file_from_class_path(site);
  settings.legacy_mode_on_class_path =
      (settings.file_on_class_path ? scheduler : site.at(kSchedulerPrefix)).boolean(Key::kLegacyQueueMode);
  settings.min_allocation = read_allocation(site, settings.types, kMinimumKeys);
  settings.calculator = {calculator, settings.min_allocation, settings.types.size()};
  if (settings.has(Trait::kZeroTotalComparesEach)) settings.calculator.need_every_type();
  if (settings.min_allocation[kMemory] == 0 && !settings.calculator.counts(kVcores)) {
    // A 0 in the scheduler's own key is refused with its range.
    if (const Value step = type_setting(site, settings.types[kMemory].name, kMinimumKeys.per_type))
      site.reject(code::kBadAllocation, step, "is not above 0", "write at least 1");
  }
  settings.max_allocation = read_allocation(all, settings.types, kMaximumKeys);
  check_allocation_range(all, Key::kMinAllocationMb, Key::kMaxAllocationMb);
  check_allocation_range(all, Key::kMinAllocationVcores, Key::kMaxAllocationVcores);
  settings.max_applications = scheduler.integer(Key::kSystemMaxApplications);
  settings.global_queue_max_applications = scheduler.integer(Key::kGlobalQueueMaxApplications);
  settings.max_app_priority = all.integer(Key::kMaxAppPriority);
  settings.max_parallel_apps_per_user =
      java::parse_configured_int(scheduler.value(Key::kDefaultUserMaxParallelApps).text)
          .value_or(std::numeric_limits<int>::max());
  if (knows(settings.version, Key::kUserMaxParallelApps)) read_parallel_apps_by_user(scheduler, settings);
  const Value tiers = all.value(Key::kTierNames);
  for (const std::string_view name : split_list(tiers.text)) settings.tier_names.emplace_back(name);
  return settings;
}

}  // namespace capsched
