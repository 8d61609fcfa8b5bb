#include "cli/context.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/lint/lint.hpp"
#include "analysis/lint/placement_checks.hpp"
#include "cli/inputs.hpp"
#include "cli/log.hpp"
#include "core/diagnostic_list.hpp"
#include "core/input_error.hpp"
#include "engine/capability.hpp"
#include "engine/capacity/capacity_warnings.hpp"
#include "engine/start_up/release_differences.hpp"
#include "engine/start_up/start_up.hpp"

namespace capsched::cli {
namespace {

/// A cluster may name resource types that a rejected configuration failed to declare; the rejection comes
/// first.
std::optional<Cluster> cluster_for(const Options& options, const Context& context) {
  if (options.cluster_file.empty() && options.nodes.empty() && options.without.empty()) return std::nullopt;
  try {
    return read_cluster(options, context.tree.settings.types);
  } catch (const InputError& error) {
    if (context.accepted() || error.diagnostic().code == code::kCannotOpen) throw;
    return std::nullopt;
  }
}

void resolve_and_warn(Context& context) {
  Diagnostics& diagnostics = context.diagnostics;
  if (context.cluster) {
    context.resolution = resolve(context.tree, label_totals(*context.cluster));
    append(diagnostics, capacity_warnings(context.tree, *context.resolution));
    append(diagnostics, describe_left_out(*context.cluster, context.tree.settings.types));
  } else {
    append(diagnostics, capacity_warnings(context.tree, context.shares.emplace(context.tree)));
  }
}

void add_lint(Context& context, const Options& options) {
  lint::Subject subject{context.tree};
  if (context.cluster) subject.cluster = &*context.cluster;
  if (context.shares) subject.shares = &*context.shares;
  if (context.resolution || context.shares) subject.figures = &context.figures();
  if (context.accepted()) append(context.diagnostics, lint_placement(context.tree));
  if (context.accepted())
    append(context.diagnostics,
           check_own_keys(context.tree, context.resolution ? &*context.resolution : nullptr));
  lint::add_findings(subject, lint::IgnoreList(options.ignore), context.diagnostics);
}

}  // namespace

Context make_context(StartUp started, const Options& options) {
  log(fmt::format("built {} queues", started.tree.queues.size()));
  Context context{.tree = std::move(started.tree), .diagnostics = std::move(started.diagnostics)};
  if (options.class_path) context.tree.settings.legacy_mode_on_class_path = context.tree.settings.legacy_mode;
  context.cluster = cluster_for(options, context);
  if (started.resolvable) resolve_and_warn(context);
  add_lint(context, options);
  log(fmt::format("found {} diagnostics", context.diagnostics.size()));
  settle(context.diagnostics, options);
  return context;
}

Context load_context(const Options& options) {
  StartUp started = start(read_configuration(options), options);
  if (!options.hadoop) append(started.diagnostics, release_differences(started));
  return make_context(std::move(started), options);
}

void settle(Diagnostics& diagnostics, const Options& options) {
  lint::IgnoreList(options.ignore).remove_from(diagnostics);
  sort_for_reading(diagnostics);
}

int exit_status(const Diagnostics& diagnostics, const Options& options) {
  const bool warned = std::ranges::count(diagnostics, Severity::kWarning, &Diagnostic::severity) > 0;
  return has_errors(diagnostics) || (options.strict && warned) ? kExitRejected : kExitAccepted;
}

}  // namespace capsched::cli
