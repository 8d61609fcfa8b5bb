#include "policy/policy_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "config/release.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "plan/durations.hpp"
#include "simulator/clock_time.hpp"
#include "yaml/yaml_document.hpp"

namespace capsched::policy {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr std::string_view kFormatVersion = "1";

class PolicyReader {
 public:
  explicit PolicyReader(const std::string& file) : policy_{file} {}

  Policy read(const YamlNode& root) && {
    if (root.kind != YamlNode::Kind::kMap || root.members.empty()) {
      policy_.refuse(0, "this is no policy: it has no rules, goals or fixed",
                     "capsched policy CONF writes one to start from");
    }
    if (const YamlNode* version = root.find("version"); version && text_of(*version) != kFormatVersion)
      policy_.refuse(version->line, "this capsched reads only version 1 of policies", "use a newer capsched");
    allow_fields(root, {"version", "hadoop", "rules", "goals", "fixed"});
    if (const YamlNode* hadoop = root.find("hadoop")) {
      policy_.hadoop = text_of(*hadoop);
      std::ignore = read_release(policy_.hadoop, "hadoop", {policy_.file, hadoop->line});
    }
    for (const YamlNode& entry : entries_of(root.find("rules"))) read_rule(entry);
    for (const YamlNode& entry : entries_of(root.find("goals"))) read_goal(entry);
    for (const YamlNode& entry : entries_of(root.find("fixed")))
      policy_.fixed.push_back({entry.line, text_of(entry)});
    return std::move(policy_);
  }

 private:
  static std::string subject(const YamlNode& node) { return node.key.empty() ? "this entry" : node.key; }

  void require_map(const YamlNode& node, std::string_view example) const {
    if (node.kind != YamlNode::Kind::kMap)
      policy_.refuse(node.line, subject(node) + " must be a map", fmt::format("write it like {}", example));
  }

  void allow_fields(const YamlNode& map, Names known) const {
    for (const YamlNode& field : map.members) {
      if (std::ranges::count(known, field.key) > 0) continue;
      const std::optional<std::string_view> meant = likely_meant(field.key, known);
      policy_.refuse(field.line, "unknown field " + quote(field.key),
                     field.key.find(':') != std::string::npos ? "put a space after the colon"
                     : meant                                  ? fmt::format("write {}", *meant)
                             : fmt::format("the fields here are {}", fmt::join(known, ", ")));
    }
  }

  [[nodiscard]] std::span<const YamlNode> entries_of(const YamlNode* list) const {
    if (list == nullptr || list->kind == YamlNode::Kind::kNull) return {};
    if (list->kind != YamlNode::Kind::kList)
      policy_.refuse(list->line, list->key + " must be a list", "start each entry with a dash");
    return list->members;
  }

  [[nodiscard]] std::string text_of(const YamlNode& node) const {
    if (node.kind != YamlNode::Kind::kScalar || trim(node.text).empty())
      policy_.refuse(node.line, subject(node) + (node.members.empty() ? " is empty" : " must be one text"));
    const std::string_view text = trim(node.text);
    // Word processors make these, and a user of such a name would pass every rule that denies.
    for (const std::string_view mark : {"\u00A0", "\u200B", "\u2018", "\u2019", "\u201C", "\u201D"}) {
      if (text.find(mark) != std::string_view::npos)
        policy_.refuse(node.line, quote(text) + " has a curly quote or an invisible space", "retype it");
    }
    return std::string(text);
  }

  [[nodiscard]] std::string text_in(const YamlNode& map, std::string_view name) const {
    const YamlNode* field = map.find(name);
    return field == nullptr ? "" : text_of(*field);
  }

  [[nodiscard]] bool truth_of(const YamlNode& node) const {
    const std::string word = to_lower(text_of(node));
    if (word != "true" && word != "false" && word != "yes" && word != "no")
      policy_.refuse(node.line, fmt::format("{} is {}", node.key, quote(node.text)), "write true or false");
    return word == "true" || word == "yes";
  }

  [[nodiscard]] Who read_who(const YamlNode& entry) const {
    const YamlNode* node = entry.find("who");
    if (node == nullptr)
      policy_.refuse(entry.line, "this rule does not say whom it is about", "add who: {user: NAME}");
    require_map(*node, "{user: ana, groups: [etl]}");
    allow_fields(*node, {"user", "groups"});
    Who who{text_in(*node, "user")};
    if (who.user.find_first_of("*,") != std::string::npos)
      policy_.refuse(node->line, "user must be one name",
                     "write a rule for each; leave it out for any other user");
    const YamlNode* groups = node->find("groups");
    if (groups == nullptr) return who;
    for (const YamlNode& each :
         groups->kind == YamlNode::Kind::kList ? groups->members : std::span(groups, 1)) {
      const std::string names = text_of(each);
      if (names.find('*') != std::string::npos)
        policy_.refuse(each.line, "a group is a name, and no pattern");
      for (const std::string_view name : split_list(names)) who.groups.emplace_back(name);
    }
    return who;
  }

  [[nodiscard]] Bound read_bound(const YamlNode& node, bool is_least, const std::string& resource) const {
    Bound bound{.is_least = is_least, .resource = resource, .amount = text_of(node), .line = node.line};
    const std::string_view typed = bound.amount;
    if (!typed.ends_with('%')) {
      if (!resource.empty()) return bound;
      policy_.refuse(node.line, fmt::format("{} is no percentage, and names no resource", quote(typed)),
                     "write 40%, or an amount such as {memory: 512Gi}");
    }
    bound.percent = parse_all<double>(trim(typed.substr(0, typed.size() - 1)));
    if (!bound.percent || !(*bound.percent >= 0 && *bound.percent <= 100))
      policy_.refuse(node.line, quote(typed) + " is no percentage from 0 to 100", "write it like 12.5%");
    return bound;
  }

  [[nodiscard]] CapacityRule read_capacity(const YamlNode& field, const YamlNode& entry) const {
    require_map(field, "{at_least: 40%}");
    allow_fields(field, {"at_least", "at_most"});
    const YamlNode* label = entry.find("label");
    CapacityRule rule{field.key == "maximum", label && !label->text.empty() ? text_of(*label) : ""};
    if (label != nullptr && !label->members.empty()) policy_.refuse(label->line, "label must be one text");
    for (const YamlNode& side : field.members) {
      const bool is_least = side.key == "at_least";
      if (side.kind != YamlNode::Kind::kMap || side.members.empty())
        rule.bounds.push_back(read_bound(side, is_least, ""));
      for (const YamlNode& amount : side.members)
        rule.bounds.push_back(read_bound(amount, is_least, amount.key));
    }
    if (rule.bounds.empty()) policy_.refuse(field.line, field.key + " is empty", "add at_least or at_most");
    return rule;
  }

  void read_rule(const YamlNode& entry) {
    require_map(entry, "{queue: root.prod, guarantee: {at_least: 40%}}");
    allow_fields(entry, {"queue", "label", "guarantee", "maximum", "preemptable", "who", "submit",
                         "administer", "lands_in", "application"});
    const std::size_t before = policy_.rules.size();
    const std::string queue = text_in(entry, "queue");
    const auto add = [&](auto form) { policy_.rules.push_back({entry.line, queue, std::move(form)}); };
    for (const YamlNode& field : entry.members) {
      if (field.key == "guarantee" || field.key == "maximum") add(read_capacity(field, entry));
      if (field.key == "preemptable") add(PreemptionRule{truth_of(field)});
      if (field.key == "submit" || field.key == "administer")
        add(AccessRule{read_who(entry), field.key == "administer", truth_of(field)});
    }
    if (policy_.rules.size() > before && queue.empty())
      policy_.refuse(entry.line, "this rule names no queue", "add queue: PATH");
    if (const YamlNode* target = entry.find("lands_in")) {
      const YamlNode* name = entry.find("application");
      add(LandingRule{read_who(entry), name ? std::optional(text_of(*name)) : std::nullopt,
                      text_of(*target)});
    }
    if (policy_.rules.size() == before) {
      policy_.refuse(entry.line, "this rule demands nothing",
                     "add guarantee, maximum, preemptable, submit, administer or lands_in");
    }
    require_partner(entry, "label", {"guarantee", "maximum"});
    require_partner(entry, "who", {"submit", "administer", "lands_in"});
    require_partner(entry, "application", {"lands_in"});
    const bool has_access = entry.find("submit") != nullptr || entry.find("administer") != nullptr;
    if (has_access && (entry.find("label") != nullptr || entry.find("application") != nullptr))
      policy_.refuse(entry.line, "an ACL is for all labels and applications", "make these two rules");
  }

  /// A field that is passed over would seem to narrow the rule.
  void require_partner(const YamlNode& entry, std::string_view name, Names partners) const {
    const YamlNode* field = entry.find(name);
    if (field == nullptr || std::ranges::any_of(partners, [&](auto each) { return entry.find(each); }))
      return;
    policy_.refuse(field->line, fmt::format("{} goes only with {}", name, fmt::join(partners, " or ")),
                   "remove it");
  }

  [[nodiscard]] std::optional<double> percentile_named(const YamlNode& field) const {
    const std::string_view name = field.key;
    if (name == "mean") return std::nullopt;
    if (name == "median" || name == "max") return name == "max" ? 100 : 50;
    const std::optional<double> number =
        name.starts_with('p') ? parse_all<double>(name.substr(1)) : std::nullopt;
    if (number && *number > 0 && *number <= 100) return number;
    policy_.refuse(field.line, "unknown field " + quote(name),
                   "write mean, median, max or a percentile such as p95");
  }

  [[nodiscard]] Millis duration_of(const YamlNode& node) const {
    std::string text = text_of(node);
    if (text.ends_with("min")) text.resize(text.size() - 2);  // as capsched prints it
    const Result<Millis> duration = parse_duration(text);
    if (!duration) policy_.refuse(node.line, duration.error().message, duration.error().fix);
    if (*duration == 0) policy_.refuse(node.line, "no application can do with 0", "allow a few seconds");
    return *duration;
  }

  [[nodiscard]] Millis time_of_day(const YamlNode& node) const {
    const std::string text = text_of(node);
    const std::optional<Millis> time =
        sim::parse_clock_time((text.find(':') == 1 ? "1970-01-01T0" : "1970-01-01T") + text);
    if (!time)
      policy_.refuse(node.line, quote(text) + " is no time of day", "write it like \"06:00\" or \"18:30\"");
    return *time;
  }

  void read_goal(const YamlNode& entry) {
    require_map(entry, "{queue: root.adhoc, wait: {p95: 2m}}");
    allow_fields(entry, {"queue", "apps", "wait", "turnaround", "finish_by"});
    const std::size_t before = policy_.goals.size();
    const std::string queue = text_in(entry, "queue");
    const std::string apps = text_in(entry, "apps");
    if (queue.empty() && apps.empty())
      policy_.refuse(entry.line, "this goal names no queue and no apps", "for all, add queue: root");
    for (const YamlNode& field : entry.members) {
      if (field.key == "finish_by")
        policy_.goals.push_back({entry.line, queue, apps, Measure::kFinish, 100, time_of_day(field)});
      if (field.key != "wait" && field.key != "turnaround") continue;
      require_map(field, "{p95: 2m}");
      if (field.members.empty())
        policy_.refuse(field.line, field.key + " is empty", "write it like {p95: 2m}");
      const Measure measure = field.key == "wait" ? Measure::kWait : Measure::kTurnaround;
      for (const YamlNode& limit : field.members)
        policy_.goals.push_back(
            {entry.line, queue, apps, measure, percentile_named(limit), duration_of(limit)});
    }
    if (policy_.goals.size() == before)
      policy_.refuse(entry.line, "this goal demands nothing", "add wait, turnaround or finish_by");
  }

  Policy policy_;
};

}  // namespace

Policy read_policy(std::string_view bytes, const std::string& file) {
  return PolicyReader(file).read(read_yaml(bytes, file));
}

}  // namespace capsched::policy
