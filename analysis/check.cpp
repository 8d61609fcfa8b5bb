#include "analysis/check.hpp"

#include "analysis/lint/lint.hpp"
#include "core/diagnostic_list.hpp"
#include "engine/capability.hpp"
#include "engine/capacity/capacity_warnings.hpp"
#include "engine/capacity/resolve.hpp"
#include "engine/start_up/release_differences.hpp"

namespace capsched {
namespace {

void resolve_and_warn(Checked& checked) {
  Diagnostics& diagnostics = checked.diagnostics;
  if (checked.cluster) {
    checked.resolution = resolve(checked.tree, label_totals(*checked.cluster));
    append(diagnostics, capacity_warnings(checked.tree, *checked.resolution));
    append(diagnostics, describe_left_out(*checked.cluster, checked.tree.settings.types));
  } else {
    append(diagnostics, capacity_warnings(checked.tree, checked.shares.emplace(checked.tree)));
  }
}

void add_lint(Checked& checked, const lint::IgnoreList& ignored) {
  lint::Subject subject{checked.tree};
  if (checked.cluster) subject.cluster = &*checked.cluster;
  if (checked.shares) subject.shares = &*checked.shares;
  if (checked.resolution || checked.shares) subject.figures = &checked.figures();
  if (checked.accepted()) append(checked.diagnostics, lint::placement_findings(checked.tree));
  if (checked.accepted())
    append(checked.diagnostics,
           check_own_keys(checked.tree, checked.resolution ? &*checked.resolution : nullptr));
  lint::add_findings(subject, ignored, checked.diagnostics);
}

}  // namespace

Checked check(StartUp started, std::optional<Cluster> cluster, const CheckOptions& options) {
  if (options.release_assumed) append(started.diagnostics, release_differences(started));
  Checked checked{.tree = std::move(started.tree),
                  .cluster = std::move(cluster),
                  .diagnostics = std::move(started.diagnostics)};
  if (started.resolvable) resolve_and_warn(checked);
  add_lint(checked, options.ignored);
  checked.diagnostics = grouped_by_cause(std::move(checked.diagnostics), Severity::kError);
  options.ignored.remove_from(checked.diagnostics);
  sort_for_reading(checked.diagnostics);
  return checked;
}

}  // namespace capsched
