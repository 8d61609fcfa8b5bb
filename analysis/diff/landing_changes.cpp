// Where the same rules send a submission in another release.
#include <set>

#include "analysis/diff/changes.hpp"
#include "engine/placement/place.hpp"

namespace capsched::diff {
namespace {

/// Each submission costs a pass over the rules.
constexpr std::size_t kMostProbes = 2'000;

std::string landing_of(const QueueTree& tree, const Submission& submission) {
  const Placement placement = place(tree, submission);
  // The lists are compared on their own.
  return !placement.refusal || !placement.path.empty() ? placement.path : "rejected";
}

/// One that the rule matches, from someone who has no queue of their own.
std::pair<std::string, Submission> probe_for(const Rule& rule) {
  Submission made{.user = "USER", .groups = {"GROUP"}};
  if (rule.subject == Rule::Subject::kAnyone) return {"any other user", made};
  if (rule.subject == Rule::Subject::kUser) made.user = rule.matches;
  if (rule.subject == Rule::Subject::kGroup) made.groups = {rule.matches};
  if (rule.subject == Rule::Subject::kApplication)
    made.name = rule.matches == "%application" ? "NAME" : rule.matches;
  return {rule.subject == Rule::Subject::kUser    ? "user " + made.user
          : rule.subject == Rule::Subject::kGroup ? "group " + rule.matches
                                                  : "application " + made.name,
          made};
}

}  // namespace

std::vector<Change> landing_changes(const QueueTree& before, const QueueTree& after) {
  std::vector<Change> changes;
  if (const bool takes_paths = after.settings.has(Trait::kFullPaths);
      takes_paths != before.settings.has(Trait::kFullPaths)) {
    changes.push_back({ChangeKind::kPlacement, "", "a submission to a full path",
                       takes_paths ? "rejected" : "accepted", takes_paths ? "accepted" : "rejected"});
  }
  std::set<std::string> asked;
  for (const QueueTree* side : {&before, &after}) {
    for (const Rule& rule : side->placement.rules) {
      auto [who, submission] = probe_for(rule);
      if (asked.size() == kMostProbes || !asked.insert(who).second) continue;
      std::string from = landing_of(before, submission);
      std::string to = landing_of(after, submission);
      if (from != to)
        changes.push_back({ChangeKind::kPlacement, "", std::move(who), std::move(from), std::move(to)});
    }
  }
  return changes;
}

}  // namespace capsched::diff
