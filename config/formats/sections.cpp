#include "config/formats/sections.hpp"

#include <algorithm>
#include <set>

#include "config/used_keys.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

/// The lowest first.
constexpr std::array<std::string_view, 3> kSiteSections{"core-site", "resource-types", "yarn-site"};

std::map<std::string_view, std::optional<std::string>> scheduling_keys(const Sections& sections) {
  std::map<std::string_view, std::optional<std::string>> keys;
  for (const auto& [name, layer] : sections) {
    for (const PropertyEntry& entry : layer.entries) {
      // Hosts of different sizes differ in their NodeManagers' keys.
      if (concerns_scheduling(entry.key) && !entry.key.starts_with("yarn.nodemanager."))
        keys[entry.key] = entry.value;
    }
  }
  return keys;
}

template <class Goes>
void remove_named(PropertyFile& layer, const PropertyFile& top, const Goes& goes) {
  std::set<std::string_view> named;
  for (const PropertyEntry& entry : top.entries) named.insert(entry.key);
  std::erase_if(layer.entries,
                [&](const PropertyEntry& entry) { return named.contains(entry.key) && goes(entry); });
}

}  // namespace

std::optional<JsonValue> field_in_any_case(const JsonValue& object, std::string_view lower_name) {
  if (object.type() != JsonType::kObject) return std::nullopt;
  for (const JsonValue& member : object.members()) {
    if (to_lower(member.key()) == lower_name) return member;
  }
  return std::nullopt;
}

std::string_view text_of_field(const JsonValue& object, std::string_view lower_name) {
  const std::optional<JsonValue> field = field_in_any_case(object, lower_name);
  return field ? trim(field->text()) : "";
}

void add_value(PropertyFile& layer, const std::string& file, std::string_view key, int line,
               const JsonValue& value) {
  if (value.type() == JsonType::kObject || value.type() == JsonType::kArray) {
    if (!concerns_scheduling(trim(key))) return;
    value.fail("is not text", "write the value as one string, as it would stand in capacity-scheduler.xml");
  }
  add_entry(layer, file,
            {.key = std::string(trim(key)),
             .value = value.text().empty() ? std::nullopt : std::optional<std::string>(value.text()),
             .line = line});
}

void add_members(PropertyFile& layer, const std::string& file, const JsonValue& object) {
  if (object.type() != JsonType::kObject) object.fail("is not an object of keys and values");
  for (const JsonValue& member : object.members())
    add_value(layer, file, member.key(), member.line(), member);
}

std::string_view section_named(std::string_view name) {
  const auto site = std::ranges::find(kSiteSections, name);
  return site != kSiteSections.end() ? *site : name == kSchedulerSection ? kSchedulerSection : "";
}

bool is_section_name(std::string_view name) { return !section_named(name).empty(); }

bool agree(const Sections& one, const Sections& other) {
  return scheduling_keys(one) == scheduling_keys(other);
}

bool has_scheduling_keys(const Sections& sections) { return !scheduling_keys(sections).empty(); }

void put_on_top(PropertyFile& layer, const PropertyFile& top) {
  remove_named(layer, top, [](const PropertyEntry& entry) { return !entry.is_final; });
  append_entries(layer, top);
}

void override_with(Sections& sections, const Sections& top) {
  for (const auto& [name, layer] : top) {
    remove_named(sections[name], layer, [](const PropertyEntry& /*entry*/) { return true; });
    append_entries(sections[name], layer);
  }
}

// The sections are one file to us, where a key that comes twice would be taken for a slip. So a value that
// another section's overrides is dropped.
void take_sections(Settings& settings, const Sections& sections) {
  for (const std::string_view name : kSiteSections) {
    if (const auto section = sections.find(name); section != sections.end())
      put_on_top(settings.site, section->second);
  }
  if (const auto section = sections.find(kSchedulerSection); section != sections.end())
    settings.scheduler = section->second;
  remove_named(settings.site, settings.scheduler, [](const PropertyEntry& entry) {
    return !entry.is_final && entry.key.starts_with(kKeyPrefix);
  });
}

}  // namespace capsched::formats
