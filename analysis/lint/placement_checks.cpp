#include "analysis/lint/placement_checks.hpp"

#include "core/diagnostic_list.hpp"

namespace capsched {

Diagnostics lint_placement(const QueueTree& tree) {
  Diagnostics found = lint_acls(tree);
  append(found, lint_rules(tree));
  append(found, lint_templates(tree));
  return found;
}

}  // namespace capsched
