#include "analysis/lint/lint.hpp"

#include <set>

#include "analysis/lint/checks.hpp"
#include "core/diagnostic_list.hpp"
#include "engine/queues/codes.hpp"

namespace capsched::lint {
namespace {

/// An error at a key says all that there is to say of its value and its place.
void drop_refused_values(const Diagnostics& known, Diagnostics& found) {
  std::set<std::string_view> refused;
  for (const Diagnostic& diagnostic : known) {
    if (diagnostic.severity == Severity::kError) refused.insert(diagnostic.where.key);
  }
  std::erase_if(found, [&](const Diagnostic& diagnostic) {
    return (diagnostic.code == code::kLateBadNumber || diagnostic.code == code::kMisplacedKey) &&
           refused.contains(diagnostic.where.key);
  });
}

void demote_explained(Diagnostics& known, const Diagnostics& found) {
  std::map<std::string_view, std::string_view> explained;
  for (const Diagnostic& diagnostic : found) {
    if (diagnostic.code == code::kQueueNotDisabled || diagnostic.code == code::kVectorMisread)
      explained.emplace(diagnostic.where.key, diagnostic.code);
  }
  for (Diagnostic& diagnostic : known) {
    if (diagnostic.code != code::kQueueZeroResource || diagnostic.severity != Severity::kWarning) continue;
    const auto cause = explained.find(diagnostic.where.key);
    if (cause == explained.end()) continue;
    diagnostic.severity = Severity::kNote;
    add_aside(diagnostic, "see " + std::string(cause->second));
  }
}

}  // namespace

void add_findings(const Subject& subject, const IgnoreList& ignored, Diagnostics& diagnostics) {
  if (subject.tree.queues.empty()) return;  // the files could not be read
  Findings findings(ignored);
  check_keys(subject.tree, findings);
  check_queues(subject.tree, findings);
  check_vectors(subject, findings);
  check_labels(subject, findings);
  if (subject.figures != nullptr) check_limits(subject, findings);
  Diagnostics found = std::move(findings).finish();
  drop_refused_values(diagnostics, found);
  demote_explained(diagnostics, found);
  append(diagnostics, std::move(found));
}

Diagnostics placement_findings(const QueueTree& tree) {
  Diagnostics found = check_acls(tree);
  append(found, check_rules(tree));
  append(found, check_templates(tree));
  return found;
}

}  // namespace capsched::lint
