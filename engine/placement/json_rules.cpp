// Placement rules in JSON, read as leniently as Jackson reads them for Hadoop.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "config/charsets.hpp"
#include "core/input_error.hpp"
#include "core/json_reader.hpp"
#include "core/text.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/rule_parsers.hpp"

namespace capsched {
namespace {

using Names = std::span<const std::string_view>;

constexpr std::array<std::string_view, 8> kFields{"type",   "matches", "policy",          "parentQueue",
                                                  "create", "value",   "customPlacement", "fallbackResult"};
// These two are in the order of their enumerations.
constexpr std::array<std::string_view, 3> kTypes{"user", "group", "application"};
constexpr std::array<std::string_view, 3> kFallbacks{"skip", "placeDefault", "reject"};
/// The first policies place under parentQueue, each at the path of the same position.
constexpr std::array<std::string_view, 11> kPolicies{"user",
                                                     "primaryGroup",
                                                     "secondaryGroup",
                                                     "primaryGroupUser",
                                                     "secondaryGroupUser",
                                                     "applicationName",
                                                     "specified",
                                                     "defaultQueue",
                                                     "custom",
                                                     "setDefaultQueue",
                                                     "reject"};
constexpr std::array<std::string_view, 6> kPaths{
    "%user",       "%primary_group", "%secondary_group", "%primary_group.%user", "%secondary_group.%user",
    "%application"};

/// JSON starts in ASCII, so the zero bytes among the first four give away a wide encoding.
std::string narrowed(std::string_view json) {
  const std::string_view head = json.substr(0, 4);
  const auto zeros = std::ranges::count(head, '\0');
  if (zeros == 0) return std::string(json);
  const bool big_endian = head.front() == '\0' || head.front() == '\xFE';
  const bool widest = zeros > 2 || head.find(std::string_view("\0\0", 2)) != std::string_view::npos;
  return to_utf8(json, fmt::format("UTF-{}{}", widest ? 32 : 16, big_endian ? "BE" : "LE"));
}

/// Jackson stops at the end of the outermost object, whatever follows it.
std::string_view first_object(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '"') in_string = !in_string;
    if (in_string && c == '\\') ++at;
    if (!in_string && c == '{') ++depth;
    if (!in_string && c == '}' && --depth == 0) return json.substr(0, at + 1);
  }
  return json;
}

/// The last of equal keys wins, though each must be readable. A null counts as left out.
template <class Read>
auto last_field(const JsonValue& object, std::string_view name, const Read& read) {
  std::optional<decltype(read(object))> last;
  for (const JsonValue& field : object.members()) {
    if (field.key() != name) continue;
    last.reset();
    if (field.type() != JsonType::kNull) last = read(field);
  }
  return last;
}

std::string as_text(const JsonValue& value) {
  const bool scalar = value.type() == JsonType::kNumber || value.type() == JsonType::kBoolean;
  return std::string(scalar ? value.text() : value.string());
}

/// An empty text is as good as null, which means true.
bool as_create(const JsonValue& value) {
  if (value.type() == JsonType::kNumber && value.text().find_first_of(".eE") == std::string_view::npos)
    return value.text().find_first_not_of("-0") != std::string_view::npos;
  if (value.type() == JsonType::kString) {
    const std::string_view word = trim(value.text());
    if (word == "false" || word == "False" || word == "FALSE") return false;
    if (word == "true" || word == "True" || word == "TRUE" || word.empty() || word == "null") return true;
  }
  return value.boolean();
}

std::optional<std::size_t> choice(const JsonValue& object, std::string_view name, Names choices) {
  return last_field(object, name, [choices](const JsonValue& value) {
    const std::string word = as_text(value);
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end())
      value.fail(fmt::format("is {}, which Hadoop does not know", quote(word)), suggest(word, choices));
    return static_cast<std::size_t>(found - choices.begin());
  });
}

template <class T>
T needed(const JsonValue& object, std::string_view name, std::optional<T> found) {
  if (!found) object.fail(fmt::format("lacks the field \"{}\"", name), "add it; names are case-sensitive");
  return std::move(*found);
}

void read_subject(const JsonValue& object, Rule& rule) {
  rule.subject = static_cast<Rule::Subject>(needed(object, "type", choice(object, "type", kTypes)) + 1);
  rule.matches = needed(object, "matches", last_field(object, "matches", as_text));
  if (rule.matches.empty()) object.fail("has an empty \"matches\"", "write a name, or * for every user");
  if (rule.matches != "*") return;
  if (rule.subject == Rule::Subject::kGroup)
    object.fail("matches the group *, which only users can be", R"(write "type": "user" to match everyone)");
  if (rule.subject == Rule::Subject::kUser) rule.subject = Rule::Subject::kAnyone;
}

void read_action(const JsonValue& object, Rule& rule) {
  const std::size_t position = needed(object, "policy", choice(object, "policy", kPolicies));
  const std::string_view policy = kPolicies.at(position);
  const std::optional<std::string> parent = last_field(object, "parentQueue", as_text);
  const std::optional<std::string> custom = last_field(object, "customPlacement", as_text);
  const std::optional<std::string> value = last_field(object, "value", as_text);
  rule.create = last_field(object, "create", as_create).value_or(true) && policy != "defaultQueue";
  rule.fallback = static_cast<Rule::Fallback>(choice(object, "fallbackResult", kFallbacks).value_or(0));
  if (position < kPaths.size()) {
    rule.target = (parent ? *parent + "." : "").append(kPaths.at(position));
  } else if (policy == "custom") {
    rule.target = needed(object, "customPlacement", custom);
  } else if (policy == "setDefaultQueue") {
    rule.action = Rule::Action::kSetDefault;
    rule.target = needed(object, "value", value);
  } else if (policy == "reject") {
    rule.action = Rule::Action::kReject;
  } else {
    rule.target = policy == "specified" ? "%specified" : "%default";
  }
}

std::string in_words(const Rule& rule) {
  const std::string who =
      rule.subject == Rule::Subject::kAnyone
          ? "anyone"
          : fmt::format("{} {}", kTypes.at(static_cast<std::size_t>(rule.subject) - 1), rule.matches);
  if (rule.action == Rule::Action::kReject) return who + " -> reject";
  if (rule.action == Rule::Action::kSetDefault) return fmt::format("{} -> %default is {}", who, rule.target);
  return fmt::format("{} -> {}{}, else {}", who, rule.target, rule.create ? "" : " if it exists",
                     kFallbacks.at(static_cast<std::size_t>(rule.fallback)));
}

class JsonRules {
 public:
  JsonRules(const KeyReader& keys, const SourceLocation& start) : keys_(keys), start_(start) {}

  std::vector<Rule> read(std::string_view json) {
    attempt([&] {
      const std::string text = narrowed(json);
      const JsonDocument document(first_object(text), start_.file);
      const JsonValue root = document.root();
      if (root.type() != JsonType::kObject) root.fail("is not an object", R"(write {"rules": [...]})");
      warn_of_unknown_fields(root, std::array<std::string_view, 1>{"rules"});
      const auto list = last_field(root, "rules", [](const JsonValue& value) { return value.items(); });
      if (!list && root.find("rules")) root.fail("has null for \"rules\"", R"(write {"rules": []})");
      for (const JsonValue& object : list.value_or(std::vector<JsonValue>{})) {
        if (faults_ < kMostFaults) attempt([&] { add(object); });
      }
    });
    return std::move(rules_);
  }

 private:
  void add(const JsonValue& object) {
    if (object.type() != JsonType::kObject) object.fail("is not an object", "write each rule in braces");
    Rule rule{.where = at_line(object.line())};
    read_subject(object, rule);
    read_action(object, rule);
    rule.text = in_words(rule);
    rules_.push_back(std::move(rule));
    warn_of_unknown_fields(object, kFields);
  }

  void warn_of_unknown_fields(const JsonValue& object, Names known) {
    for (const JsonValue& field : object.members()) {
      if (std::ranges::find(known, field.key()) != known.end()) continue;
      const std::optional<std::string_view> meant = likely_meant(field.key(), known);
      if (!meant || ++slips_ > kMostFaults) continue;
      keys_.report(Severity::kWarning, code::kRuleSlip, at_line(field.line()),
                   fmt::format("the JSON rules have the field {}, which Hadoop ignores", quote(field.key())),
                   fmt::format("write \"{}\"", *meant));
    }
  }

  template <class Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (const InputError& error) {
      const Diagnostic& fault = error.diagnostic();
      const SourceLocation where = at_line(fault.where.line);
      if (fault.code == code::kLimitExceeded) throw InputError(fault.code, where, fault.message);
      ++faults_;
      keys_.report(Severity::kError, code::kBadMapping, where,
                   "in the JSON rules, " + replace_all(fault.message, "the file", "the text"),
                   fault.fix.empty()
                       ? R"(write them like {"rules": [{"type": "user", "matches": "*", "policy": "user"}]})"
                       : fault.fix);
    }
  }

  [[nodiscard]] SourceLocation at_line(int line) const {
    return {start_.file, start_.line > 0 ? start_.line + line - 1 : 0, start_.key};
  }

  const KeyReader& keys_;
  const SourceLocation& start_;
  std::vector<Rule> rules_;
  int faults_ = 0;
  int slips_ = 0;
};

}  // namespace

std::vector<Rule> parse_json_rules(const KeyReader& keys, std::string_view json,
                                   const SourceLocation& start) {
  return JsonRules(keys, start).read(json);
}

}  // namespace capsched
