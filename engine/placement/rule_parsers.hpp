// Reads placement rules. The parsers know no queues, and report faults through their KeyReader.
#pragma once

#include <string_view>
#include <vector>

#include "config/key_reader.hpp"
#include "engine/queues/placement_rules.hpp"

namespace capsched {

struct QueueTree;

/// A list of rules is given up after this many faults.
inline constexpr int kMostFaults = 20;

/// u:USER:QUEUE and g:GROUP:QUEUE.
[[nodiscard]] std::vector<Rule> parse_user_mappings(const KeyReader& keys, const Value& value);
/// NAME:QUEUE.
[[nodiscard]] std::vector<Rule> parse_name_mappings(const KeyReader& keys, const Value& value);
/// WORKFLOW:QUEUE:PRIORITY.
[[nodiscard]] std::vector<WorkflowPriority> parse_workflow_priorities(const KeyReader& keys,
                                                                      const Value& value);
/// `start` is the place of the text's first line. Throws InputError past a limit.
[[nodiscard]] std::vector<Rule> parse_json_rules(const KeyReader& keys, std::string_view json,
                                                 const SourceLocation& start);

/// Reads all of them and checks their targets against the tree's queues. `site` and `all` stand at the
/// roots of the site files' keys and of all keys.
[[nodiscard]] PlacementSettings read_placement(const QueueTree& tree, const KeyReader& site,
                                               const KeyReader& all);

}  // namespace capsched
