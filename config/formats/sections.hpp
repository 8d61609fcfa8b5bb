// What the readers of the JSON forms share. In EMR's and Ambari's, each section stands for one of Hadoop's
// files.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "config/formats/settings.hpp"

namespace capsched::formats {

/// EMR takes its fields' names in either case.
[[nodiscard]] std::optional<JsonValue> field_in_any_case(const JsonValue& object,
                                                         std::string_view lower_name);
/// "" if there is none.
[[nodiscard]] std::string_view text_of_field(const JsonValue& object, std::string_view lower_name);

void add_value(PropertyFile& layer, const std::string& file, std::string_view key, int line,
               const JsonValue& value);
void add_members(PropertyFile& layer, const std::string& file, const JsonValue& object);

inline constexpr std::string_view kSchedulerSection = "capacity-scheduler";

/// Whether the ResourceManager reads the file of that name, which is without ".xml".
[[nodiscard]] bool is_section_name(std::string_view name);
/// The same name in storage that lasts, or "" if it is none.
[[nodiscard]] std::string_view section_named(std::string_view name);

/// The sections of one place, such as the cluster or one group of hosts, by name.
using Sections = std::map<std::string_view, PropertyFile>;

/// Whether two places say the same of scheduling.
[[nodiscard]] bool agree(const Sections& one, const Sections& other);
[[nodiscard]] bool has_scheduling_keys(const Sections& sections);

/// An overlay replaces a key that is not final rather than repeating it, and an empty value unsets it.
void put_on_top(PropertyFile& layer, const PropertyFile& top);

/// Key by key.
void override_with(Sections& sections, const Sections& top);

/// Makes the site's and the scheduler's layer.
void take_sections(Settings& settings, const Sections& sections);

/// XML that is one string, or a list of its lines. Its properties and diagnostics get those values' lines.
[[nodiscard]] PropertyFile read_embedded_xml(const JsonValue& xml, const std::string& file,
                                             const FileSource& files, Diagnostics& diagnostics);

[[nodiscard]] std::optional<Settings> read_embedded_files(const JsonValue& root, const std::string& file,
                                                          const FileSource& files);
[[nodiscard]] std::optional<Settings> read_emr(const JsonValue& root, const std::string& file);
/// A blueprint, or a reply of Ambari's API.
[[nodiscard]] std::optional<Settings> read_ambari(const JsonValue& root, const std::string& file);

}  // namespace capsched::formats
