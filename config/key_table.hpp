// Matches the end of a typed key against the table of keys.
#pragma once

#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "config/keys.hpp"

namespace capsched {

/// The names that may follow one kind of prefix.
class KeyTable {
 public:
  /// What follows a queue's path, or another prefix, in a key.
  struct Setting {
    const KeySpec* spec = nullptr;
    const KeySpec* in_template = nullptr;  ///< the template that it is a key of
    bool per_label = false;                ///< it follows accessible-node-labels.LABEL

    explicit operator bool() const { return spec != nullptr; }
  };

  /// No setting has more parts, a user's name with dots in it included.
  static constexpr int kMostSettingParts = 12;

  /// kSite, kScheduler, or kQueue for all that follow a queue's path.
  explicit KeyTable(KeyScope scope);

  [[nodiscard]] Setting find(std::string_view text) const;

 protected:
  /// If `text` starts with `head` and a dot, removes them.
  static bool take_head(std::string_view& text, std::string_view head);
  [[nodiscard]] static std::string_view head_of_template(const KeySpec& spec);
  /// What stands before NAME, without its dot, and after it, with its dot.
  [[nodiscard]] static std::pair<std::string_view, std::string_view> around_name(const KeySpec& spec);

  [[nodiscard]] const KeySpec* find_name(std::string_view name) const;

  bool of_queue_;
  std::unordered_map<std::string_view, const KeySpec*> plain_;
  std::vector<const KeySpec*> with_name_;
  std::vector<const KeySpec*> templates_;
};

}  // namespace capsched
