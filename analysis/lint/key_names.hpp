// Matches the end of a typed key against the table of keys by its likely spelling.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "config/key_table.hpp"

namespace capsched::lint {

using Setting = KeyTable::Setting;

class KeyNames : public KeyTable {
 public:
  using KeyTable::KeyTable;

  /// The setting that `text` is a slip for. Unless `loosely`, the name itself may differ only in case,
  /// punctuation and short forms.
  [[nodiscard]] std::optional<std::string> respell(std::string_view text, bool loosely) const;
  /// Whether that is a slip of the keyboard for one setting, and for no other.
  [[nodiscard]] bool is_sure(std::string_view text) const;

 private:
  [[nodiscard]] std::optional<std::string> respell_name(std::string_view name, bool loosely) const;

  /// Filled at the first slip: most files have none.
  mutable std::map<std::string, std::string_view, std::less<>> by_rough_form_;
};

}  // namespace capsched::lint
