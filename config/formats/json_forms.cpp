// The forms that are JSON. Each may be wrapped in more, as the services' own tools print them.
#include <algorithm>

#include "config/formats/prefixed_keys.hpp"
#include "config/formats/sections.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

/// The matching values that lie least deep.
std::vector<JsonValue> shallowest(const JsonValue& root, const auto& matches) {
  std::vector<JsonValue> found;
  for (std::vector level{root}; !level.empty() && found.empty();) {
    std::vector<JsonValue> below;
    for (const JsonValue& value : level) {
      if (matches(value)) found.push_back(value);
      std::ranges::copy(value.members(), std::back_inserter(below));
    }
    level = std::move(below);
  }
  return found;
}

std::vector<JsonValue> cloudera_settings(const JsonValue& root, std::string_view name) {
  return shallowest(root, [name](const JsonValue& value) {
    return text_of_field(value, "name") == name && !text_of_field(value, "value").empty();
  });
}

std::optional<Settings> read_cloudera(const JsonValue& root, const std::string& file,
                                      const FileSource& files) {
  const std::vector<JsonValue> found = cloudera_settings(root, kClouderaXml);
  if (found.empty()) return std::nullopt;
  const JsonValue xml = *field_in_any_case(found.front(), "value");
  for (const JsonValue& other : found) {
    if (text_of_field(other, "value") != trim(xml.text()))
      other.fail("is a second, different scheduler configuration", "keep only the one that is to be read");
  }
  Settings settings{.form = "Cloudera Manager's XML in JSON"};
  settings.scheduler = read_embedded_xml(xml, file, files, settings.diagnostics);
  for (const std::string_view key : kClouderaSiteKeys) {
    const auto sizes = cloudera_settings(root, cloudera_name(key));
    if (!sizes.empty())
      add_value(settings.site, file, key, sizes[0].line(), *field_in_any_case(sizes[0], "value"));
  }
  return settings;
}

std::optional<Settings> read_scheduler_conf(const JsonValue& root, const std::string& file) {
  const std::vector<JsonValue> lists =
      shallowest(root, [](const JsonValue& value) { return value.key() == "property"; });
  if (lists.size() != 1) return std::nullopt;
  Settings settings{.form = "a reply of /ws/v1/cluster/scheduler-conf"};
  for (const JsonValue& property : lists[0].as_list()) {
    const JsonValue name = property.required("name");
    if (const auto value = property.optional("value"))
      add_value(settings.scheduler, file, name.string(), name.line(), *value);
  }
  return settings;
}

std::optional<Settings> read_object_of_keys(const JsonValue& root, const std::string& file) {
  const std::vector<JsonValue> objects = shallowest(root, [](const JsonValue& value) {
    return std::ranges::any_of(value.members(),
                               [](const JsonValue& member) { return member.key().starts_with(kKeyPrefix); });
  });
  if (objects.empty()) return std::nullopt;
  if (objects.size() > 1)
    objects[1].fail("is a second set of scheduler keys", "keep only the one that is to be read");
  Settings settings{.form = "a JSON object of keys"};
  add_members(settings.scheduler, file, objects[0]);
  return settings;
}

}  // namespace

std::string cloudera_name(std::string_view key) { return replace_all(replace_all(key, ".", "_"), "-", "_"); }

std::optional<Settings> read_json_form(const JsonValue& root, const FileSource& files) {
  const std::string file = root.where().file;
  if (std::optional<Settings> settings = read_emr(root, file)) return settings;
  if (std::optional<Settings> settings = read_cloudera(root, file, files)) return settings;
  if (std::optional<Settings> settings = read_embedded_files(root, file, files)) return settings;
  for (const auto read : {read_prefixed_json, read_scheduler_conf, read_ambari, read_object_of_keys}) {
    if (std::optional<Settings> settings = read(root, file)) return settings;
  }
  return std::nullopt;
}

}  // namespace capsched::formats
