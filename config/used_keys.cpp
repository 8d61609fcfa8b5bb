#include "config/used_keys.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "config/key_table.hpp"
#include "config/substitution.hpp"
#include "core/text.hpp"

namespace capsched {
namespace {

/// The scheduler reads these too. They decide nothing, so the table has no row for them.
constexpr std::array<std::string_view, 4> kAlsoRead{
    "yarn.resourcemanager.activities-manager.app-activities.max-queue-length",
    "yarn.resourcemanager.activities-manager.app-activities.ttl-ms",
    "yarn.resourcemanager.activities-manager.cleanup-interval-ms",
    "yarn.resourcemanager.activities-manager.scheduler-activities.ttl-ms"};

bool ends_with_queue_setting(std::string_view key) {
  static const KeyTable kOfQueue(KeyScope::kQueue);
  std::size_t dot = key.rfind('.');
  for (int parts = 0; parts < KeyTable::kMostSettingParts && dot != std::string_view::npos && dot > 0;
       ++parts) {
    if (kOfQueue.find(key.substr(dot + 1))) return true;
    dot = key.rfind('.', dot - 1);
  }
  return false;
}

}  // namespace

bool is_used_key(std::string_view key) {
  static const KeyTable kOfSite(KeyScope::kSite);
  static const KeyTable kOfScheduler(KeyScope::kScheduler);
  if (const std::string_view rest = short_key(key); rest.size() < key.size())
    return kOfScheduler.find(rest) || ends_with_queue_setting(key);
  return kOfSite.find(key) || std::ranges::count(kAlsoRead, key) > 0;
}

std::string_view shown_value(std::string_view key, std::string_view value) {
  return is_used_key(key) ? value : kMask;
}

bool looks_like_key(std::string_view text) {
  const auto fits = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("._-/*").find(c) != std::string_view::npos;
  };
  return text.find('.') != std::string_view::npos && std::ranges::all_of(text, fits);
}

bool concerns_scheduling(std::string_view key) {
  return key.starts_with("yarn.scheduler.") || key.starts_with("capsched.") || key.starts_with("root.") ||
         is_used_key(key);
}

std::set<std::string, std::less<>> used_variables(const Configuration& configuration) {
  const Properties& properties = configuration.properties;
  std::set<std::string, std::less<>> names;
  std::vector<const Property*> open;
  const auto add = [&](std::string_view name) {
    if (!names.emplace(trim(name)).second) return;
    if (const Property* variable = properties.find(trim(name))) open.push_back(variable);
  };
  Substitution substitution(properties, configuration.environment);
  for (const Property& property : properties.history()) {
    if (property.value.find("${") == std::string::npos || properties.find(property.key) != &property ||
        !is_used_key(property.key))
      continue;
    open.push_back(&property);
    // Only replacing finds a name that is itself made of variables.
    static_cast<void>(substitution.expand(property));
    for (const Property* source : substitution.sources()) add(source->key);
  }
  // Replacing stops at a variable that only the ResourceManager has, so the texts are searched too.
  while (!open.empty()) {
    const Property* property = open.back();
    open.pop_back();
    for (const std::string_view piece : split(property->value, '$')) {
      const std::size_t end = piece.find('}');
      if (piece.starts_with('{') && end != std::string_view::npos) add(piece.substr(1, end - 1));
    }
  }
  return names;
}

}  // namespace capsched
