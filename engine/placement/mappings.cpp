// The lists of colon-separated mappings.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "config/java_values.hpp"
#include "core/text.hpp"
#include "engine/placement/codes.hpp"
#include "engine/placement/rule_parsers.hpp"

namespace capsched {
namespace {

struct Mapping {
  std::string_view text;
  std::vector<std::string_view> fields;
};

void refuse(const KeyReader& keys, const Value& value, std::string_view item, std::string_view complaint,
            std::string fix) {
  keys.report(Severity::kError, code::kBadMapping, value.source->where(),
              fmt::format("{} has {}, {}", short_key(value.source->key), quote(item), complaint),
              std::move(fix));
}

std::string fix_for_shape(std::string_view item, std::size_t found, std::size_t wanted,
                          std::string_view form) {
  const std::string plain = to_plain_ascii(item);
  if (plain != item) return "write " + plain;
  if (found > wanted) return "put a comma between one mapping and the next";
  return fmt::format("write {}; a comma or a line break starts the next mapping", form);
}

/// Hadoop drops repeated items, and empty fields within one. `take` returns false for a fault.
template <class Take>
void for_each_mapping(const KeyReader& keys, const Value& value, std::string_view form, const Take& take) {
  const auto wanted = static_cast<std::size_t>(std::ranges::count(form, ':')) + 1;
  std::unordered_set<std::string_view> seen{""};
  int faults = 0;
  for (const std::string_view item : java::trimmed_strings(value.text)) {
    if (!seen.insert(item).second) continue;
    const Mapping mapping{item, split_list(item, ':')};
    const std::size_t found = mapping.fields.size();
    if (found != wanted)
      refuse(keys, value, item, fmt::format("which is not {}", form),
             fix_for_shape(item, found, wanted, form));
    if ((found != wanted || !take(mapping)) && ++faults == kMostFaults) return;
  }
}

Rule rule_of(const Value& value, const Mapping& mapping, Rule::Subject subject) {
  return {.subject = subject,
          .matches = std::string(mapping.fields[mapping.fields.size() - 2]),
          .target = std::string(mapping.fields.back()),
          .text = std::string(mapping.text),
          .where = value.source->where()};
}

}  // namespace

std::vector<Rule> parse_user_mappings(const KeyReader& keys, const Value& value) {
  std::vector<Rule> rules;
  for_each_mapping(keys, value, "u:USER:QUEUE", [&](const Mapping& mapping) {
    const std::string_view kind = mapping.fields[0];
    if (kind != "u" && kind != "g") {
      refuse(keys, value, mapping.text, "which starts with neither u nor g",
             fmt::format("write {}:{}:{}", to_lower(kind).starts_with('g') ? 'g' : 'u', mapping.fields[1],
                         mapping.fields[2]));
      return false;
    }
    rules.push_back(rule_of(value, mapping,
                            kind == "g"                    ? Rule::Subject::kGroup
                            : mapping.fields[1] == "%user" ? Rule::Subject::kAnyone
                                                           : Rule::Subject::kUser));
    return true;
  });
  return rules;
}

std::vector<Rule> parse_name_mappings(const KeyReader& keys, const Value& value) {
  std::vector<Rule> rules;
  for_each_mapping(keys, value, "NAME:QUEUE", [&](const Mapping& mapping) {
    rules.push_back(rule_of(value, mapping, Rule::Subject::kApplication));
    return true;
  });
  return rules;
}

std::vector<WorkflowPriority> parse_workflow_priorities(const KeyReader& keys, const Value& value) {
  std::vector<WorkflowPriority> made;
  for_each_mapping(keys, value, "WORKFLOW:QUEUE:PRIORITY", [&](const Mapping& mapping) {
    const std::optional<int> priority = java::parse_int(mapping.fields[2]);
    if (priority) {
      made.push_back({to_lower(mapping.fields[0]), std::string(mapping.fields[1]), *priority});
    } else {
      refuse(keys, value, mapping.text, "whose priority is not a whole number",
             fmt::format("write it like {}:{}:2", mapping.fields[0], mapping.fields[1]));
    }
    return priority.has_value();
  });
  return made;
}

}  // namespace capsched
