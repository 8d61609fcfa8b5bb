// The edits of one command, gathered step by step. Each step sees the keys as the earlier ones left them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/edit/xml_edit.hpp"

namespace capsched::edit {

class EditPlan {
 public:
  /// `in_file` has the keys of the file that is edited, without those of its includes and of the site.
  EditPlan(const Configuration& files, std::vector<std::string> in_file);

  [[nodiscard]] const Configuration& files() const { return files_; }
  /// As typed; nothing if it is not set.
  [[nodiscard]] std::optional<std::string> value(const std::string& key) const;
  /// Of all files, in order.
  [[nodiscard]] std::vector<std::string> keys_starting(const std::string& start) const;
  [[nodiscard]] bool is_in_file(const std::string& key) const { return in_file_.contains(key); }

  void set(const std::string& key, std::string value);
  void unset(const std::string& key);
  /// The property keeps its place and its comments. Throws InputError if another file has it.
  void rename(const std::string& key, const std::string& new_key);
  void drop_earlier(const std::string& key);

  /// In the order in which they were first made.
  [[nodiscard]] std::vector<Edit> edits() const;

 private:
  Edit& edit_of(const std::string& key);

  const Configuration& files_;
  std::set<std::string> in_file_;
  std::set<std::string> present_;
  std::vector<Edit> edits_;  ///< one that has been taken back has no key
  std::map<std::string, std::size_t> positions_;
};

/// Throws InputError for a request that cannot be met.
[[noreturn]] void refuse_change(const std::string& message, std::string fix = {}, SourceLocation where = {});

}  // namespace capsched::edit
