// The forms that put a file's name in front of each key: the variables of Hadoop's Docker images, as in
// CAPACITY-SCHEDULER.XML_yarn.scheduler..., and Dataproc's properties, as in
// capacity-scheduler:yarn.scheduler...
#pragma once

#include <optional>
#include <string_view>

#include "config/formats/settings.hpp"

namespace capsched::formats {

struct PrefixedKey {
  std::string_view section;  ///< see sections.hpp; empty for a file that the ResourceManager does not read
  std::string_view key;
  bool is_dataprocs = false;
};

/// Nothing for a name of neither form.
[[nodiscard]] std::optional<PrefixedKey> split_prefixed_key(std::string_view name);

/// How much of a line of Dataproc's KEY=VALUE,KEY=VALUE belongs to its first key.
[[nodiscard]] std::size_t end_of_first_property(std::string_view line);

// Each gives nothing for a file of another form, and throws InputError.
/// An env file, or Dataproc's file of properties.
[[nodiscard]] std::optional<Settings> read_prefixed_lines(std::string_view text, const std::string& file);
/// A ConfigMap, a pod's or a service's environment, or the description of a Dataproc cluster.
[[nodiscard]] std::optional<Settings> read_prefixed_json(const JsonValue& root, const std::string& file);

}  // namespace capsched::formats
