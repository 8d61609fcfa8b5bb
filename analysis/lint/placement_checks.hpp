// What is legal but probably wrong in ACLs, rules and templates.
#pragma once

#include "engine/queues/queue_tree.hpp"

namespace capsched {

/// Warnings and notes, for a tree that Hadoop accepts.
[[nodiscard]] Diagnostics lint_placement(const QueueTree& tree);

// Its parts.
[[nodiscard]] Diagnostics lint_acls(const QueueTree& tree);
[[nodiscard]] Diagnostics lint_rules(const QueueTree& tree);
[[nodiscard]] Diagnostics lint_templates(const QueueTree& tree);

}  // namespace capsched
