#include "analysis/edit/edit_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/keys.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace capsched::edit {

EditPlan::EditPlan(const Configuration& files, std::vector<std::string> in_file)
    : files_(files),
      in_file_(std::move_iterator(in_file.begin()), std::move_iterator(in_file.end())),
      present_(in_file_) {
  for (const Property& property : files.properties.history()) present_.insert(property.key);
}

std::optional<std::string> EditPlan::value(const std::string& key) const {
  if (const auto edited = positions_.find(key); edited != positions_.end())
    return edits_[edited->second].value;
  const Property* property = present_.contains(key) ? files_.properties.find(key) : nullptr;
  return property != nullptr ? std::optional(property->value) : std::nullopt;
}

std::vector<std::string> EditPlan::keys_starting(const std::string& start) const {
  std::vector<std::string> keys;
  for (auto key = present_.lower_bound(start); key != present_.end() && key->starts_with(start); ++key)
    keys.push_back(*key);
  return keys;
}

Edit& EditPlan::edit_of(const std::string& key) {
  if (!positions_.contains(key)) {
    edits_.push_back({.key = key, .value = value(key), .keeps_value = true});
    positions_[key] = edits_.size() - 1;
  }
  return edits_[positions_[key]];
}

void EditPlan::set(const std::string& key, std::string value) {
  Edit& edit = edit_of(key);
  edit.value = std::move(value);
  edit.keeps_value = false;
  present_.insert(key);
}

void EditPlan::unset(const std::string& key) {
  Edit& edit = edit_of(key);
  edit = {edit.old_key.empty() ? key : edit.old_key};
  if (!in_file_.contains(edit.key) && files_.properties.find(edit.key) == nullptr) edit.key.clear();
  if (edit.key != key) positions_.erase(key);
  present_.erase(key);
}

void EditPlan::rename(const std::string& key, const std::string& new_key) {
  const Property* property = files_.properties.find(key);
  if (property != nullptr && (!in_file_.contains(key) || property->file != files_.scheduler_file)) {
    refuse_change(fmt::format("{} would have to become {}, and it is set in a file that is not edited",
                              short_key(key), short_key(new_key)),
                  "move it to " + files_.scheduler_file + " first", property->where());
  }
  if (present_.contains(new_key)) {
    const Property* taken = files_.properties.find(new_key);
    refuse_change(fmt::format("{} is in the way of {}", short_key(new_key), short_key(key)),
                  "remove it first, with capsched set --unset",
                  taken != nullptr ? taken->where() : SourceLocation());
  }
  Edit& edit = edit_of(key);
  if (edit.old_key.empty() && in_file_.contains(key)) edit.old_key = key;
  edit.key = new_key;
  positions_[new_key] = positions_.extract(key).mapped();
  present_.erase(key);
  present_.insert(new_key);
}

void EditPlan::drop_earlier(const std::string& key) { edit_of(key).drops_earlier = true; }

std::vector<Edit> EditPlan::edits() const {
  std::vector<Edit> made = edits_;
  std::erase_if(made, [](const Edit& edit) { return edit.key.empty(); });
  return made;
}

void refuse_change(const std::string& message, std::string fix, SourceLocation where) {
  throw InputError(code::kBadInput, std::move(where), message, std::move(fix));
}

}  // namespace capsched::edit
