// Matches the end of a typed key against the table of keys, exactly or by its likely spelling.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "config/keys.hpp"

namespace capsched::lint {

/// What follows a queue's path, or another prefix, in a key.
struct Setting {
  const KeySpec* spec = nullptr;
  const KeySpec* in_template = nullptr;  ///< the template that it is a key of
  bool per_label = false;                ///< it follows accessible-node-labels.LABEL

  explicit operator bool() const { return spec != nullptr; }
};

/// The names that may follow one kind of prefix.
class KeyNames {
 public:
  /// kSite, kScheduler, or kQueue for all that follow a queue's path.
  explicit KeyNames(KeyScope scope);

  [[nodiscard]] Setting find(std::string_view text) const;
  /// The setting that `text` is a slip for. Unless `loosely`, the name itself may differ only in case,
  /// punctuation and short forms.
  [[nodiscard]] std::optional<std::string> respell(std::string_view text, bool loosely) const;

 private:
  [[nodiscard]] const KeySpec* find_name(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> respell_name(std::string_view name, bool loosely) const;

  bool of_queue_;
  std::unordered_map<std::string_view, const KeySpec*> plain_;
  std::vector<const KeySpec*> with_name_;
  std::vector<const KeySpec*> templates_;
  /// Filled at the first slip: most files have none.
  mutable std::map<std::string, std::string_view, std::less<>> by_rough_form_;
};

}  // namespace capsched::lint
