// A YAML or JSON document as a tree, with its aliases expanded and the line of each value.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace capsched::policy {

struct YamlNode {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  int line = 1;      ///< of its key, if it has one
  std::string key;   ///< in the map that holds it
  std::string text;  ///< of a scalar
  std::vector<YamlNode> members;

  /// Null if this map has none.
  [[nodiscard]] const YamlNode* find(std::string_view name) const;
};

/// Throws InputError for bad syntax, a repeated key or a second document, and past a limit.
[[nodiscard]] YamlNode read_yaml(std::string_view bytes, const std::string& file);

}  // namespace capsched::policy
