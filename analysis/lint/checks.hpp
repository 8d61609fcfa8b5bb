// The families of lint, each in the file of its name.
#pragma once

#include "analysis/lint/codes.hpp"
#include "analysis/lint/findings.hpp"
#include "analysis/lint/subject.hpp"
#include "config/keys.hpp"
#include "config/substitution.hpp"

namespace capsched::lint {

/// Keys that nothing reads, and keys set twice. It passes the others to check_value.
void check_keys(const QueueTree& tree, Findings& findings);
void check_value(const Property& property, const KeySpec& spec, std::string_view queue,
                 Substitution& variables, Findings& findings);
/// Names, container sizes and limits on running applications.
void check_queues(const QueueTree& tree, Findings& findings);
void check_vectors(const Subject& subject, Findings& findings);
void check_labels(const Subject& subject, Findings& findings);
/// Needs the figures.
void check_limits(const Subject& subject, Findings& findings);

// For a tree that Hadoop accepts.
[[nodiscard]] Diagnostics check_acls(const QueueTree& tree);
[[nodiscard]] Diagnostics check_rules(const QueueTree& tree);
[[nodiscard]] Diagnostics check_templates(const QueueTree& tree);

}  // namespace capsched::lint
