// What the reader of one form finds in a file.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "config/layers.hpp"
#include "config/xml/property_file.hpp"
#include "core/json_reader.hpp"

namespace capsched::formats {

inline constexpr std::string_view kKeyPrefix = "yarn.scheduler.capacity.";
inline constexpr std::string_view kRootQueuesKey = "yarn.scheduler.capacity.root.queues";

inline constexpr std::string_view kClouderaXml = "resourcemanager_capacity_scheduler_configuration";
inline constexpr std::array<std::string_view, 4> kClouderaSiteKeys{
    "yarn.scheduler.minimum-allocation-mb", "yarn.scheduler.maximum-allocation-mb",
    "yarn.scheduler.minimum-allocation-vcores", "yarn.scheduler.maximum-allocation-vcores"};
/// What Cloudera Manager calls one of those.
[[nodiscard]] std::string cloudera_name(std::string_view key);

[[nodiscard]] Diagnostic form_note(SourceLocation where, std::string message, std::string fix = {});

struct Settings {
  std::string_view form;  ///< for messages: "Ambari's key=value lines"
  PropertyFile site;
  PropertyFile scheduler;
  Diagnostics diagnostics;
  bool is_overlay = false;  ///< it holds only what differs from some other file
  /// Who has that file, such as "EMR", if Hadoop's stock file may stand in for it.
  std::string_view stock_of;
};

// Each takes UTF-8, and gives nothing for a file of another form. They throw InputError.
[[nodiscard]] std::optional<Settings> read_key_values(std::string_view text, const std::string& file);
/// EMR's, Ambari's or Cloudera's JSON, the reply of /scheduler-conf, or an object of keys.
[[nodiscard]] std::optional<Settings> read_json_form(const JsonValue& root, const FileSource& files);

}  // namespace capsched::formats
