// The rules that choose a submission's queue, in one form for mappings and for JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capsched/diagnostic.hpp"

namespace capsched {

struct Rule {
  enum class Subject : std::uint8_t { kAnyone, kUser, kGroup, kApplication };
  enum class Action : std::uint8_t { kPlace, kReject, kSetDefault };
  /// What happens when the rule matches but its queue cannot be used.
  enum class Fallback : std::uint8_t { kSkip, kDefault, kReject };

  Subject subject = Subject::kAnyone;
  std::string matches;
  Action action = Action::kPlace;
  std::string target;  ///< a path, whose parts may be variables such as %user
  bool create = true;
  Fallback fallback = Fallback::kDefault;
  std::string text;  ///< a mapping as typed, or a JSON rule in words: all that it does, on one line
  SourceLocation where;
};

struct WorkflowPriority {
  std::string workflow;  ///< in lower case
  std::string queue;
  int priority = 0;
};

struct PlacementSettings {
  std::vector<Rule> rules;      ///< in the order in which they are tried
  bool override_queue = false;  ///< whether rules also apply to a submission that names a queue
  bool rules_complete = true;   ///< false if some are in a class or a file that we could not read
  bool acls_enabled = false;    ///< yarn.acl.enable
  std::vector<WorkflowPriority> workflow_priorities;
};

}  // namespace capsched
