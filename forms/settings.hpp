// What the reader of one form finds in a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/layers.hpp"
#include "core/json_reader.hpp"

namespace capsched::forms {

inline constexpr std::string_view kKeyPrefix = "yarn.scheduler.capacity.";
inline constexpr std::string_view kRootQueuesKey = "yarn.scheduler.capacity.root.queues";

struct Settings {
  std::string_view form;  ///< for messages: "Ambari's key=value lines"
  PropertyFile site;
  PropertyFile scheduler;
  Diagnostics diagnostics;
  bool is_overlay = false;     ///< it holds only what differs from some other file
  bool implies_stock = false;  ///< and that is Hadoop's stock file, unless another is given
};

// Each takes UTF-8, and gives nothing for a file of another form. They throw InputError.
[[nodiscard]] std::optional<Settings> read_key_values(std::string_view text, const std::string& file);
/// EMR's classifications, Cloudera's XML in JSON, the reply of /scheduler-conf, or an object of keys.
[[nodiscard]] std::optional<Settings> read_json_form(const JsonValue& root);

/// The base's properties, less those that `settings` name, under `settings`. Without a base they stand alone.
[[nodiscard]] Layers lay_over(Settings settings, const Configuration* base, const std::string& file);

}  // namespace capsched::forms
