// The keys that bear on scheduling and whose values differ between two sides.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/side.hpp"
#include "config/keys.hpp"

namespace capsched::diff {

struct KeyChange {
  std::string queue;    ///< the deepest queue of either tree that the key names, or ""
  std::string setting;  ///< the rest of the key; a site key whole
  /// Null for a template's key, for that of an auto-created queue, and for one that the table lacks.
  const KeySpec* spec = nullptr;
  std::string label;   ///< that the setting names
  std::string before;  ///< in words; masked if capsched does not use the key
  std::string after;
  bool is_default = false;  ///< neither side sets it
};

/// Values are compared as Hadoop reads them: with variables replaced, and with the default for one that is
/// not set. Every key of a new queue counts as changed.
[[nodiscard]] std::vector<KeyChange> changed_keys(const Side& before, const Side& after);

}  // namespace capsched::diff
