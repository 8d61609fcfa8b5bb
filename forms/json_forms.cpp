// The forms that are JSON. Each may be wrapped in more, as the services' own tools print them.
#include <algorithm>
#include <array>
#include <functional>

#include "core/text.hpp"
#include "forms/settings.hpp"

namespace capsched::forms {
namespace {

/// EMR takes its fields' names in either case.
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

/// The matching values that lie least deep. Deeper ones are copies, such as those of EMR's instance groups.
std::vector<JsonValue> shallowest(const JsonValue& root,
                                  const std::function<bool(const JsonValue&)>& matches) {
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

void add_value(PropertyFile& layer, const std::string& file, std::string_view key, int line,
               const JsonValue& value) {
  if (value.type() == JsonType::kObject || value.type() == JsonType::kArray)
    value.fail("is not text", "write the value as one string, as it would stand in capacity-scheduler.xml");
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

std::optional<Settings> read_emr(const JsonValue& root, const std::string& file) {
  const std::vector<JsonValue> classifications = shallowest(root, [](const JsonValue& value) {
    const std::string_view name = text_of_field(value, "classification");
    return name == "capacity-scheduler" || name == "yarn-site";
  });
  if (classifications.empty()) return std::nullopt;
  Settings settings{.form = "EMR classifications", .is_overlay = true, .implies_stock = true};
  for (const JsonValue& classification : classifications) {
    PropertyFile& layer =
        text_of_field(classification, "classification") == "yarn-site" ? settings.site : settings.scheduler;
    for (const std::string_view name : {"properties", "configurationproperties"}) {
      if (const auto properties = field_in_any_case(classification, name))
        add_members(layer, file, *properties);
    }
  }
  return settings;
}

std::vector<JsonValue> cloudera_settings(const JsonValue& root, std::string_view name) {
  return shallowest(root, [name](const JsonValue& value) {
    return text_of_field(value, "name") == name && !text_of_field(value, "value").empty();
  });
}

/// The whole XML is one string, so each of its properties is on that string's line.
std::optional<Settings> read_cloudera(const JsonValue& root, const std::string& file) {
  const std::vector<JsonValue> found =
      cloudera_settings(root, "resourcemanager_capacity_scheduler_configuration");
  if (found.empty()) return std::nullopt;
  const JsonValue xml = *field_in_any_case(found.front(), "value");
  for (const JsonValue& other : found) {
    if (text_of_field(other, "value") != trim(xml.text()))
      other.fail("is a second, different scheduler configuration", "keep only the one that is to be read");
  }
  Settings settings{.form = "Cloudera Manager's XML in JSON"};
  settings.scheduler = read_property_file(trim(xml.text()), file, settings.diagnostics);
  for (PropertyEntry& entry : settings.scheduler.entries) {
    if (entry.file == 0) entry.line = xml.line();
  }
  for (Diagnostic& diagnostic : settings.diagnostics) {
    if (diagnostic.where.file == file) diagnostic.where.line = xml.line();
  }
  for (const std::string_view key :
       {"yarn.scheduler.minimum-allocation-mb", "yarn.scheduler.maximum-allocation-mb",
        "yarn.scheduler.minimum-allocation-vcores", "yarn.scheduler.maximum-allocation-vcores"}) {
    const auto sizes = cloudera_settings(root, replace_all(replace_all(key, ".", "_"), "-", "_"));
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

/// Ambari's REST API and blueprints have this form.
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

std::optional<Settings> read_json_form(const JsonValue& root) {
  const std::string file = root.where().file;
  for (const auto read : {read_emr, read_cloudera, read_scheduler_conf, read_object_of_keys}) {
    if (std::optional<Settings> settings = read(root, file)) return settings;
  }
  return std::nullopt;
}

}  // namespace capsched::forms
