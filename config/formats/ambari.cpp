// Ambari's blueprints and the replies of its API. A host group's sections lie over the cluster's, and count
// only if the ResourceManager runs there.
#include <algorithm>

#include "config/formats/sections.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

/// A blueprint names a section by its key, and the API by its "type". "" if this is none.
std::string_view ambari_section_name(const JsonValue& value) {
  if (value.type() != JsonType::kObject) return "";
  const std::string_view type = text_of_field(value, "type");
  if (is_section_name(type) && value.optional("properties")) return type;
  // The list of a cluster's current versions has a tag under each section's name, and no keys.
  return is_section_name(value.key()) && !value.find("tag") ? value.key() : "";
}

class AmbariReader {
 public:
  explicit AmbariReader(const std::string& file) : file_(file) {}

  std::optional<Settings> run(const JsonValue& root) {
    Sections sections;
    collect(root, sections);
    if (manager_) override_with(sections, *manager_);
    if (!has_scheduling_keys(sections)) return std::nullopt;
    if (manager_ && has_scheduling_keys(*manager_))
      settings_.form = "Ambari's JSON, the ResourceManager's host group over the cluster";
    take_sections(settings_, sections);
    return std::move(settings_);
  }

 private:
  void collect(const JsonValue& value, Sections& sections) {
    if (const std::string_view name = ambari_section_name(value); !name.empty())
      return add_section(name, value, sections);
    if (text_of_field(value, "is_current") == "false") return;
    const std::string_view group = text_of_field(value, "group_name");
    if (!group.empty() && to_lower(group) != "default") return pass_over(value, sections_below(value));
    for (const JsonValue& member : value.members())
      value.key() == "host_groups" ? add_host_group(member) : collect(member, sections);
  }

  Sections sections_below(const JsonValue& group) {
    Sections sections;
    for (const JsonValue& member : group.members()) collect(member, sections);
    return sections;
  }

  void add_host_group(const JsonValue& group) {
    Sections sections = sections_below(group);
    const std::optional<JsonValue> components = field_in_any_case(group, "components");
    if (!components) return pass_over(group, sections);
    const auto is_manager = [](const JsonValue& component) {
      return text_of_field(component, "name") == "RESOURCEMANAGER";
    };
    if (std::ranges::none_of(components->members(), is_manager)) return;
    if (manager_ && !agree(*manager_, sections)) {
      group.fail(
          "is a second host group with a ResourceManager, and its scheduling settings differ",
          "give both the same, since either may become active; or keep only the one that is to be read");
    }
    manager_ = std::move(sections);
  }

  void pass_over(const JsonValue& group, const Sections& sections) {
    if (!has_scheduling_keys(sections)) return;
    settings_.diagnostics.push_back(form_note({file_, group.line()},
                                              "this group's own settings are not read: the file does not say "
                                              "whether the ResourceManager runs there",
                                              "if it does, give them alone, with this file as --base"));
  }

  /// The section may hold its keys as key=value lines in one string, under its own name.
  void unpack_lines(PropertyFile& layer) const {
    const auto packed = std::ranges::find(layer.entries, kSchedulerSection, &PropertyEntry::key);
    if (packed == layer.entries.end()) return;
    const PropertyEntry text = std::move(*packed);
    layer.entries.erase(packed);
    // As one line, so that every key and fault is placed on the string's.
    const std::string lines =
        std::string(text.line - 1, '\n') + replace_all(text.value.value_or(""), "\n", "\r") + "\n";
    if (const std::optional<Settings> read = read_key_values(lines, file_)) {
      for (const PropertyEntry& entry : read->scheduler.entries) add_entry(layer, file_, entry);
    }
  }

  void add_section(std::string_view name, const JsonValue& section, Sections& sections) const {
    Sections one;
    PropertyFile& layer = one[name];
    const std::optional<JsonValue> attributes = section.optional("properties_attributes");
    const std::optional<JsonValue> properties = section.optional("properties");
    if (properties || !attributes) add_members(layer, file_, properties.value_or(section));
    if (name == kSchedulerSection) unpack_lines(layer);
    if (const std::optional<JsonValue> finals =
            attributes ? field_in_any_case(*attributes, "final") : std::nullopt) {
      for (PropertyEntry& entry : layer.entries)
        entry.is_final = text_of_field(*finals, to_lower(entry.key)) == "true";
    }
    const auto [kept, is_new] = sections.try_emplace(name, layer);
    if (!is_new && !agree({*kept}, one))
      section.fail("is a second, different " + std::string(name), "keep only the version that is to be read");
  }

  const std::string& file_;
  Settings settings_{.form = "Ambari's JSON"};
  std::optional<Sections> manager_;
};

}  // namespace

std::optional<Settings> read_ambari(const JsonValue& root, const std::string& file) {
  return AmbariReader(file).run(root);
}

}  // namespace capsched::formats
