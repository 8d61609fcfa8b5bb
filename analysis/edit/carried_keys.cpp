#include "analysis/edit/carried_keys.hpp"

#include <fmt/core.h>

#include <set>

#include "config/key_reader.hpp"
#include "config/used_keys.hpp"
#include "core/text.hpp"

namespace capsched::edit {
namespace {

/// A vendor's build may read a key under the scheduler's prefix that Hadoop does not. A switch or a small
/// number there is no secret.
bool is_vendor_setting(const Property& property) {
  constexpr std::size_t kLongestNumber = 5;
  const std::string value = to_lower(trim(property.value));
  const bool is_number =
      value.size() <= kLongestNumber && value.find_first_not_of("-.0123456789") == std::string::npos;
  return short_key(property.key) != property.key &&
         (is_number || value == "true" || value == "false" || value == "*");
}

void name_left_out(Diagnostics& notes, const std::vector<const Property*>& properties, std::string_view why,
                   std::string fix, const std::string& file) {
  if (properties.empty()) return;
  std::set<std::string> sorted;
  for (const Property* property : properties)
    sorted.insert(looks_like_key(property->key) ? property->key
                                                : fmt::format("the key on line {}", property->line));
  const std::vector names(sorted.begin(), sorted.end());
  notes.push_back({Severity::kNote,
                   std::string(code::kKeysLeftOut),
                   fmt::format("left out: {} {}: {}", count_of(std::ssize(names), "setting"), why,
                               list_of(names, names.size())),
                   std::move(fix),
                   {file}});
}

constexpr std::string_view kNotTheSchedulers = "that the scheduler does not read";

}  // namespace

std::vector<const Property*> scheduler_properties(const Configuration& configuration) {
  std::vector<const Property*> found;
  for (const Property& property : configuration.properties.history()) {
    if (configuration.properties.find(property.key) == &property && !is_from_site(configuration, property))
      found.push_back(&property);
  }
  return found;
}

SchedulerFile sort_scheduler_file(const Configuration& configuration) {
  const auto variables = used_variables(configuration);
  SchedulerFile file;
  for (const Property* property : scheduler_properties(configuration)) {
    const bool is_carried =
        is_used_key(property->key) || variables.contains(property->key) || is_vendor_setting(*property);
    (is_carried ? file.carried : file.left_out).push_back(property);
  }
  return file;
}

Diagnostics left_out_of_export(const Configuration& configuration) {
  Diagnostics notes;
  name_left_out(notes, sort_scheduler_file(configuration).left_out, kNotTheSchedulers,
                "if another program or a vendor's build needs one, copy it by hand",
                configuration.scheduler_file);
  // A form that is one file can hold settings that belong in another.
  std::vector<const Property*> of_site;
  for (const Property& property : configuration.site.history()) {
    if (property.file == configuration.scheduler_file) of_site.push_back(&property);
  }
  name_left_out(notes, of_site, "for yarn-site.xml or another site file", "", configuration.scheduler_file);
  return notes;
}

Diagnostics left_out_of_mutation(const Configuration& before, const Configuration& after) {
  std::vector<const Property*> differing;
  for (const Property* property : sort_scheduler_file(after).left_out) {
    const Property* old = before.properties.find(property->key);
    if (old == nullptr || old->value != property->value) differing.push_back(property);
  }
  for (const Property* property : sort_scheduler_file(before).left_out) {
    if (after.properties.find(property->key) == nullptr) differing.push_back(property);
  }
  Diagnostics notes;
  name_left_out(notes, differing, kNotTheSchedulers,
                "if the store is to change in one of these too, add it to the body by hand",
                after.scheduler_file);
  return notes;
}

}  // namespace capsched::edit
