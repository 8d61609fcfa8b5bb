// Decides which keys hold the rules, reads them, and checks them as a starting ResourceManager does.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/java_hash_order.hpp"
#include "core/text.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/rule_parsers.hpp"
#include "engine/placement/targets.hpp"

namespace capsched {
namespace {

/// Those at odd positions stand for the mappings by name, which only older releases keep apart.
constexpr std::array<std::string_view, 4> kOldKinds{
    "user-group", "app-name",
    "org.apache.hadoop.yarn.server.resourcemanager.placement.UserGroupMappingPlacementRule",
    "org.apache.hadoop.yarn.server.resourcemanager.placement.AppNameMappingPlacementRule"};
constexpr std::array<std::string_view, 3> kKinds{
    "user-group", "app-name",
    "org.apache.hadoop.yarn.server.resourcemanager.placement.CSMappingPlacementRule"};

class PlacementReader {
 public:
  PlacementReader(const QueueTree& tree, const KeyReader& all)
      : tree_(tree), all_(all), scheduler_(all.at(kSchedulerPrefix)) {}

  PlacementSettings read() {
    const std::vector<std::size_t> kinds = read_kinds();
    if (!all_.has(Trait::kMappingRules)) {
      for (const std::size_t kind : kinds) kind % 2 == 0 ? add_user_mappings() : add_name_mappings();
    } else if (!kinds.empty()) {
      add_chosen_format();
    }
    check_targets();
    made_.override_queue = scheduler_.boolean(Key::kMappingsOverride);
    made_.workflow_priorities = parse_workflow_priorities(all_, scheduler_.value(Key::kWorkflowPriorities));
    return std::move(made_);
  }

 private:
  [[nodiscard]] std::span<const std::string_view> known_kinds() const {
    if (all_.has(Trait::kMappingRules)) return kKinds;
    return std::span(kOldKinds).first(knows(all_.version(), Key::kAppNameMappings) ? kOldKinds.size() : 1);
  }

  [[nodiscard]] std::vector<std::string_view> in_running_order(
      const std::vector<std::string_view>& names) const {
    if (!all_.has(Trait::kUserMappingsAlwaysRun)) return names;
    std::vector<std::string_view> ordered;
    for (const std::size_t position : java::hash_order(names)) ordered.push_back(names[position]);
    return ordered;
  }

  /// Hadoop does not trim this list's items.
  std::vector<std::size_t> read_kinds() {
    const Value value = all_.value(Key::kPlacementRules);
    std::vector<std::string_view> names = split(value.text, ',');
    std::erase(names, "");
    if (names.empty()) return {0};
    if (all_.has(Trait::kUserMappingsAlwaysRun) && std::ranges::count(names, kOldKinds[0]) == 0)
      names.push_back(kOldKinds[0]);
    std::vector<std::size_t> kinds;
    std::set<std::string_view> seen;
    for (const std::string_view name : in_running_order(names)) {
      if (trim(name) != name) {
        all_.reject_slip(code::kBadMapping, value,
                         "has spaces around an item, which Hadoop does not trim here",
                         fmt::to_string(fmt::join(split_list(value.text), ",")));
        break;
      }
      if (!seen.insert(name).second) {
        if (!all_.has(Trait::kRepeatedRuleKindRefused)) continue;
        all_.reject(code::kBadMapping, value, fmt::format("names {} twice", quote(name)), "remove one");
        break;
      }
      const std::optional<std::size_t> kind = all_.choose_class(value, name, known_kinds());
      if (kind) kinds.push_back(*kind);
      made_.rules_complete = made_.rules_complete && kind;
    }
    return kinds;
  }

  void add_chosen_format() {
    const Value format = scheduler_.value(Key::kMappingRuleFormat);
    if (!format || format.text == "legacy") {
      add_user_mappings();
      add_name_mappings();
    } else if (format.text == "json") {
      add_json_rules();
    } else {
      const std::string plain(trim(to_lower(to_plain_ascii(format.text))));
      constexpr std::string_view kComplaint =
          "is neither legacy nor json, in small letters and without spaces";
      if (plain == "json" || plain == "legacy")
        return all_.reject_slip(code::kBadMapping, format, kComplaint, plain);
      all_.reject(code::kBadMapping, format, kComplaint, "write legacy or json");
    }
  }

  void add_json_rules() {
    if (const Value json = scheduler_.value(Key::kMappingRuleJson); !json.text.empty())
      return add(parse_json_rules(all_, json.text, json.source->where()));
    const Value path = scheduler_.value(Key::kMappingRuleJsonFile);
    if (path.text.empty()) return;
    const std::string_view name = trim(path.text);
    if (name.empty() || name.starts_with("~/") || name.substr(0, name.find('/')).ends_with(':')) {
      all_.reject(code::kBadMapping, path, "is not a plain path, and Hadoop opens it as one",
                  "write the file's full path on the ResourceManager's own disk");
      return;
    }
    const auto& file = tree_.configuration->rule_file;
    if (file.bytes) return add(parse_json_rules(all_, *file.bytes, {file.path, 1, path.source->key}));
    made_.rules_complete = false;
    all_.report(Severity::kWarning, code::kRulesUnchecked, path.source->where(),
                fmt::format("the rules in {} went unchecked, because that file is not here; Hadoop does not "
                            "start without it",
                            quote(name)),
                "put a copy beside capacity-scheduler.xml");
  }

  void add_user_mappings() { add(parse_user_mappings(all_, scheduler_.value(Key::kQueueMappings))); }
  void add_name_mappings() { add(parse_name_mappings(all_, all_.value(Key::kAppNameMappings))); }
  void add(std::vector<Rule> rules) { std::ranges::move(rules, std::back_inserter(made_.rules)); }

  void check_targets() const {
    int faults = 0;
    for (const Rule& rule : made_.rules) {
      const std::optional<Obstacle> obstacle = check_target(tree_, rule);
      if (!obstacle) continue;
      all_.report(Severity::kError, code::kBadMappingTarget, rule.where,
                  fmt::format("the rule {} leads nowhere: {}", quote(rule.text), obstacle->cause),
                  obstacle->fix);
      if (++faults == kMostFaults) return;
    }
  }

  const QueueTree& tree_;
  const KeyReader& all_;
  KeyReader scheduler_;
  PlacementSettings made_;
};

}  // namespace

PlacementSettings read_placement(const QueueTree& tree, const KeyReader& site, const KeyReader& all) {
  PlacementSettings made = PlacementReader(tree, all).read();
  made.acls_enabled = site.boolean(Key::kAclsEnabled);
  return made;
}

}  // namespace capsched
