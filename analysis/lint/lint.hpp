// Finds what Hadoop accepts but the admin cannot have meant.
#pragma once

#include "analysis/lint/ignore_list.hpp"
#include "analysis/lint/subject.hpp"

namespace capsched::lint {

/// Adds warnings and notes to what Hadoop's own checks found. A capacity warning that one of them
/// explains becomes a note.
void add_findings(const Subject& subject, const IgnoreList& ignored, Diagnostics& diagnostics);

/// What is legal but probably wrong in the ACLs, rules and templates of a tree that Hadoop accepts.
[[nodiscard]] Diagnostics placement_findings(const QueueTree& tree);

}  // namespace capsched::lint
