#include "analysis/edit/queues/rule_edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/edit/lists.hpp"
#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "engine/refresh/reread.hpp"

namespace capsched::edit {
namespace {

std::string scheduler_key(Key key) { return fmt::format("{}.{}", kSchedulerPrefix, name_of(key)); }

/// One object of the list of rules. All of it are views of the JSON.
struct JsonRuleText {
  std::string_view whole;
  std::map<std::string_view, std::string_view> strings;  ///< by field, without their quotes
};

/// Hadoop has accepted the text, so it is well-formed. The parser keeps no offsets, hence this.
std::vector<JsonRuleText> rules_in(std::string_view json) {
  std::vector<JsonRuleText> rules;
  std::string_view field;
  int depth = 0;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '{' && ++depth == 2) rules.push_back({json.substr(at)});
    if (json[at] == '}' && depth-- == 2)
      rules.back().whole = {rules.back().whole.begin(), json.begin() + at + 1};
    if (json[at] != '"') continue;
    const std::size_t open = at++;
    while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
    const std::string_view text = json.substr(open + 1, at - open - 1);
    if (depth == 2 && trim(json.substr(0, open)).ends_with(':')) rules.back().strings[field] = text;
    field = text;
  }
  return rules;
}

class RuleCarrier {
 public:
  RuleCarrier(EditPlan& plan, const QueueTree& before, const Relocation& relocation)
      : plan_(plan), before_(before), relocation_(relocation) {
    count_names("root");
  }

  void run() {
    carry_list(scheduler_key(Key::kQueueMappings), 2);
    carry_list(scheduler_key(Key::kWorkflowPriorities), 1);
    carry_list(std::string(name_of(Key::kAppNameMappings)), 1);
    carry_json(scheduler_key(Key::kMappingRuleJson));
  }

 private:
  void count_names(const std::string& path) {
    const std::string key = fmt::format("{}.{}.{}", kSchedulerPrefix, path, name_of(Key::kQueues));
    const std::string list = expanded(plan_.files(), {key, plan_.value(key).value_or("")});
    for (const std::string_view name : split_list(list)) {
      ++names_[std::string(name)];
      count_names(fmt::format("{}.{}", path, name));
    }
  }

  [[nodiscard]] bool is_moved(const std::string& path) const {
    return !relocation_.from.empty() && (path + ".").starts_with(relocation_.from + ".");
  }

  /// How a queue that a rule names by its short name is to be written now.
  [[nodiscard]] std::string shortest(const std::string& path) const {
    const std::string name = path.substr(path.rfind('.') + 1);
    const auto count = names_.find(name);
    const bool is_unique = count == names_.end() || count->second == 1;
    return is_unique || !before_.settings.has(Trait::kFullPaths) ? name : path;
  }

  /// Nothing if its queue is gone.
  [[nodiscard]] std::optional<std::string> carried(std::string_view target, bool is_parent) const {
    const std::string first(target.substr(0, target.find('.')));
    const std::optional<QueueId> start = before_.find(first);
    if (!start) return std::string(target);
    const std::string& head = before_[*start].path;
    const std::string rest(target.substr(first.size()));
    if (!is_moved(head + rest)) return (head == "root" ? head : shortest(head)) + rest;
    if (relocation_.to.empty() || (relocation_.is_merged && is_parent)) return std::nullopt;
    if (!relocation_.is_merged && is_moved(head))
      return shortest(relocation_.to + head.substr(relocation_.from.size())) + rest;
    const std::string path =
        relocation_.to + (relocation_.is_merged ? "" : (head + rest).substr(relocation_.from.size()));
    return head == "root" && before_.settings.has(Trait::kFullPaths) ? path : shortest(path);
  }

  /// From the last item to the first, so that the views of the earlier ones keep their offsets.
  void carry_list(const std::string& key, std::size_t queue_field) {
    const std::string typed = plan_.value(key).value_or("");
    std::string list = typed;
    const std::vector<std::string_view> items = items_of(typed);
    for (std::size_t at = items.size(); at-- > 0;) {
      const std::string_view item = items[at];
      const std::vector<std::string_view> fields = split_list(item, ':');
      if (fields.size() <= queue_field) continue;
      const auto in_list = [&](std::string_view part) {
        return std::string_view(list).substr(part.data() - typed.data(), part.size());
      };
      const std::optional<std::string> target = carried(fields[queue_field], false);
      if (target == fields[queue_field]) continue;
      list = target ? with_part_replaced(list, in_list(fields[queue_field]), *target)
                    : without_item(list, in_list(item));
    }
    if (list != typed) list.empty() ? plan_.unset(key) : plan_.set(key, list);
  }

  void carry_json(const std::string& key) {
    const std::string typed = plan_.value(key).value_or("");
    const std::vector<JsonRuleText> rules = rules_in(typed);
    std::string kept;
    for (const JsonRuleText& rule : rules) {
      const std::optional<std::string> text = carried_rule(rule);
      if (text && !kept.empty()) kept.append((&rule - 1)->whole.end(), rule.whole.begin());
      kept += text.value_or("");
    }
    if (rules.empty()) return;
    const std::string json =
        with_part_replaced(typed, {rules.front().whole.begin(), rules.back().whole.end()}, kept);
    if (json != typed) plan_.set(key, json);
  }

  [[nodiscard]] std::optional<std::string> carried_rule(const JsonRuleText& rule) const {
    std::map<const char*, std::pair<std::size_t, std::string>, std::greater<>> changes;
    for (const std::string_view field : {"parentQueue", "customPlacement", "value"}) {
      const auto found = rule.strings.find(field);
      if (found == rule.strings.end()) continue;
      std::optional<std::string> target = carried(found->second, field == "parentQueue");
      if (!target) return std::nullopt;
      changes[found->second.data()] = {found->second.size(), std::move(*target)};
    }
    std::string text(rule.whole);
    for (const auto& [start, change] : changes)
      text.replace(start - rule.whole.data(), change.first, change.second);
    return text;
  }

  EditPlan& plan_;
  const QueueTree& before_;
  const Relocation& relocation_;
  std::map<std::string, int> names_;  ///< afterwards
};

/// It goes ahead of the first rule that is at least as general.
void add_json_rule(EditPlan& plan, bool is_group, std::string_view name, const std::string& path) {
  const std::string key = scheduler_key(Key::kMappingRuleJson);
  if (!plan.value(key) && plan.value(scheduler_key(Key::kMappingRuleJsonFile)))
    refuse_change("the rules are in the file that mapping-rule-json-file names",
                  "leave out --map, and add the rule there");
  std::string rule;
  JsonWriter writer(rule);
  writer.begin_object()
      .field("type", is_group ? "group" : "user")
      .field("matches", name)
      .field("policy", "custom");
  writer.field("customPlacement", path).field("fallbackResult", "placeDefault").end_object();
  rule = std::string(trim(rule));
  const std::string json = plan.value(key).value_or("");
  const std::vector<JsonRuleText> rules = rules_in(json);
  if (rules.empty()) return plan.set(key, fmt::format(R"({{"rules": [{}]}})", rule));
  const auto later = std::ranges::find_if(rules, [is_group](JsonRuleText other) {
    return other.strings["matches"] == "*" || other.strings["type"] == "group" ||
           (!is_group && other.strings["type"] == "user");
  });
  plan.set(key, later != rules.end()
                    ? with_part_replaced(json, later->whole, fmt::format("{}, {}", rule, later->whole))
                    : with_part_replaced(json, rules.back().whole,
                                         fmt::format("{}, {}", rules.back().whole, rule)));
}

}  // namespace

void carry_rules(EditPlan& plan, const QueueTree& before, const Relocation& relocation) {
  RuleCarrier(plan, before, relocation).run();
}

void add_rule(EditPlan& plan, const QueueTree& before, std::string_view who, const std::string& path) {
  const std::vector<std::string_view> fields = split_list(who, ':');
  const bool is_group = fields.size() == 2 && (fields[0] == "g" || fields[0] == "group");
  if (!is_group && (fields.size() != 2 || (fields[0] != "u" && fields[0] != "user")))
    refuse_change(quote(who) + " names nobody to map", "write u:USER or g:GROUP");
  const SchedulerSettings& settings = before.settings;
  if (knows(settings.version, Key::kMappingRuleFormat) &&
      plan.value(scheduler_key(Key::kMappingRuleFormat)) == "json")
    return add_json_rule(plan, is_group, fields[1], path);
  const std::string target = settings.has(Trait::kFullPaths) ? path : path.substr(path.rfind('.') + 1);
  add_to_list(plan, scheduler_key(Key::kQueueMappings),
              fmt::format("{}:{}:{}", is_group ? 'g' : 'u', fields[1], target), Among::kFirst);
}

}  // namespace capsched::edit
