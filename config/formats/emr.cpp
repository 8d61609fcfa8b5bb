// EMR's classifications. The ResourceManager runs on the master, so that group's or fleet's lie over the
// cluster's, and the other groups' do not count.
#include <algorithm>

#include "config/formats/cloud_formation.hpp"
#include "config/formats/sections.hpp"
#include "config/used_keys.hpp"
#include "core/text.hpp"

namespace capsched::formats {
namespace {

enum class Role : std::uint8_t { kCluster, kMaster, kWorker };

/// The API names a group's role in a field; CloudFormation names it in the group's key.
Role role_of(const JsonValue& value, Role outer) {
  std::string role = to_lower(value.key());
  if (role.find("instancegroup") == std::string::npos && role.find("instancefleet") == std::string::npos)
    role.clear();
  for (const std::string_view field : {"instancegrouptype", "instancefleettype", "instancerole"}) {
    if (const std::string_view named = text_of_field(value, field); !named.empty()) role = to_lower(named);
  }
  if (role.starts_with("master") || role.starts_with("primary")) return Role::kMaster;
  return role.starts_with("core") || role.starts_with("task") ? Role::kWorker : outer;
}

bool is_classification(const JsonValue& value) {
  return is_section_name(text_of_field(value, "classification"));
}

class EmrReader {
 public:
  EmrReader(const JsonValue& root, const std::string& file) : root_(root), file_(file) {}

  std::optional<Settings> run() {
    is_classification(root_) ? keep(cluster_, sections_in({root_}), root_) : visit(root_, Role::kCluster);
    if (!is_emr_) return std::nullopt;
    Sections sections = cluster_.value_or(Sections());
    if (master_) override_with(sections, *master_);
    if (master_ && has_scheduling_keys(*master_))
      settings_.form = "EMR classifications, the master's over the cluster's";
    take_sections(settings_, sections);
    return std::move(settings_);
  }

 private:
  void visit(const JsonValue& value, Role outer) {
    const Role role = role_of(value, outer);
    const std::vector<JsonValue> members = value.members();
    if (std::ranges::any_of(members, is_classification)) {
      Sections sections = sections_in(members);
      if (role != Role::kWorker)
        return keep(role == Role::kMaster ? master_ : cluster_, std::move(sections), value);
      if (sections.contains(kSchedulerSection))
        note(value,
             "these scheduler settings are a core or task group's, which the ResourceManager does not read");
      return;
    }
    const std::string_view skipped = list_not_in_force(value, role);
    for (const JsonValue& member : members) {
      if (skipped.empty() || to_lower(member.key()) != skipped) visit(member, role);
    }
  }

  /// A group has what was last asked for and what was last applied. They differ while a reconfiguration is
  /// under way, and after one has failed.
  std::string_view list_not_in_force(const JsonValue& group, Role role) {
    constexpr std::string_view kAsked = "configurations";
    constexpr std::string_view kApplied = "lastsuccessfullyappliedconfigurations";
    const std::optional<JsonValue> asked = field_in_any_case(group, kAsked);
    const std::optional<JsonValue> applied = field_in_any_case(group, kApplied);
    if (!asked || !applied) return "";
    const std::string_view version = text_of_field(group, "configurationsversion");
    const bool is_applied = version == text_of_field(group, "lastsuccessfullyappliedconfigurationsversion") &&
                            (!version.empty() || applied->members().empty());
    if (is_applied || agree(sections_in(asked->members()), sections_in(applied->members()))) return kApplied;
    if (role != Role::kWorker) {
      note(*asked, "EMR has not applied this reconfiguration, so the last one that it did apply is read",
           "to check the new one, give its list of classifications alone");
    }
    return kAsked;
  }

  Sections sections_in(const std::vector<JsonValue>& list) {
    Sections sections;
    for (const JsonValue& item : list) {
      if (!is_classification(item)) continue;
      const std::string_view section = text_of_field(item, "classification");
      is_emr_ = is_emr_ || section != "core-site";
      for (const std::string_view name : {"properties", "configurationproperties"}) {
        const std::optional<JsonValue> properties = field_in_any_case(item, name);
        if (properties && properties->type() != JsonType::kNull)
          add_properties(sections[section], *properties);
      }
    }
    return sections;
  }

  void add_properties(PropertyFile& layer, const JsonValue& properties) {
    if (properties.type() != JsonType::kObject || is_intrinsic(properties))
      properties.fail("is not an object of keys and values");
    for (const JsonValue& value : properties.members()) {
      const std::string key(trim(value.key()));
      if (is_intrinsic(value) && concerns_scheduling(key) && !key.starts_with("yarn.nodemanager.")) {
        add_entry(layer, file_,
                  {.key = key,
                   .value = by_default_parameters(value, root_, settings_.diagnostics),
                   .line = value.line()});
      } else if (!is_intrinsic(value)) {
        add_value(layer, file_, key, value.line(), value);
      }
    }
  }

  static void keep(std::optional<Sections>& kept, Sections sections, const JsonValue& place) {
    if (!kept || !has_scheduling_keys(*kept)) {
      kept = std::move(sections);
    } else if (has_scheduling_keys(sections) && !agree(*kept, sections)) {
      place.fail("is a second, different list of classifications, and only one can be the ResourceManager's",
                 "keep only the cluster, group or instance type that is to be read");
    }
  }

  void note(const JsonValue& place, std::string message, std::string fix = {}) {
    settings_.diagnostics.push_back(form_note({file_, place.line()}, std::move(message), std::move(fix)));
  }

  JsonValue root_;
  const std::string& file_;
  Settings settings_{.form = "EMR classifications", .is_overlay = true, .stock_of = "EMR"};
  std::optional<Sections> cluster_;
  std::optional<Sections> master_;
  bool is_emr_ = false;
};

}  // namespace

std::optional<Settings> read_emr(const JsonValue& root, const std::string& file) {
  return EmrReader(root, file).run();
}

}  // namespace capsched::formats
