// A YAML or JSON document as a tree, with its aliases expanded and the line of each value.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace capsched {

struct YamlNode {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  int line = 1;      ///< of its key, if it has one
  std::string key;   ///< in the map that holds it
  std::string text;  ///< of a scalar
  std::vector<YamlNode> members;
  std::string tag;          ///< such as "!Ref"
  bool is_literal = false;  ///< a scalar whose lines follow a |

  /// Null if this map has none.
  [[nodiscard]] const YamlNode* find(std::string_view name) const;
};

/// A file of another tool, which may repeat a key. Empty documents are left out. Throws InputError for bad
/// syntax, and past a limit.
[[nodiscard]] std::vector<YamlNode> read_yaml_documents(std::string_view bytes, const std::string& file);

/// A policy. Throws InputError also for a repeated key or a second document.
[[nodiscard]] YamlNode read_yaml(std::string_view bytes, const std::string& file);

}  // namespace capsched
