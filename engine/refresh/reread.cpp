#include "engine/refresh/reread.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "config/gaps.hpp"
#include "config/java_values.hpp"
#include "config/key_reader.hpp"
#include "config/used_keys.hpp"
#include "core/diagnostic_list.hpp"
#include "core/text.hpp"
#include "engine/queues/scheduler_checks.hpp"
#include "engine/queues/scheduler_settings.hpp"
#include "engine/refresh/codes.hpp"

namespace capsched {
namespace {

std::string full_key(const KeySpec& spec) {
  return spec.scope == KeyScope::kSite ? std::string(spec.name)
                                       : fmt::format("{}.{}", kSchedulerPrefix, spec.name);
}

bool is_fixed_at_start(const KeySpec& spec) {
  return spec.read == KeyRead::kAtStart &&
         (spec.scope == KeyScope::kSite || spec.scope == KeyScope::kScheduler);
}

/// A refresh checks the new values of these, and then ignores them.
bool is_checked_anew(Key key, HadoopVersion version) {
  return key == Key::kMinAllocationMb || key == Key::kMinAllocationVcores ||
         (key == Key::kMaxAppPriority && has(version, Trait::kRefreshChecksMaxPriority));
}

std::vector<std::string> keys_kept_from_start(HadoopVersion version) {
  std::vector<std::string> keys;
  for (const KeySpec& spec : all_keys()) {
    if (is_fixed_at_start(spec) && !is_checked_anew(spec.id, version)) keys.push_back(full_key(spec));
  }
  return keys;
}

bool is_in_core_site(const Property& property) { return property.file.ends_with("core-site.xml"); }

/// The keys that a row of the table stands for, in either of two configurations.
std::set<std::string> keys_behind(const KeySpec& spec, const Configuration& one, const Configuration& other) {
  if (spec.id != Key::kResourceMinAllocation) return {full_key(spec)};
  std::set<std::string> keys;
  for (const Configuration* files : {&one, &other}) {
    for (const Property* property : files->properties.root().at(name_of(Key::kResourceTypes)).all()) {
      if (property->key.ends_with(spec.name.substr(spec.name.rfind('.')))) keys.insert(property->key);
    }
  }
  return keys;
}

/// Where the new files set a key, or else where the running ones did.
SourceLocation locate_change(const Configuration& running, const Configuration& files,
                             const std::string& key) {
  for (const Configuration* side : {&files, &running}) {
    if (const Property* property = side->properties.find(key)) return property->where();
  }
  return {files.scheduler_file, 0, key};
}

std::string remedy_for(Key key) {
  const std::string_view command = key == Key::kAdminAcl ? ", or run yarn rmadmin -refreshAdminAcls"
                                   : key == Key::kMaxAppPriority
                                       ? ", or run yarn rmadmin -refreshClusterMaxPriority"
                                       : "";
  return fmt::format("restart the ResourceManager for it to take effect{}", command);
}

Diagnostics check_start_keys(const QueueTree& running, const Configuration& files) {
  Diagnostics found;
  for (const KeySpec& spec : all_keys()) {
    if (!is_fixed_at_start(spec) || spec.id == Key::kResourceTypes ||
        !knows(running.settings.version, spec.id))
      continue;
    const Configuration& old_files = *running.configuration;
    for (const std::string& key : keys_behind(spec, old_files, files)) {
      const bool unknown =
          spec.scope == KeyScope::kSite ? lacks_site(old_files) : lacks_scheduler_keys(old_files);
      if (unknown && old_files.properties.find(key) == nullptr) continue;
      const std::string was = value_as_read(old_files, key, spec, running.settings.version);
      const std::string now = value_as_read(files, key, spec, running.settings.version);
      if (was == now) continue;
      found.push_back(
          {Severity::kWarning, std::string(code::kReadAtStart),
           fmt::format("{} is read only at start: a refresh leaves it at {}, not {}", short_key(key),
                       quote(value_to_show(old_files, key, was)), quote(value_to_show(files, key, now))),
           remedy_for(spec.id), locate_change(old_files, files, key)});
    }
  }
  return found;
}

/// Hadoop rebuilds its largest container from the new list of types. It knows no added type, and gives a
/// removed one a size of 0.
Diagnostics check_resource_types(const QueueTree& running, const Configuration& files) {
  Diagnostics found;
  Substitution substitution(files.site, files.environment);
  const KeyReader site(files.site.root(), running.settings.version, substitution, found);
  const ResourceTypes types = read_scheduler_settings(site, site).types;
  std::erase_if(found, [](const Diagnostic& diagnostic) {
    return diagnostic.severity != Severity::kError ||
           !diagnostic.where.key.starts_with(name_of(Key::kResourceTypes)) ||
           diagnostic.fix.find(name_of(Key::kResourceCalculator)) != std::string::npos;
  });
  const ResourceTypes& known = running.settings.types;
  if (!found.empty() || types == known) return found;

  bool refused =
      std::ranges::any_of(types.names(), [&](const std::string& name) { return !known.find(name); });
  for (std::size_t type = 0; type < known.size(); ++type) {
    if (types.find(known[type].name)) continue;
    refused = refused || std::ranges::any_of(running.queues, [type](const Queue& queue) {
                return queue.is_leaf() && queue.max_allocation[type] > 0;
              });
  }
  return {{refused ? Severity::kError : Severity::kWarning,
           std::string(refused ? code::kResourceTypesFixed : code::kReadAtStart),
           fmt::format("resource types and their units are fixed at start: the running ones are {}, the new "
                       "ones {}",
                       list_of(known.names()), list_of(types.names())),
           "restart the ResourceManager instead of refreshing",
           locate_change(*running.configuration, files, std::string(name_of(Key::kResourceTypes)))}};
}

Diagnostics check_core_site(const Configuration& files) {
  std::vector<std::string> keys;
  const Property* first = nullptr;
  for (const Property& property : files.properties.history()) {
    const bool is_read = property.key.starts_with(kSchedulerPrefix) ||
                         property.key.starts_with("yarn.scheduler.maximum-allocation");
    if (!is_read || !is_in_core_site(property) || files.properties.find(property.key) != &property) continue;
    if (first == nullptr) first = &property;
    keys.push_back(property.key);
  }
  if (first == nullptr) return {};
  return {{Severity::kWarning, std::string(code::kNotReadAtRefresh),
           fmt::format("a refresh does not read core-site.xml, so it loses {}", list_of(keys)),
           "move the scheduler's keys to yarn-site.xml", first->where()}};
}

Diagnostics check_store(const Configuration& running) {
  const Property* store = running.site.find(name_of(Key::kConfigurationStore));
  if (store == nullptr) return {};
  const std::string kind = expanded(running, *store);
  if (!is_mutable_store(kind)) return {};
  return {
      {Severity::kWarning, std::string(code::kMutableStore),
       fmt::format("the queues are kept in a mutable store ({}), so capacity-scheduler.xml is not read at "
                   "all, and -refreshQueues is refused",
                   kind),
       "make the change with yarn schedulerconf, which holds it to the rules of a refresh", store->where()}};
}

}  // namespace

std::string expanded(const Configuration& configuration, const Property& property) {
  if (property.value.find("${") == std::string::npos) return property.value;
  return Substitution(configuration.properties, configuration.environment)
      .expand(property)
      .value_or(property.value);
}

std::string value_as_read(const Configuration& configuration, const std::string& key, const KeySpec& spec,
                          HadoopVersion version) {
  const std::string fallback(default_of(spec.id, version));
  const Property* property = configuration.properties.find(key);
  std::string text = property != nullptr ? expanded(configuration, *property) : fallback;
  if (spec.type == KeyType::kText) return text;
  if (spec.type == KeyType::kBoolean) return java::parse_boolean(text) ? to_lower(trim(text)) : fallback;
  if (spec.type == KeyType::kInt || spec.type == KeyType::kLong) {
    if (const std::optional<std::int64_t> number = java::parse_configured_long(text))
      return std::to_string(*number);
  } else if (spec.type == KeyType::kFloat) {
    if (const std::optional<float> number = java::parse_float(text)) return fmt::format("{}", *number);
  }
  return std::string(trim(text));
}

std::string value_to_show(const Configuration& configuration, const std::string& key,
                          const std::string& value) {
  const Property* property = configuration.properties.find(key);
  const bool is_plain = java::parse_boolean(value).has_value() || java::parse_float(value).has_value();
  const bool hides = property != nullptr && !is_plain && property->value.find("${") != std::string::npos;
  return std::string(shown_value(key, hides ? property->value : value));
}

std::shared_ptr<Configuration> without_properties(const Configuration& files, const Properties& site) {
  auto made = std::make_shared<Configuration>();
  made->environment = files.environment;
  made->scheduler_file = files.scheduler_file;
  made->rule_file = files.rule_file;
  made->diagnostics = files.diagnostics;
  for (const Property& property : site.history()) made->site.set(property);
  return made;
}

std::shared_ptr<const Configuration> reread(const QueueTree& tree, const Configuration& files) {
  const Configuration& running = *tree.configuration;
  const std::shared_ptr<Configuration> made = without_properties(files, running.site);
  const std::vector<std::string> kept = keys_kept_from_start(tree.settings.version);
  const auto take = [&](const Property& property) {
    if (!is_in_core_site(property) && std::ranges::find(kept, property.key) == kept.end())
      made->properties.set(property);
  };
  // Unlike at start, resource-types.xml wins over yarn-site.xml, as it does in `site`.
  for (const Property& property : files.site.history()) take(property);
  for (const Property& property : files.properties.history()) {
    if (!is_from_site(files, property)) take(property);
  }
  for (const std::string& key : kept) {
    if (const Property* property = running.properties.find(key))
      made->properties.set({key, expanded(running, *property), property->file, property->line});
  }
  return made;
}

Diagnostics check_unread(const QueueTree& running, const Configuration& files) {
  Diagnostics found = check_resource_types(running, files);
  append(found, check_start_keys(running, files));
  append(found, check_core_site(files));
  append(found, check_store(*running.configuration));
  return found;
}

}  // namespace capsched
