// Sets and removes keys in a configuration file, and changes no other byte of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/configuration.hpp"

namespace capsched::edit {

struct Edit {
  std::string key;
  std::optional<std::string> value;  ///< none removes the key, unless the value is kept
  std::string old_key = {};          ///< if set, the properties of that key become this one's
  bool keeps_value = false;          ///< `value` is what the file has, which stays as it is typed
  bool drops_earlier = false;        ///< of a repeated key, only the property in force stays

  [[nodiscard]] bool removes() const { return !value && !keeps_value; }
};

struct Edited {
  std::string bytes;              ///< in the file's own encoding
  std::vector<std::string> diff;  ///< the hunks of a unified diff
};

/// No key comes twice. A new property goes after the one whose key is most like its own, in that one's
/// layout. Throws InputError.
[[nodiscard]] Edited edit_xml(std::string_view bytes, const std::string& file,
                              const std::vector<Edit>& edits);

/// Also those without a value, and not those of its includes. Throws InputError.
[[nodiscard]] std::vector<std::string> keys_in_xml(std::string_view bytes, const std::string& file);

/// Throws InputError unless Hadoop would see the edits and no other change: a key may be final, or in an
/// include.
void check_effect(const Configuration& before, const Configuration& after, const std::vector<Edit>& edits);

}  // namespace capsched::edit
